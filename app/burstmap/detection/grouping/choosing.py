"""Which of a window's posts are read and grouped."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from burstmap.database.connection import Connection
from burstmap.database.queries import records
from burstmap.database.streams import Stream
from burstmap.detection.event import Report, StoredClaim
from burstmap.detection.grouping import settings
from burstmap.detection.reading import Chosen, vectors_of
from burstmap.detection.roles import Key, stored_mentions

ROWS_AT_A_TIME = 250


class Choice(NamedTuple):
    posts: Sequence[Chosen]  # by time, then id
    passed_over: int
    terms: Sequence[tuple[str, int, int, float]]  # the rows of `term_statistics`
    voices: float  # of the whole window
    recent_voices: float


def choose(conn: Connection, stream: Stream, number: int) -> Choice:
    key = stream.stream_id, number
    terms = conn.execute("SELECT * FROM term_statistics(%s, %s)", key, binary=True).fetchall()
    query = "SELECT voices, recent, is_busy_wire(%s, %s, %s) AS wire FROM window_voices(%s, %s)"
    [total] = records(conn, query, *key, settings.BUSY_WIRE, *key)
    rows = _worth_reading(conn, key, terms, total["wire"])
    reports = [Report._make((*row[:5], None, row[5])) for row in rows]
    mentions = stored_mentions(conn, stream, number, reports)
    posts = [
        Chosen(post, row[8], mentions[post[:2]], *row[6:8]) for post, row in zip(reports, rows, strict=True)
    ]
    return Choice(posts, rows[0][-1] - len(rows) if rows else 0, terms, total["voices"], total["recent"])


def _worth_reading(
    conn: Connection, key: tuple[int, int], terms: Sequence[tuple[str, int, int, float]], wire: bool
) -> list[tuple[Any, ...]]:
    """A busy wire is mostly press releases, and has no comments to gather, so far less of it is read."""
    bursty = [
        term
        for term, voices, _, expected in terms
        if voices >= settings.BURSTY_VOICES
        and voices >= settings.BURSTY_RATIO * expected
        and (not wire or voices - expected >= settings.WIRE_DEVIATIONS * (expected + 1) ** 0.5)
    ]
    budget = (
        (settings.WIRE_INCIDENT, settings.WIRE_READ, settings.WIRE_READ)
        if wire
        else (settings.LEAST_INCIDENT, settings.FEWEST_READ, settings.MOST_READ)
    )
    query = "SELECT * FROM posts_to_read(%s, %s, %b, %s::real, %s, %s, %s)"
    return conn.execute(query, (*key, bursty, *budget, wire), binary=True).fetchall()


def touched(
    keys: Sequence[Key], claims: Mapping[Key, StoredClaim], new: set[Key], event_of: Mapping[Key, int]
) -> tuple[set[Key], set[int]]:
    """What new posts touch in a window: the earlier posts most like them, and the events of all those.

    Gives the posts to group again, and the events that stay as they are.
    """
    vectors = vectors_of([claims[key] for key in keys])
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)
    is_new = np.array([key in new for key in keys])
    fresh, earlier, near = vectors[is_new], vectors[~is_new], {*new, *keys[-settings.LATEST_POSTS :]}
    earlier_keys = [key for key in keys if key not in new]
    for start in range(0, len(fresh) if earlier_keys else 0, ROWS_AT_A_TIME):
        alike = fresh[start : start + ROWS_AT_A_TIME] @ earlier.T
        for _ in range(settings.NEIGHBOURS):
            nearest = np.arange(len(alike)), alike.argmax(axis=1)
            near.update(earlier_keys[at] for at in nearest[1][alike[nearest] >= settings.TOUCHING].tolist())
            alike[nearest] = -1
    reopened = {event_of[key] for key in near if key in event_of}
    members = (key for key, event in event_of.items() if event in reopened)
    return near.union(members), set(event_of.values()) - reopened
