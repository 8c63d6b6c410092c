"""The queries of a map, on invented events: 50 a day, in the world's largest towns, in stories of five."""

import random
import statistics
import time
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import numpy as np
from pgvector import Vector

from burstmap.claims.network import DIMENSIONS
from burstmap.database import streams

EVENTS_A_DAY = 50
STORY_EVENTS = 5
SUBJECTS = 40  # sentence vectors spread along far fewer directions than they have dimensions
REPEATS = 300
START = datetime(2015, 1, 1, tzinfo=UTC)

_EVENTS = """
    INSERT INTO event (
        event_id, stream_id, method, window_start, window_end, first_reported_at, last_reported_at,
        detected_rank, rank, score, detected_place_id, place_id, geom, terms, keywords, synopsis,
        post_count, voice_count
    )
    SELECT
        n, %(stream)s, 'stories', day, day + '1 day', day, day, 1 + n %% %(daily)s, 1 + n %% %(daily)s, 1,
        place_id, place_id, geom, '{flood,river}', '{flood,river}', repeat('A flood. ', 10), 5, 5
    FROM generate_series(1, %(count)s::integer) AS n
    CROSS JOIN LATERAL (SELECT %(start)s + n / %(daily)s * interval '1 day') AS d (day)
    JOIN (
        SELECT place_id, geom, row_number() OVER (ORDER BY population DESC, place_id) - 1 AS standing
        FROM place WHERE level = 'city' AND population > 0
    ) AS town ON standing = abs(hashint4(n)) %% 5000
    ORDER BY n
"""
_EXTENT = """
    SELECT * FROM burstmap.events
    WHERE geom && ST_MakeEnvelope(-10, 35, 30, 60, 4326)
        AND window_start >= %(since)s AND window_start < %(since)s + interval '7 days'
"""
_NEAREST = "SELECT * FROM burstmap.similar_events(%(id)s, 10)"
QUERIES = {"A map extent and a week": _EXTENT, "The ten nearest events": _NEAREST}

# The counters see inside functions too, which EXPLAIN does not.
_SCANS = """
    SELECT sum(seq_scan)::integer FROM pg_stat_xact_user_tables WHERE relname IN ('event', 'event_embedding')
"""


class Timing(NamedTuple):
    seconds: float
    rows: float
    whole_scans: float  # how often a query read the events or their embeddings without an index


def invent_events(conn, count):
    stream = streams.configure(conn, "invented", streams.Changes())
    conn.execute(_EVENTS, {"stream": stream.stream_id, "count": count, "daily": EVENTS_A_DAY, "start": START})
    # Built in one go, since that is several times faster than event by event.
    [(index,)] = conn.execute("SELECT pg_get_indexdef('event_embedding_embedding_idx'::regclass)")
    conn.execute("DROP INDEX event_embedding_embedding_idx")
    with conn.cursor().copy("COPY event_embedding (event_id, embedding) FROM STDIN (FORMAT binary)") as copy:
        copy.set_types(["int4", "bytea"])
        for event_id, vector in enumerate(_vectors(count), 1):
            copy.write_row((event_id, Vector(vector).to_binary()))
    conn.execute(index)
    conn.execute("VACUUM ANALYZE")


def _vectors(count):
    chance = np.random.default_rng(0)
    stories = chance.normal(size=(count // STORY_EVENTS + 1, SUBJECTS)).repeat(STORY_EVENTS, axis=0)[:count]
    vectors = (stories + 0.5 * chance.normal(size=stories.shape)) @ chance.normal(size=(SUBJECTS, DIMENSIONS))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def time_query(conn, query, count):
    """The median over random weeks or events."""
    chance, seconds, rows = random.Random(0), [], []
    with conn.transaction():
        [(before,)] = conn.execute(_SCANS)
        for _ in range(REPEATS):
            since = START + timedelta(days=chance.randrange(max(count // EVENTS_A_DAY - 7, 1)))
            began = time.perf_counter()
            found = conn.execute(query, {"since": since, "id": chance.randint(1, count)}, prepare=False)
            seconds.append(time.perf_counter() - began)
            rows.append(found.rowcount)
        [(after,)] = conn.execute(_SCANS)
    return Timing(statistics.median(seconds), statistics.mean(rows), (after - before) / REPEATS)
