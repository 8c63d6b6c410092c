"""Blocks of bytes as text whose lines end in a line feed."""

import codecs
import io
from collections.abc import Iterator
from typing import Any


class _Blocks(io.BufferedIOBase):
    """Blocks as the file that TextIOWrapper asks for."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks

    def readable(self) -> bool:
        return True

    def read1(self, size: int = -1, /) -> bytes:
        return next(self._blocks, b"")


def decoded(blocks: Iterator[bytes], encoding: str) -> io.TextIOWrapper:
    """Bytes that are no UTF-8 stay in the text as surrogates, so that they cost only their own record."""
    source: Any = _Blocks(blocks)
    if codecs.lookup(encoding).name.startswith("utf-8"):
        return io.TextIOWrapper(source, "utf-8-sig", "surrogateescape")
    return io.TextIOWrapper(source, encoding, "replace")


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
