"""A window's task: read what SQL has ready, run the method, and write the events back."""

import time
from collections import defaultdict
from collections.abc import Collection, Sequence

from burstmap.database import streams
from burstmap.database.connection import Connection
from burstmap.database.queries import scalar
from burstmap.database.streams import Detector, Stream
from burstmap.detection import paper
from burstmap.detection.detectors import check_version
from burstmap.detection.event import Detected, Event, Findings, Report
from burstmap.detection.storing import store
from burstmap.ingest.loading.batches import prepare_again
from burstmap.vocabulary import Method

PAUSE_SECONDS = 0.02


def do_tasks(conn: Connection, stream: Stream, steps: Sequence[str], most: int = 1) -> list[int]:
    """Claim and do a window's task, or those of at `most` so many small ones. Returns the windows, if any.

    It waits while others hold all that are ready.
    """
    while True:
        with conn.transaction():
            query = "SELECT step, numbers FROM claim_tasks(%s, %s, %s)"
            [(step, windows)] = conn.execute(query, (stream.stream_id, steps, most)).fetchall()
            if windows:
                _do(conn, stream, step, windows)
                return list(windows)
        if not scalar(conn, "SELECT tasks_left(%s, %s)", stream.stream_id, steps):
            return []
        time.sleep(PAUSE_SECONDS)


def _do(conn: Connection, stream: Stream, step: str, windows: list[int]) -> None:
    # Settings are read after the claim, whose lock keeps them as they are until the commit.
    if step == "prepare":
        for window in windows:
            prepare_again(conn, streams.named(conn, stream.name), window)
    elif step == "count":
        query = "SELECT count_window(%s, number) FROM unnest(%s::bigint[]) AS number"
        conn.execute(query, (stream.stream_id, windows))
    elif detector := streams.detector(conn, stream.stream_id, step):
        store(conn, stream, step, findings_of(conn, stream, step, windows, detector))


def findings_of(
    conn: Connection,
    stream: Stream,
    method: str,
    windows: Sequence[int],
    detector: Detector,
    filling: Collection[int] = (),
) -> Findings:
    """The windows' events, by their present counts. They are not stored."""
    check_version(Method(method), detector)
    if method == Method.PAPER:
        return Findings(
            {window: Detected(_paper_events(conn, stream, window, detector)) for window in windows}
        )
    # Its numerical libraries and models are no cost to the paper's method.
    from burstmap.detection.grouping.method import find_events

    return find_events(conn, stream, windows, detector, filling)


def _paper_events(conn: Connection, stream: Stream, window: int, detector: Detector) -> list[Event]:
    bursty = set(scalar(conn, "SELECT bursty_terms(%s, %s)", stream.stream_id, window))
    posts_by_place = defaultdict(list)
    if bursty:
        query = "SELECT * FROM placed_posts(%s, %s, %s)"
        for place_id, *post in conn.execute(
            query, (stream.stream_id, window, detector.level), binary=True
        ).fetchall():
            posts_by_place[place_id].append(Report(*post))
    return paper.detect(posts_by_place, bursty, detector.terms)
