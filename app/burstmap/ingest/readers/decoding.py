"""Blocks of bytes in any encoding as UTF-8 whose lines end in a line feed."""

import codecs
import io
from collections.abc import Iterator
from typing import Any

# Lines are cut before they are decoded, which the workers do. In Latin-1 each byte stands for itself.
BYTEWISE = "latin-1"


class _Blocks(io.BufferedIOBase):
    """Blocks as the file that TextIOWrapper asks for."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks

    def readable(self) -> bool:
        return True

    def read1(self, size: int = -1, /) -> bytes:
        return next(self._blocks, b"")


def as_utf8(blocks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    """UTF-8 passes unchecked, so that a bad byte costs only its own record."""
    if not codecs.lookup(encoding).name.startswith("utf-8"):
        blocks = map(str.encode, codecs.iterdecode(blocks, encoding, "replace"))
    yield from filter(None, [next(blocks, b"").removeprefix(codecs.BOM_UTF8)])
    yield from blocks


def in_lines(blocks: Iterator[bytes]) -> io.TextIOWrapper:
    source: Any = _Blocks(blocks)
    return io.TextIOWrapper(source, BYTEWISE)
