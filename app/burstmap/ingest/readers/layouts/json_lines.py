"""One JSON record a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

from burstmap.ingest.post import Reject
from burstmap.ingest.readers.chunks import Chunk, Rejected
from burstmap.ingest.readers.collector import Collector
from burstmap.ingest.readers.inputs import Input
from burstmap.ingest.readers.layouts.json_records import read_json
from burstmap.ingest.readers.layouts.lines import Lines, cut_lines
from burstmap.ingest.readers.read_options import ReadOptions


@dataclass
class JsonLines(Chunk):
    lines: Lines

    def read(self, into: Collector, limit: int | None) -> None:
        numbered = enumerate(self.lines.data.split(b"\n"), self.lines.first)
        read_json(islice(filter(itemgetter(1), numbered), limit), into)


def recognises(head: bytes) -> bool:
    """The first lines may be something else: half a record, or a collecting script's chatter."""
    lines = [line for line in head.split(b"\n") if line.strip()][:20]
    records = sum(bool(re.match(rb'\s*\{\s*"', line)) for line in lines)
    return lines[0].lstrip().startswith(b'{"') or 2 * records >= len(lines)


def chunks(file: Input, options: ReadOptions) -> Iterator[Chunk]:
    return (as_chunk(file.name, options, piece) for piece in cut_lines(file, options.encoding))


def as_chunk(name: str, options: ReadOptions, piece: Lines | Reject) -> Chunk:
    return Rejected(name, options, [piece]) if isinstance(piece, Reject) else JsonLines(name, options, piece)
