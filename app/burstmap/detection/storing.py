"""Writes a window's events back, with the tolls that their posts give."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import mode

import orjson

from burstmap.database.connection import Connection
from burstmap.database.streams import Stream
from burstmap.database.vocabulary import HARMLESS_TYPES
from burstmap.detection.event import Event
from burstmap.detection.tolls import corrects_toll, read_toll


def store(conn: Connection, stream: Stream, method: str, window: int, events: Sequence[Event]) -> None:
    conn.execute("SELECT store_events(%s, %s, %s, %s)", (stream.stream_id, method, window, _payload(events)))


def _payload(events: Sequence[Event]) -> str:
    """The events as the type `detected_event` of db/42_events.sql."""
    rows = [
        {
            "rank": rank,
            "score": event.score,
            "place_id": event.place_id,
            "place_confidence": event.place_confidence,
            "first_reported_at": min(post.created_at for post in event.posts),
            "last_reported_at": max(post.created_at for post in event.posts),
            "type": event.type,
            "language": mode(sorted(post.language or "en" for post in event.posts)),
            "terms": event.terms,
            "keywords": event.keywords,
            "synopsis": event.synopsis.text,
            "synopsis_source": event.synopsis.source,
            "synopsis_post_id": event.synopsis.post_id,
            "voice_count": event.voice_count,
            "sources": [post.source for post in event.posts],
            "post_ids": [post.post_id for post in event.posts],
            "voices": list(event.voices),
            "claims": [] if event.type in HARMLESS_TYPES else list(_claims(event)),
            "places": list(map(tuple, event.places)),
            "embedding": None if event.embedding is None else orjson.dumps(event.embedding).decode(),
            "skimmed": event.skimmed,
        }
        for rank, event in enumerate(events, 1)
    ]
    return orjson.dumps(rows).decode()


def _claims(event: Event) -> Iterator[dict[str, object]]:
    for post, voice in zip(event.posts, event.voices or range(len(event.posts)), strict=True):
        if claim := _claim(post.text, post.language):
            yield {
                "source": post.source,
                "post_id": post.post_id,
                "created_at": post.created_at,
                "voice": voice,
                **claim,
            }


@lru_cache(maxsize=20_000)
def _claim(text: str, language: str | None) -> dict[str, object] | None:
    """Remembered, since copies share a text and a filling window is stored again and again."""
    toll = read_toll(text, language)
    if toll.killed is None and toll.injured is None:
        return None
    return {"killed": toll.killed, "injured": toll.injured, "corrects": corrects_toll(text, language)}
