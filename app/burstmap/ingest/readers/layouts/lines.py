"""Text as runs of whole lines."""

import io
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from burstmap.ingest.post import Reject
from burstmap.ingest.readers import limits
from burstmap.ingest.readers.collector import reject
from burstmap.ingest.readers.decoding import BYTEWISE, as_utf8, in_lines
from burstmap.ingest.readers.inputs import Input


class Lines(NamedTuple):
    first: int  # the number of the first line
    data: bytes

    @property
    def text(self) -> str:
        """Bytes that are no UTF-8 stay as surrogates."""
        return self.data.decode(errors="surrogateescape")


def cut_lines(file: Input, encoding: str | None) -> Iterator[Lines | Reject]:
    text = file.lines(encoding)
    return _cut(text, lambda _: text.read(limits.CHUNK_BYTES), lambda: file.damage)


def _cut(
    text: io.TextIOWrapper, ahead: Callable[[int], str], damage: Callable[[], str | None]
) -> Iterator[Lines | Reject]:
    """Finish the line in which `ahead` stops reading, unless it is past the limit or ends in damage."""
    number = 1
    while True:
        whole, end, last = ahead(number).rpartition("\n")
        last += text.readline(limits.RECORD_BYTES + 1)
        ended = last.endswith("\n")
        too_large = len(last) - ended > limits.RECORD_BYTES
        fault = limits.TOO_LARGE if too_large else None if ended else damage()
        if good := f"{whole}{end}{'' if fault else last}".encode(BYTEWISE):
            yield Lines(number, good)
            number += good.count(b"\n")
        if fault:
            yield reject(number, fault, last[: limits.CHUNK_BYTES].encode(BYTEWISE))
            number += 1
        while too_large and last and not last.endswith("\n"):
            last = text.readline(limits.CHUNK_BYTES)
        if not (ended or too_large):
            return


def cut_arriving_lines(blocks: Iterator[bytes], encoding: str) -> Iterator[Lines | Reject]:
    """Give together the lines that have arrived, and never wait for more than one."""
    arrived = 0

    def counted() -> Iterator[bytes]:
        nonlocal arrived
        for block in as_utf8(blocks, encoding):
            arrived += block.count(b"\n")
            yield block

    text = in_lines(counted())
    return _cut(text, lambda number: "".join(islice(text, max(0, arrived - number))), lambda: None)
