"""JSON that is not one record a line: an array of any size, or objects printed over several lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from burstmap.post import Reject
from burstmap.readers import limits
from burstmap.readers.chunks import Chunk, Rejected
from burstmap.readers.collector import Collector, reject
from burstmap.readers.inputs import Input
from burstmap.readers.layouts.json_records import read_json
from burstmap.readers.options import NoPostsError, ReadOptions

# Twitter's account archive is scripts that each assign one array.
_SCRIPT = re.compile(rb"\s*(?:window\.YTD|Grailbird\.data)\.(\w+)[\w.]*\s*=")
_OWN_TWEETS = re.compile(rb"tweets?|tweets_\d+_\d+|community_tweet")
_START = re.compile(rb"\s*(```\w*\s*)?(\[\s*[\[{\]]|\{[ \t]*\n)")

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


def chunks(file: Input, options: ReadOptions) -> Iterator[Chunk]:
    if (script := _SCRIPT.match(file.head(options.encoding))) and not _OWN_TWEETS.fullmatch(script[1]):
        raise NoPostsError(f"it is an account archive's {script[1].decode()}, not its tweets")
    objects: list[tuple[int, bytes]] = []
    size = 0
    for found in _outermost_objects(file, options.encoding):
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


def _outermost_objects(file: Input, encoding: str | None) -> Iterator[tuple[int, bytes] | Reject]:
    """Find objects by their braces alone. A streaming parser would give up at the first bad record."""
    record = bytearray()  # the object so far; it stops growing once it is past the limit
    line = first_line = 1
    depth = 0
    open_string = b""  # stands in for a string that the last block ended in
    for block in file.text(encoding):
        data = open_string + block
        start = counted = len(open_string)
        position, open_string = 0, b""
        while (skipped := _UP_TO_BRACE.match(data, position)) and skipped.end() < len(data):
            position = skipped.end() + 1
            mark = data[position - 1 : position]
            if mark == b'"' and (string := _STRING_SO_FAR.match(data, position - 1)):
                open_string = b'"' + data[string.end() :]
                break
            if mark == b"{":
                if depth == 0:
                    start = position - 1
                    line += data.count(b"\n", counted, start)
                    first_line, counted = line, start
                depth += 1
            elif depth > 0 and (depth := depth - 1) == 0:
                record += data[start:position]
                if len(record) > limits.RECORD_BYTES:
                    yield reject(first_line, limits.TOO_LARGE, bytes(record[: limits.REJECT_CHARACTERS]))
                else:
                    yield first_line, bytes(record)
                record.clear()
        if depth and len(record) <= limits.RECORD_BYTES:
            record += data[start:]
        line += data.count(b"\n", counted)
    if depth or open_string or file.damage:
        reason = file.damage or "the record is never closed, so nothing from here on could be read"
        yield reject(first_line if depth else line, reason, bytes(record[: limits.REJECT_CHARACTERS]))
