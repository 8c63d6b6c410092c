"""How the package tells of its work without printing: a logger, and a callback for progress."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

log = logging.getLogger("burstmap")
log.addHandler(logging.NullHandler())

# Posts and file names may hold escape sequences, which a terminal would obey.
_CONTROLS = dict.fromkeys([*range(0x0A), *range(0x0B, 0x20), *range(0x7F, 0xA0)], " ")
# Overrides, embeddings and isolates of direction would turn round whatever follows them on the line.
_CONTROLS |= dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)], "")


class Progress(NamedTuple):
    """How far a step has come. `total` is None where it is not known."""

    step: str
    done: float
    total: float | None
    finished: bool = False


OnProgress = Callable[[Progress], object]
_listener: ContextVar[OnProgress | None] = ContextVar("progress", default=None)


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


@contextmanager
def reporting_to(callback: OnProgress | None) -> Iterator[None]:
    """Send the progress of all that the block does to `callback`. None leaves it where it goes."""
    token = _listener.set(callback or _listener.get())
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def progress(step: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Report a step while the block runs, and give it a function that advances the step."""
    tell = _listener.get() or (lambda _: None)
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal done
        done += amount
        tell(Progress(step, done, total))

    advance(0)
    try:
        yield advance
    finally:
        tell(Progress(step, done, total, finished=True))
