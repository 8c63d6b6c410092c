"""What tables share, be they text or sheets: a header somewhere near the top, and rows under it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from burstmap.ingest.post import Records, Reject
from burstmap.ingest.readers import advice, limits, values
from burstmap.ingest.readers.chunks import Chunk
from burstmap.ingest.readers.collector import Collector, Record
from burstmap.ingest.readers.columns import Header
from burstmap.ingest.readers.formats import table_reader, twint
from burstmap.ingest.readers.formats.short_cut import short_cut
from burstmap.ingest.readers.read_options import NOT_TEXT, NoPostsError, ReadOptions

Cells = Sequence[Any]
NumberedRow = tuple[int, Cells]

_EXAMPLE_ROWS = 5
UNDECODED = re.compile("[\udc80-\udcff]")  # the marks that surrogateescape leaves


@dataclass
class Rows(Chunk):
    names: list[str]
    rows: list[NumberedRow | Reject]

    def parse(self) -> Records:
        records = super().parse()
        long_ids = [p.post_id for p in records.posts if len(p.post_id) > 16 and p.post_id.isdecimal()]
        # A few true ids end in zeros by chance. When many do, a spreadsheet has been at them.
        if sum(map(values.ends_in_zeros, long_ids)) <= min(len(long_ids) / 2, 2 + len(long_ids) / 20):
            return records
        again = Collector(self.file, self.options)
        again.zeros_mean_rounded = True
        self.read(again, None)
        return again.records

    def read(self, into: Collector, limit: int | None) -> None:
        names, mapped = tuple(self.names), tuple(self.options.columns.items())
        reader = table_reader(names, mapped)
        tidy = short_cut(names, mapped, self.options.source, self.options.timezone)
        assert reader, "find_header chose these names"
        width = len(self.names)
        into.recognised = True
        # Of two columns with one name, the first counts.
        places = {name: place for place, name in reversed(list(enumerate(self.names)))}
        for row in self.rows[:limit]:
            if isinstance(row, Reject):
                into.records.rejects.append(row)
                continue
            into.line, cells = row
            if is_blank(cells) or _repeats(self.names, cells):
                continue
            if len(cells) > width and not is_blank(cells[width:]):
                into.reject(f"the row has {len(cells)} cells, but the header has {width}", cells)
            elif not _is_decoded("".join(map(str, cells))):
                into.reject(NOT_TEXT, cells)
            else:
                padded = cells if len(cells) >= width else [*cells, *[None] * (width - len(cells))]
                record = {name: padded[place] for name, place in places.items()}
                if tidy and not into.zeros_mean_rounded and (post := tidy(record)):
                    into.records.posts.append(post)
                else:
                    into.attempt(reader, record, cells)


def _is_decoded(text: str) -> bool:
    try:
        return text.isascii() or bool(text.encode())
    except UnicodeEncodeError:
        return not UNDECODED.search(text)


def is_blank(cells: Cells) -> bool:
    for cell in cells:  # noqa: SIM110  # faster than all(), and it runs for every row
        if cell is not None and str(cell).strip():
            return False
    return True


def find_header(top: Iterable[NumberedRow], options: ReadOptions) -> tuple[int, list[str]] | None:
    """Give the number of the header's last line, and the names in it."""
    for line, cells in top:
        names = _names(cells)
        if table_reader(tuple(names), tuple(options.columns.items())):
            return line, names
        if not options.columns and (supplied := twint.missing_header(cells)):
            return 0, supplied
    return None


def no_header(top: Sequence[NumberedRow], options: ReadOptions) -> NoPostsError:
    """Explain with the row that looks most like a header: it names fields, or has times and texts below."""
    candidates: list[tuple[Header, list[Record]]] = [(Header([]), [])]
    for place, (_, cells) in enumerate(top):
        names = _names(cells)
        below = [row for _, row in top[place + 1 : place + 1 + _EXAMPLE_ROWS] if len(row) == len(names)]
        if not any(map(advice.is_time, names)):
            examples = [dict(zip(names, row, strict=True)) for row in below]
            candidates.append((Header(filter(None, names)), examples))

    def likelihood(candidate: tuple[Header, list[Record]]) -> tuple[int, int]:
        header, examples = candidate
        known = {*header.fields({}), *advice.guesses(header, examples, {})}
        return len(known) * (len(header.names) > 1), len(header.names)

    header, examples = max(candidates, key=likelihood)
    return NoPostsError(f"there is {advice.lacking(header, examples, options.columns)}")


def chunks(
    name: str, options: ReadOptions, names: list[str], rows: Iterable[NumberedRow | Reject]
) -> Iterator[Chunk]:
    batch: list[NumberedRow | Reject] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += len(row.record) if isinstance(row, Reject) else sum(map(len, map(str, row[1]))) + len(row[1])
        if size >= limits.CHUNK_BYTES or len(batch) >= limits.CHUNK_RECORDS:
            yield Rows(name, options, names, batch)
            batch, size = [], 0
    yield Rows(name, options, names, batch)


def _names(cells: Cells) -> list[str]:
    return ["" if cell is None else str(cell).strip() for cell in cells]


def _repeats(names: list[str], cells: Cells) -> bool:
    """Files that were joined end to end have their header again and again."""
    return str(cells[0]).strip("\ufeff ") == names[0] and _names(cells[1:]) == names[1:]
