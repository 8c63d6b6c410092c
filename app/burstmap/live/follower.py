"""Stores what a feed delivers and detects events, until the feed ends or the user stops it."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psycopg
from psycopg import pq
from psycopg.conninfo import make_conninfo

from burstmap.database import streams
from burstmap.database.connection import Connection, connect, database_url
from burstmap.database.crew import Crew
from burstmap.database.failures import is_lost
from burstmap.database.queries import scalar
from burstmap.database.streams import Changes, Stream
from burstmap.database.vocabulary import Method
from burstmap.detection import detectors, runner
from burstmap.detection.advice import short_history
from burstmap.detection.detectors import MethodChanges
from burstmap.errors import BurstmapError
from burstmap.ingest.loading.batches import store_batch
from burstmap.ingest.loading.summary import Summary
from burstmap.live.feed import Feed
from burstmap.live.inbox import Inbox
from burstmap.live.keywords import Selection
from burstmap.live.notices import NoticeSieve
from burstmap.progress import log

STORE_SECONDS = 1.0
OUTAGE_SECONDS = 300.0


@dataclass(frozen=True)
class Job:
    feed: Feed
    selection: Selection
    stream: str
    changes: Changes
    method: Method
    method_changes: MethodChanges
    detect_seconds: float
    from_now: bool = False
    processes: int | None = None


def follow(job: Job) -> None:
    with connect() as conn:
        with conn.transaction():
            stream = streams.configure(conn, job.stream, job.changes)
            detectors.configure_all(conn, stream, job.method, job.method_changes)
        query = "SELECT position FROM feed_cursor WHERE stream_id = %s AND feed = %s"
        position = None if job.from_now else scalar(conn, query, stream.stream_id, job.feed.name)
    if job.selection.languages - {"en"} and "language" in stream.preparation.filters:
        log.info("This stream sets aside posts that are not in English. Add --keep language to use them.")

    inbox = Inbox(job.feed, job.selection)
    follower = _Follower(job, stream, inbox)
    try:
        with _signals_interrupt():
            inbox.open(position)
            follower.run()
    except KeyboardInterrupt:
        # Whatever was under way has been rolled back, and the inbox still has it.
        inbox.close()
        log.info("Stopping. Storing and detecting what has arrived.")
        follower.run()
    finally:
        inbox.close()
    follower.report()


class _Follower:
    def __init__(self, job: Job, stream: Stream, inbox: Inbox) -> None:
        self._job, self._stream, self._inbox = job, stream, inbox
        self._sieve = NoticeSieve()
        self._summary = Summary()
        self._first_reason: str | None = None
        self._analysed_at = 0

    def run(self) -> None:
        """Outlasts a restart of the database. Meanwhile the inbox keeps what has not been stored."""
        url = database_url()
        while True:
            try:
                return self._work()
            except psycopg.Error as error:
                if not is_lost(error):
                    raise
                log.info(f"The database connection was lost. Waiting up to {OUTAGE_SECONDS:g} s for it.")
                _await_database(url)

    def _work(self) -> None:
        with connect() as conn, Crew(conn, self._job.processes) as crew:
            due = 0.0
            while not self._inbox.exhausted:
                self._store(conn)
                if (started := time.monotonic()) >= due and not self._inbox.closed:
                    self._detect(crew)
                    # However slow detection gets, storing has at least half of the time.
                    ended = time.monotonic()
                    due = ended + max(self._job.detect_seconds, ended - started)
            self._detect(crew)
            if self._job.method == Method.PAPER and (advice := short_history(conn, self._stream)):
                log.info(advice)

    def report(self) -> None:
        if self._summary.read or not self._inbox.failure:
            log.info("\n".join(self._summary.lines()))
        if self._inbox.passed_over:
            log.info(f"Posts without a keyword or in another language: {self._inbox.passed_over:,}.")
        if self._inbox.failure:
            raise self._inbox.failure
        only_rejects = self._summary.read == self._summary.rejected and not self._summary.notices
        if self._first_reason and only_rejects and not self._inbox.passed_over:
            raise BurstmapError(f"No posts could be read from {self._job.feed.name}: {self._first_reason}.")

    def _store(self, conn: Connection) -> None:
        """The posts and the feed's position are one transaction, so neither is ever ahead."""
        if not (delivery := self._inbox.take(min(STORE_SECONDS, self._job.detect_seconds))):
            return
        records, position, until = delivery
        stream_id, feed = self._stream.stream_id, self._job.feed
        with conn.transaction():
            # Another command may have changed the stream's settings since the last batch.
            conn.execute("SELECT lock_merging(%s), lock_stream(%s)", (stream_id, stream_id))
            self._stream = streams.named(conn, self._stream.name)
            if feed.whole_network:
                records = self._sieve.sift(conn, stream_id, records)
            stored = store_batch(conn, self._stream, records)
            conn.execute("SELECT advance_feed(%s, %s, %s, %s)", (stream_id, feed.name, position, until))
        self._summary += stored
        self._inbox.stored()
        if records.rejects and not self._first_reason:
            self._first_reason = records.rejects[0].reason
            log.info(f"A record was rejected: {self._first_reason}.")

    def _detect(self, crew: Crew) -> None:
        loaded = self._summary.loaded
        if not scalar(crew.conn, "SELECT count(*) FROM task WHERE stream_id = %s", self._stream.stream_id):
            return
        if loaded > 2 * self._analysed_at:
            crew.conn.execute("SELECT refresh_statistics(%s)", (loaded - self._analysed_at,))
            self._analysed_at = loaded
        windows = runner.detect(crew, self._stream)
        log.info(f"{time.strftime('%X')} Posts so far: {loaded:,}. Windows detected: {windows:,}.")


def _await_database(url: str) -> None:
    """This does not start the embedded server, which may have been stopped on purpose."""
    deadline = time.monotonic() + OUTAGE_SECONDS
    while time.monotonic() < deadline:
        time.sleep(0.5)
        if pq.PGconn.ping(make_conninfo(url, connect_timeout=10).encode()) == pq.Ping.OK:
            return
    raise BurstmapError("The database did not come back. Run the command again; finished work is kept.")


@contextmanager
def _signals_interrupt() -> Iterator[None]:
    """A service manager's SIGTERM stops it just as Ctrl-C does."""
    before = {
        stop: signal.signal(stop, signal.default_int_handler) for stop in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for stop, handler in before.items():
            signal.signal(stop, handler)
