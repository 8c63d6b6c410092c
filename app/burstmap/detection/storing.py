"""Writes a window's events back."""

from collections.abc import Sequence

import orjson

from burstmap.database.connection import Connection
from burstmap.database.streams import Stream
from burstmap.detection.event import Event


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
            "terms": event.terms,
            "keywords": event.keywords,
            "synopsis": event.synopsis.text,
            "synopsis_source": event.synopsis.source,
            "synopsis_post_id": event.synopsis.post_id,
            "voice_count": event.voice_count,
            "sources": [post.source for post in event.posts],
            "post_ids": [post.post_id for post in event.posts],
            "places": list(map(tuple, event.places)),
            "embedding": None if event.embedding is None else orjson.dumps(event.embedding).decode(),
        }
        for rank, event in enumerate(events, 1)
    ]
    return orjson.dumps(rows).decode()
