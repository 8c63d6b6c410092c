"""A user's list of events, from a table as they saved it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from burstmap.errors import BurstmapError
from burstmap.ingest.post import Reject
from burstmap.ingest.readers import NoPostsError, ReadOptions, values
from burstmap.ingest.readers.columns import Header
from burstmap.ingest.readers.inputs import Input, open_path, rewound, unpack
from burstmap.ingest.readers.layouts import cut, table
from burstmap.ingest.readers.read_options import NOT_TEXT, RecordError
from burstmap.ingest.readers.times import Clock

MOST_ITEMS = 100_000

# The likeliest name comes first. Case, spaces and punctuation do not matter.
COLUMNS = {
    "description": "description event_description synopsis summary what headline title text event event_name "
    "name notes",
    "start": "start start_date date_start start_time date event_date datetime day when from begin time",
    "end": "end end_date date_end end_time until to",
    "place": "place places place_name location city town where geonameid place_id",
    "region": "region_code region state province admin1",
    "country": "country_code countries country country_name iso iso2",
    "related": "related related_places related_place secondary secondary_places",
}
_CODES = re.compile(r"(?:[A-Z]{2}(?:-\w{1,3})?[ ,]+)+[A-Z]{2}(?:-\w{1,3})?")

Cells = dict[str, Any]


@dataclass(frozen=True)
class Item:
    """One thing that happened. Without a date it may have happened at any time."""

    line: int
    description: str
    start: datetime | None
    end: datetime | None
    places: list[str]
    regions: list[str]
    countries: list[str]
    related: list[str]


def read_truth(path: Path, options: ReadOptions) -> list[Item]:
    try:
        with open_path(path) as stream:
            rows = [
                row
                for file in unpack(Input(str(path), partial(rewound, stream)))
                for row in _rows(file, options)
            ]
        if not rows:
            raise BurstmapError("it lists no events")
        clock = _clock(rows, options)
        return [_item(line, cells, clock) for line, cells in rows]
    except OSError as error:
        raise BurstmapError(f"Cannot read {path}: {error.strerror or error}.") from None
    except BurstmapError as error:
        raise BurstmapError(f"Cannot read {path}: {error}.") from None


def _tables(file: Input, options: ReadOptions) -> Iterator[table.Rows]:
    """The readers look for a header of posts, so they are told that the description is the post."""
    for name in COLUMNS["description"].split():
        try:
            for chunk in cut(file, replace(options, columns={"text": name, "created_at": name})):
                if not isinstance(chunk, table.Rows):
                    raise BurstmapError("it is not a CSV file or an Excel workbook")
                yield chunk
        except NoPostsError as error:
            if not str(error).startswith("there is no column"):
                raise
        else:
            return
    raise BurstmapError('no column says what happened; name one "description", beside "date" and "place"')


def _rows(file: Input, options: ReadOptions) -> Iterator[tuple[int, Cells]]:
    for chunk in _tables(file, options):
        header = Header(chunk.names)
        found = {field: header.find(*names.split()) for field, names in COLUMNS.items()}
        for row in chunk.rows:
            if isinstance(row, Reject):
                raise BurstmapError(f"line {row.line}: {row.reason}")
            line, cells = row
            if line > MOST_ITEMS:
                raise BurstmapError(f"it has more than {MOST_ITEMS:,} lines")
            if not table.is_blank(cells[len(chunk.names) :]):
                raise BurstmapError(
                    f"line {line} has {len(cells)} cells, but the header has {len(chunk.names)}"
                )
            if table.UNDECODED.search(" ".join(map(str, cells))):
                raise BurstmapError(f"{NOT_TEXT} (see line {line})")
            named = dict(zip(chunk.names, cells, strict=False))
            if not table.is_blank(cells) and list(cells) != chunk.names:
                yield line, {field: named.get(column) for field, column in found.items() if column}


def _clock(rows: list[tuple[int, Cells]], options: ReadOptions) -> Clock:
    """Let the whole file say whether the day or the month comes first."""
    trial = Clock(options.timezone, options.date_order)
    for _, cells in rows:
        for field in ("start", "end"):
            try:
                trial.read(cells.get(field))
            except RecordError:
                continue  # it is reported with its line once the order is known
    if options.date_order is None and len(trial.orders_shown) > 1:
        raise BurstmapError("some dates have the day first and some the month; say --date-order dmy or mdy")
    return Clock(options.timezone, options.date_order or next(iter(trial.orders_shown), None))


def _item(line: int, cells: Cells, clock: Clock) -> Item:
    if not values.filled(cells["description"]):
        raise BurstmapError(f"line {line} has no description")
    try:
        start, end = (clock.read(cells[f]) if values.filled(cells.get(f)) else None for f in ("start", "end"))
    except RecordError as error:
        raise BurstmapError(f"line {line}: {error}") from None
    start, end = start or end, end or start
    if start and end:
        local = end.astimezone(clock.zone)
        end = (local + timedelta(days=local.time() == time.min)).astimezone(UTC)  # a date is the whole day
        if end < start or (end == start and local.time() == time.min):
            raise BurstmapError(f"line {line} ends before it starts")
    places = (_names(cells.get(field)) for field in ("place", "region", "country", "related"))
    return Item(line, values.storable(str(cells["description"])).strip(), start, end, *places)


def _names(cell: object) -> list[str]:
    """Several places are separated by semicolons, since a comma qualifies one. Codes need only a space."""
    text = "" if cell is None else values.storable(str(cell)).strip()
    names = re.split(r"[ ,]+" if _CODES.fullmatch(text) else r"\s*[;|\n]\s*", text)
    return [name for name in names if name == "NA" or values.filled(name)]  # NA is Namibia
