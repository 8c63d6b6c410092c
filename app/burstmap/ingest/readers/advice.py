"""What to tell someone whose columns were not recognised: those found, and the --map that would work."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any

from burstmap.ingest.readers.collector import Record
from burstmap.ingest.readers.columns import Header
from burstmap.ingest.readers.read_options import RecordError
from burstmap.ingest.readers.times import Clock

_LIKELY_YEARS = range(1995, 2040)  # other numbers are counts and ids
_MOST_COLUMNS = 200


def lacking(header: Header, examples: Sequence[Record], mapped: Mapping[str, str]) -> str:
    needed = header.needs(mapped)
    if absent := [mapped[field] for field in needed if field in mapped]:
        return f"no column {absent[0]!r}, which --map names, among {header}"
    guessed = guesses(header, examples, mapped)
    options = " ".join(f"--map {shlex.quote(f'{field}=' + guessed.get(field, 'COLUMN'))}" for field in needed)
    return f"no column for {' or '.join(needed)} among {header}; try {options}"


def guesses(header: Header, examples: Sequence[Record], mapped: Mapping[str, str]) -> dict[str, str]:
    """Suggest the first column of times, and the one with the most words."""
    columns: dict[str, list[Any]] = {}
    for example in examples:
        for name, value in _flattened(example, 3):
            if name and (name in columns or len(columns) < _MOST_COLUMNS):
                columns.setdefault(name, []).append(value)
    taken = {name for names in header.fields(mapped).values() for name in names}
    times = [name for name, cells in columns.items() if 2 * sum(map(is_time, cells)) > len(cells)]
    times.sort(key=lambda name: str(columns[name][0]).isdecimal())  # a number may be anything
    words = {
        name: sum(len(cell.split(maxsplit=100)) - 1 for cell in cells if isinstance(cell, str) and cell)
        for name, cells in columns.items()
        if name not in times and name not in taken
    }
    guessed = {"created_at": times[0]} if times else {}
    if words and words[wordiest := max(words, key=words.__getitem__)] > 0:
        guessed["text"] = wordiest
    return guessed


def is_time(value: object) -> bool:
    if isinstance(value, date):
        return True
    if not 6 <= len(text := str(value)) <= 60 or sum(map(str.isdigit, text)) < 4:
        return False
    clock = Clock()
    try:
        return clock.read(value).year in _LIKELY_YEARS
    except RecordError:
        return clock.ambiguous is not None


def _flattened(record: Record, depth: int) -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict) and depth:
            yield from ((f"{name}.{inner}", cell) for inner, cell in _flattened(value, depth - 1))
        elif not isinstance(value, dict | list):
            yield name, value
