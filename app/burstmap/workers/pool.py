"""Runs jobs on all cores, each process with a database connection of its own."""

import gc
import pickle
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from queue import LifoQueue
from typing import Any, Self, TypeVar

from burstmap import machine
from burstmap.database.connection import Connection
from burstmap.database.session import url_of
from burstmap.workers.process import ALLOCATIONS_PER_COLLECTION, Worker

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_DEFAULT_PROCESSES = 8  # each holds the gazetteer and the models
PROCESS_MB = 1500  # for a window of 250,000 posts, with its share of the server


def default_size() -> int:
    return max(1, min(machine.cores(), machine.memory_mb() // PROCESS_MB, MOST_DEFAULT_PROCESSES))


class Pool:
    """The caller's connection, and processes that start when a job is large enough to pay for them."""

    def __init__(self, conn: Connection, size: int | None = None) -> None:
        self.conn = conn
        self.size = size or default_size()
        self._workers: list[Worker] = []
        self._idle: LifoQueue[Worker] = LifoQueue()
        self._waiters = ThreadPoolExecutor(self.size)

    def __enter__(self) -> Self:
        self._callers_threshold = gc.get_threshold()
        gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
        self._callers_threads = machine.threads.set(self.size)  # for the jobs that this process does itself
        return self

    def __exit__(self, *_: object) -> None:
        gc.set_threshold(*self._callers_threshold)
        machine.threads.reset(self._callers_threads)
        self.stop_workers()

    def stop_workers(self) -> None:
        """End the processes, and whatever jobs they still have. The next large job starts new ones."""
        # Whatever a process is doing is one transaction, so killing it loses nothing.
        for worker in self._workers:
            worker.kill()
        self._waiters.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.close()
        self._workers, self._idle, self._waiters = [], LifoQueue(), ThreadPoolExecutor(self.size)

    def map(
        self, job: Callable[[Connection, Item], Result], items: Iterable[Item], *, large: bool
    ) -> Iterator[Result]:
        """The results in any order. Only a few items are held at a time."""
        if self.size == 1 or not (large or self._workers):
            yield from (job(self.conn, item) for item in items)
            return
        running: set[Future[Result]] = set()
        for item in items:
            if len(self._workers) <= min(len(running), self.size - 1):
                self._start_worker()
            running.add(self._waiters.submit(self._hand_over, pickle.dumps((job, item))))
            if len(running) >= 2 * self.size:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        yield from (future.result() for future in as_completed(running))

    def _start_worker(self) -> None:
        self._workers.append(Worker(url_of(self.conn)))
        self._idle.put(self._workers[-1])

    def _hand_over(self, request: bytes) -> Any:
        worker = self._idle.get()
        try:
            return worker.ask(request)
        finally:
            self._idle.put(worker)
