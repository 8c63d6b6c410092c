"""Messages and progress. They go to standard error, which leaves standard output for data."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from burstmap.progress import OnProgress, log, printable, reporting_to


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@cache
def _bars() -> OnProgress:
    """Rich is slow to import, and most commands draw no bar."""
    from burstmap.cli.bars import Bars

    return Bars()


@contextmanager
def showing_work() -> Iterator[None]:
    """Show what the package logs, and on a terminal its progress."""
    handler, level = _Messages(), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        with reporting_to((lambda step: _bars()(step)) if sys.stderr.isatty() else None):
            yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
