"""Messages and progress bars. They go to standard error, which leaves standard output for data."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from burstmap.progress import Progress, log, printable, reporting_to

console = Console(stderr=True, markup=False, highlight=False, emoji=False)


def say(message: str) -> None:
    console.print(printable(message), soft_wrap=True)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


class _Bars:
    """One bar for each step that is under way."""

    def __init__(self) -> None:
        self._tasks: dict[str, bars.TaskID] = {}
        self._display = bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TimeElapsedColumn(),
            console=console,
            transient=True,
            redirect_stdout=False,
        )

    def __call__(self, progress: Progress) -> None:
        if progress.step not in self._tasks:
            self._display.start()
            self._tasks[progress.step] = self._display.add_task(printable(progress.step))
        self._display.update(self._tasks[progress.step], completed=progress.done, total=progress.total)
        if progress.finished:
            self._display.remove_task(self._tasks.pop(progress.step))
        if not self._tasks:
            self._display.stop()


@contextmanager
def showing_work() -> Iterator[None]:
    """Show what the package logs, and on a terminal its progress."""
    handler, level = _Messages(), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        with reporting_to(_Bars() if console.is_terminal else None):
            yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
