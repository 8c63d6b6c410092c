"""Cut text on line boundaries, without ever holding a line that is over the limit."""

from collections.abc import Iterator
from typing import NamedTuple

from burstmap.ingest.post import Reject
from burstmap.ingest.readers import limits
from burstmap.ingest.readers.collector import reject
from burstmap.ingest.readers.inputs import Input


class Lines(NamedTuple):
    first: int  # the number of the first line
    data: bytes


class _Cutter:
    """Takes blocks of bytes as they come, and gives whole lines."""

    def __init__(self) -> None:
        self._line = 1
        self._pending = bytearray()
        self._skipping = False

    def feed(self, block: bytes, at_least: int) -> Iterator[Lines | Reject]:
        """Give the whole lines so far, once they come to `at_least` bytes."""
        if self._skipping:
            _, ended, block = block.partition(b"\n")
            self._skipping = not ended
        line_end = block.find(b"\n")
        if len(self._pending) + (len(block) if line_end < 0 else line_end) > limits.RECORD_BYTES:
            yield from self._whole_lines()
        if len(self._pending) + (len(block) if line_end < 0 else line_end) > limits.RECORD_BYTES:
            yield self._drop(limits.TOO_LARGE)
            self._skipping = True
            yield from self.feed(block, at_least)
            return
        self._pending += block
        if line_end >= 0 and len(self._pending) >= at_least:
            yield from self._whole_lines()

    def finish(self, damage: str | None) -> Iterator[Lines | Reject]:
        """Give what is left. After damage, the last line is not to be trusted."""
        if damage:
            yield from self._whole_lines()
            yield self._drop(damage)
        elif self._pending:
            yield Lines(self._line, bytes(self._pending))

    def _whole_lines(self) -> Iterator[Lines]:
        if end := self._pending.rfind(b"\n") + 1:
            lines = Lines(self._line, bytes(self._pending[:end]))
            del self._pending[:end]
            self._line += lines.data.count(b"\n")
            yield lines

    def _drop(self, reason: str) -> Reject:
        dropped = reject(self._line, reason, bytes(self._pending[: limits.REJECT_CHARACTERS]))
        self._pending.clear()
        self._line += 1
        return dropped


def cut_lines(file: Input, encoding: str | None) -> Iterator[Lines | Reject]:
    cutter = _Cutter()
    for block in file.text(encoding):
        yield from cutter.feed(block, limits.CHUNK_BYTES)
    yield from cutter.finish(file.damage)


def cut_arriving_lines(blocks: Iterator[bytes]) -> Iterator[Lines | Reject]:
    """Give each line as soon as it is whole."""
    cutter = _Cutter()
    for block in blocks:
        yield from cutter.feed(block, 0)
    yield from cutter.finish(None)
