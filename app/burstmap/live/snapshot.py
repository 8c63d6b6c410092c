"""Detects the few windows that a live feed keeps open, while more posts are stored."""

from psycopg.errors import SerializationFailure

from burstmap.database import streams
from burstmap.database.connection import Connection
from burstmap.database.queries import scalar
from burstmap.database.streams import Stream
from burstmap.detection.event import Findings
from burstmap.detection.runner import COUNTING
from burstmap.detection.storing import store
from burstmap.detection.tasks import do_tasks, findings_of

_BASIS = "SELECT snapshot_basis(%s, %s)"


def detect_on_snapshot(conn: Connection, stream: Stream) -> int | None:
    """Returns how many windows. None means that nothing was stored: a cited post or a setting changed."""
    stream_id = stream.stream_id
    conn.execute("SELECT hold_stream(%s)", (stream_id,))
    grown = set()
    while counted := do_tasks(conn, stream, COUNTING):
        grown.update(counted)
    try:
        with conn.transaction():
            conn.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            tasks = conn.execute("SELECT * FROM open_snapshot(%s)", (stream_id,)).fetchall()
            stream = streams.named(conn, stream.name)
            findings = {
                method: findings_of(conn, stream, method, windows, detector, grown.intersection(provisional))
                for method, windows, provisional in tasks
                if (detector := streams.detector(conn, stream_id, method))
            }
            cited = [post_id for found in findings.values() for post_id in _cited(found)]
            basis = scalar(conn, _BASIS, stream_id, cited)
    except SerializationFailure:
        return None
    with conn.transaction():
        conn.execute("SELECT lock_stream(%s)", (stream_id,))
        if scalar(conn, _BASIS, stream_id, cited) != basis:
            return None
        for method, found in findings.items():
            store(conn, stream, method, found)
        # A window that was redone in part keeps its task, so it is detected whole once it stops growing.
        whole = [
            (method, window)
            for method, found in findings.items()
            for window, detected in found.windows.items()
            if detected.settled is None
        ]
        methods, windows = [method for method, _ in whole], [window for _, window in whole]
        conn.execute("SELECT close_snapshot(%s, %s::text[], %s::bigint[])", (stream_id, methods, windows))
    return len({window for found in findings.values() for window in found.windows})


def _cited(found: Findings) -> list[str]:
    events = (event for detected in found.windows.values() for event in detected.events)
    return [post.post_id for post, _ in found.read.claims] + [
        post.post_id for e in events for post in e.posts
    ]
