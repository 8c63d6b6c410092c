"""Runs jobs on all cores, each process with a database connection of its own."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, as_completed, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cache
from typing import Self, TypeVar

from burstmap.database import machine
from burstmap.database.connection import Connection, connect
from burstmap.errors import BurstmapError

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_DEFAULT_PROCESSES = 8  # each holds the gazetteer and the models
PROCESS_MB = 1500  # for a window of 250,000 posts, with its share of the server
# Jobs make millions of tuples and hardly a cycle. Python's own threshold spends a tenth of a load on them.
ALLOCATIONS_PER_COLLECTION = 50_000


def default_size() -> int:
    return max(1, min(machine.cores(), machine.memory_mb() // PROCESS_MB, MOST_DEFAULT_PROCESSES))


class Crew:
    """The caller's connection, and processes that start when a job is large enough to pay for them."""

    def __init__(self, conn: Connection, size: int | None = None) -> None:
        self.conn = conn
        self.size = size or default_size()
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
        return self

    def __exit__(self, *_: object) -> None:
        self.dismiss()

    def dismiss(self) -> None:
        """End the processes, and whatever jobs they still have. The next large job starts new ones."""
        if self._pool:
            # Whatever a process is doing is one transaction, so killing it loses nothing.
            for process in list(self._pool._processes.values()):
                process.kill()
            self._pool.shutdown()
            self._pool = None

    def map(
        self, job: Callable[[Connection, Item], Result], items: Iterable[Item], *, large: bool
    ) -> Iterator[Result]:
        """The results in any order. Only a few items are held at a time."""
        if self.size == 1 or not (large or self._pool):
            yield from (job(self.conn, item) for item in items)
            return
        if self._pool is None:
            self._pool = ProcessPoolExecutor(self.size, multiprocessing.get_context("spawn"), _join_crew)
        running: set[Future[Result]] = set()
        try:
            for item in items:
                with _deaf_to_interrupts():
                    running.add(self._pool.submit(_run, job, item))
                if len(running) >= 2 * self.size:
                    done, running = wait(running, return_when=FIRST_COMPLETED)
                    yield from (future.result() for future in done)
            yield from (future.result() for future in as_completed(running))
        except BrokenProcessPool:
            raise BurstmapError(
                "A worker process died, perhaps for lack of memory. Try again, or with fewer --jobs."
            ) from None


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """A process that starts here inherits this, or Ctrl-C during its imports would print a traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _join_crew() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


_own_connection = cache(connect)


def _run(job: Callable[[Connection, Item], Result], item: Item) -> Result:
    return job(_own_connection(), item)
