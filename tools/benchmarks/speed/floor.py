"""The least that any loader must do: `json.loads` in one process, and COPY into a table with a key."""

import gzip
import json
import statistics
import time

REPEATS = 3


def floor_seconds(conn, file):
    return statistics.median(_load(conn, file) for _ in range(REPEATS))


def _load(conn, file):
    conn.execute("CREATE TABLE public.floor (id text PRIMARY KEY, created_at timestamptz, text text)")
    began = time.perf_counter()
    with (
        gzip.open(file, "rt", encoding="utf-8") as lines,
        conn.cursor().copy("COPY floor FROM STDIN") as copy,
    ):
        for post in map(json.loads, lines):
            copy.write_row((post["id"], post["created_at"], post["text"]))
    seconds = time.perf_counter() - began
    conn.execute("DROP TABLE public.floor")
    return seconds
