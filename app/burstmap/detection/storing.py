"""Writes windows' events back, with the claims that were read for them."""

import math
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import mode

import orjson

from burstmap.database.connection import Connection
from burstmap.database.streams import Stream
from burstmap.detection.event import Event, Findings, Read, StoredClaim
from burstmap.vocabulary import Method

WORD_SLOTS = 2**20  # of event_embedding.words
_CLAIM_COLUMNS = ", ".join(["stream_id", "source", "post_id", "created_at", *StoredClaim._fields])
_CLAIM_TYPES = [
    *("int4", "text", "text", "timestamptz", "text", "text", "int4", "date", "int4", "int4", "bool"),
    *("float4", "float4", "text", "int4[]", "float4[]", "bytea"),
]


def store(conn: Connection, stream: Stream, method: str, found: Findings) -> None:
    if method == Method.STORIES:
        _store_claims(conn, stream, found)
    query = "SELECT store_events(%s, %s, %s, %s, %s::integer[])"
    for number, (events, _, settled) in found.windows.items():
        conn.execute(query, (stream.stream_id, method, number, _payload(events), list(settled or ())))


def store_roles(conn: Connection, stream: Stream, roles: Sequence[tuple[str, str, int, str, float]]) -> None:
    if roles:
        columns = map(list, zip(*roles, strict=True))
        conn.execute("SELECT store_roles(%s, %b, %b, %b, %b, %b)", (stream.stream_id, *columns))


def _store_claims(conn: Connection, stream: Stream, found: Findings) -> None:
    posts, unread = (
        [post for post, _ in found.read.claims],
        [each.unread_posts for each in found.windows.values()],
    )
    given = list(found.windows), unread, [post.source for post in posts], [post.post_id for post in posts]
    conn.execute("SELECT open_claims(%s, %s::bigint[], %s::integer[], %b, %b)", (stream.stream_id, *given))
    copy_claims(conn, stream, found.read)


def copy_claims(conn: Connection, stream: Stream, found: Read) -> None:
    if found.claims:
        with conn.cursor().copy(f"COPY claim ({_CLAIM_COLUMNS}) FROM STDIN (FORMAT binary)") as copy:
            copy.set_types(_CLAIM_TYPES)
            for post, claim in found.claims:
                copy.write_row((stream.stream_id, *post[:3], *claim))
    store_roles(conn, stream, found.roles)


def _payload(events: Sequence[Event]) -> str:
    """The events as the type `detected_event` of db/5_store/1_events.sql."""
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
            "sources": [post.source for post in event.posts],
            "post_ids": [post.post_id for post in event.posts],
            "voices": [said.voice for said in event.said],
            "stances": [said.stance for said in event.said],
            "claims": [
                {
                    "source": post.source,
                    "post_id": post.post_id,
                    "created_at": post.created_at,
                    **said._asdict(),
                }
                for post, said in zip(event.posts, event.said, strict=False)
                if said.killed is not None or said.injured is not None
            ],
            "places": list(map(tuple, event.places)),
            "embedding": None if event.embedding is None else orjson.dumps(event.embedding).decode(),
            "words": _sparse(event.words) if event.words else None,
            "stance": event.stance,
            "occurred_on": event.occurred_on,
            "is_article": event.is_article,
            "voted_places": [place_id for place_id, _ in event.votes],
            "votes": [weight for _, weight in event.votes],
        }
        for rank, event in enumerate(events, 1)
    ]
    return orjson.dumps(rows).decode()


def _sparse(words: Mapping[str, float]) -> str:
    """A unit vector in pgvector's notation, in which each term has the slot of its hash."""
    slots: dict[int, float] = defaultdict(float)
    for term, weight in words.items():
        slots[zlib.crc32(term.encode()) % WORD_SLOTS + 1] += weight
    length = math.hypot(*slots.values())
    filled = ",".join(f"{slot}:{weight / length:.4f}" for slot, weight in sorted(slots.items()))
    return f"{{{filled}}}/{WORD_SLOTS}"
