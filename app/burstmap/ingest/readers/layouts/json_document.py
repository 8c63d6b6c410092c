"""JSON that is not one record a line: an array of any size, or objects printed over several lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from burstmap.ingest.post import Reject
from burstmap.ingest.readers import limits
from burstmap.ingest.readers.chunks import Chunk, Rejected
from burstmap.ingest.readers.collector import Collector, reject
from burstmap.ingest.readers.formats import ENVELOPES
from burstmap.ingest.readers.inputs import Input
from burstmap.ingest.readers.layouts.json_records import read_json
from burstmap.ingest.readers.read_options import NoPostsError, ReadOptions

# Twitter's account archive is scripts that each assign one array.
_SCRIPT = re.compile(rb"\s*(?:window\.YTD|Grailbird\.data)\.(\w++)[\w.]*+\s*=")
_OWN_TWEETS = re.compile(rb"tweets?|tweets_\d+_\d+|community_tweet")
_START = re.compile(rb"\s*+(?:(?:```|//|#)[^\n]*+\s*+)*+(\[\s*[\[{\]]|\{[ \t]*\n)")
_WRAPPED_LIST = re.compile(rf'"(?:{"|".join(ENVELOPES)})"\s*:\s*\[\s*(?=\{{)'.encode())

_OPEN_STRING = rb'"(?:[^"\\]++|\\.)*+'
_UP_TO_BRACE = re.compile(rb'(?:[^"{}]++|' + _OPEN_STRING + rb'")*+', re.DOTALL)
_STRING_SO_FAR = re.compile(_OPEN_STRING, re.DOTALL)


@dataclass
class JsonObjects(Chunk):
    objects: list[tuple[int, bytes]]

    def read(self, into: Collector, limit: int | None) -> None:
        read_json(self.objects[:limit], into)


def recognises(head: bytes) -> bool:
    if _SCRIPT.match(head) or _START.match(head):
        return True
    first, _, rest = head.lstrip().partition(b"\n")
    if not rest.strip():
        return first.startswith(b"{") and b'}{"' in first
    # An object whose first line breaks off, and whose next line is indented.
    return (
        first.startswith(b"{") and not first.rstrip().endswith(b"}") and bool(re.match(rb'[ \t]+["{]', rest))
    )


def start_of_long_list(file: Input, options: ReadOptions) -> int | None:
    """Find the list in a file like {"posts": [...]}, if that is too large to be read as one record."""
    head = file.head(options.encoding)
    if not head.lstrip().startswith(b"{") or not (wrapped := _WRAPPED_LIST.search(head)):
        return None
    first = next(_objects(file, options.encoding, 0), None)
    return wrapped.end() if isinstance(first, Reject) and first.reason == limits.TOO_LARGE else None


def chunks(file: Input, options: ReadOptions, list_start: int = 0) -> Iterator[Chunk]:
    if (script := _SCRIPT.match(file.head(options.encoding))) and not _OWN_TWEETS.fullmatch(script[1]):
        raise NoPostsError(f"it is an account archive's {script[1].decode()}, not its tweets")
    objects: list[tuple[int, bytes]] = []
    size = 0
    for found in _objects(file, options.encoding, list_start):
        if isinstance(found, Reject):
            yield JsonObjects(file.name, options, objects)
            yield Rejected(file.name, options, [found])
            objects, size = [], 0
            continue
        objects.append(found)
        size += len(found[1])
        if size >= limits.CHUNK_BYTES or len(objects) >= limits.CHUNK_RECORDS:
            yield JsonObjects(file.name, options, objects)
            objects, size = [], 0
    yield JsonObjects(file.name, options, objects)


def _objects(file: Input, encoding: str | None, list_start: int) -> Iterator[tuple[int, bytes] | Reject]:
    scanner = _Scanner(in_wrapper=list_start > 0)
    for block in file.text(encoding):
        scanner.line += block.count(b"\n", 0, list_start)
        yield from scanner.feed(block[list_start:])
        list_start = max(0, list_start - len(block))
    yield from scanner.finish(file.damage)


class _Scanner:
    """Finds outermost objects by their braces alone. A streaming parser would give up at a bad record."""

    def __init__(self, in_wrapper: bool) -> None:
        self.line = self._first_line = 1
        self._record = bytearray()  # the object so far; it stops growing once it is past the limit
        self._depth = 0
        self._open_string = b""  # stands in for a string that the last block ended in
        self._in_wrapper = in_wrapper
        self._past_list = False  # what a wrapper holds after its list is no posts

    def feed(self, block: bytes) -> Iterator[tuple[int, bytes] | Reject]:
        data = self._open_string + block
        start = counted = len(self._open_string)
        for position, opens in self._braces(data):
            if opens:
                if self._depth == 0:
                    self.line += data.count(b"\n", counted, position)
                    self._first_line, start, counted = self.line, position, position
                self._depth += 1
            elif self._depth == 0:
                self._in_wrapper = self._past_list = False
            else:
                self._depth -= 1
                if self._depth == 0:
                    self._record += data[start : position + 1]
                    if not self._past_list:
                        yield self._whole()
                    self._record.clear()
        if self._depth and len(self._record) <= limits.RECORD_BYTES:
            self._record += data[start:]
        self.line += data.count(b"\n", counted)

    def finish(self, damage: str | None) -> Iterator[Reject]:
        if not self._depth:
            self._first_line = self.line
        if self._depth or self._open_string or damage:
            yield self._reject(damage or "the record is never closed, so nothing from here on could be read")

    def _braces(self, data: bytes) -> Iterator[tuple[int, bool]]:
        """Give the position of each brace that is not in a string, and whether it opens."""
        position, self._open_string = 0, b""
        while skipped := _UP_TO_BRACE.match(data, position):
            if self._in_wrapper and self._depth == 0 and b"]" in skipped[0]:
                self._past_list = True
            position = skipped.end()
            mark = data[position : position + 1]
            if mark == b'"' and (string := _STRING_SO_FAR.match(data, position)):
                self._open_string = b'"' + data[string.end() :]
            if mark not in (b"{", b"}"):
                return
            yield position, mark == b"{"
            position += 1

    def _whole(self) -> tuple[int, bytes] | Reject:
        if len(self._record) > limits.RECORD_BYTES:
            return self._reject(limits.TOO_LARGE)
        return self._first_line, bytes(self._record)

    def _reject(self, reason: str) -> Reject:
        return reject(self._first_line, reason, bytes(self._record[: limits.REJECT_CHARACTERS]))
