"""A result as the text of a table, CSV, JSON or GeoJSON. Each gives its text in pieces, as rows arrive."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, count, islice
from typing import Any

import orjson

from burstmap.outputs import terminal
from burstmap.outputs.results import Column, Result, Row, Shape
from burstmap.outputs.terminal import BOLD, DIM, one_line, padded, styled
from burstmap.progress import log, printable

_MEASURED_ROWS = 1_000
_WIDEST_PADDING = 200  # one long text must not pad every other row

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?([eE][+-]?\d+)?", re.ASCII)
_ID = re.compile(r"[+\-@][\w.:/-]+")
# Spreadsheets in many countries split at semicolons, which would start a cell in the middle of a text.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def print_result(result: Result, name: str) -> None:
    """Write to standard output in the format of this name."""
    width = terminal.width()
    if not result.columns:
        log.info(result.status or "Nothing to run.")
    elif name == "table":
        terminal.write_lines(as_table(result, width))
    else:
        pieces = WRITERS[name](result)
        terminal.write(map(printable, pieces) if width else pieces)


def as_csv(result: Result) -> Iterator[str]:
    result = with_coordinates(result)
    are_ids = [column.name == "id" or column.name.endswith("_id") for column in result.columns]
    yield ",".join(_csv_cell(column.name, False) for column in result.columns) + "\n"
    for row in result.rows:
        # An empty line would be read as no row at all.
        yield (",".join(map(_csv_cell, row, are_ids)) or '""') + "\n"


def as_json(result: Result) -> Iterator[str]:
    result = with_coordinates(result)
    names = _distinct(column.name for column in result.columns)
    return _array("[", (dict(zip(names, map(_json_value, row), strict=True)) for row in result.rows), "]")


def as_geojson(result: Result) -> Iterator[str]:
    """The first spatial column is the features' geometry, and the other columns are their properties."""
    names = _distinct(column.name for column in result.columns)
    spatial = next((name for name, c in zip(names, result.columns, strict=True) if c.is_spatial), None)
    if spatial is None:
        log.info("The result has no geometry column, so its features have no geometry.")

    def feature(row: Row) -> dict[str, Any]:
        properties = dict(zip(names, map(_json_value, row), strict=True))
        return {"type": "Feature", "geometry": spatial and properties.pop(spatial), "properties": properties}

    return _array('{"type":"FeatureCollection","features":[', map(feature, result.rows), "]}")


WRITERS = {"csv": as_csv, "json": as_json, "geojson": as_geojson}


def as_table(result: Result, width: int | None) -> Iterator[str]:
    """Lines in columns, or in a block for each row if the terminal is too narrow. No text is cut."""
    result = with_coordinates(result)
    names = [one_line(column.name) for column in result.columns]
    rows = iter(result.rows)
    first = list(islice(rows, _MEASURED_ROWS))
    figures = [any(_is_figure(row[i]) for row in first) for i in range(len(names))]
    measured = [list(map(_table_cell, row, result.columns)) for row in first]
    cells = chain(measured, (list(map(_table_cell, row, result.columns)) for row in rows))
    sizes = [min(size, _WIDEST_PADDING) for size in terminal.column_widths([names, *measured])]

    # A last column that runs over is still easy to read.
    if width and measured and sum(sizes[:-1]) + 2 * len(sizes) + min(sizes[-1], 20) > width:
        longest = max(map(len, names))
        for number, row in enumerate(cells, 1):
            yield styled(f"-- {number} --", DIM)
            yield from (
                f"{padded(name, longest)}  {cell}".rstrip() for name, cell in zip(names, row, strict=True)
            )
        return
    yield styled("  ".join(map(padded, names, sizes, figures)).rstrip(), BOLD)
    for row in cells:
        yield "  ".join(map(padded, row, sizes, figures)).rstrip()


def with_coordinates(result: Result) -> Result:
    """Each column that is declared to hold points becomes two: lon and lat."""
    if not any(column.is_point for column in result.columns):
        return result
    columns: list[Column] = []
    for column in result.columns:
        prefix = "" if column.name == "geom" else f"{column.name}_"
        axes = [Column(prefix + axis, "double precision") for axis in ("lon", "lat")]
        columns += axes if column.is_point else [column]
    points = [position for position, column in enumerate(result.columns) if column.is_point][::-1]

    def spread(row: Row) -> Row:
        values = list(row)
        for position in points:
            shape = values[position]
            values[position : position + 1] = (shape and shape.geojson["coordinates"]) or [None, None]
        return values

    return Result(columns, map(spread, result.rows))


def as_text(value: Any) -> str:
    """A list of words is joined by commas. Any other list is JSON."""
    match value:
        case None:
            return ""
        case str():
            return value
        case bool():
            return "true" if value else "false"
        case Shape():
            return value.wkt
        case list() if all(isinstance(item, str) for item in value):
            return ", ".join(value)
        case list() | dict():
            return _dumps(value)
        case Decimal():
            return f"{value:f}"
    return str(value)


def _is_figure(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _csv_cell(value: Any, is_id: bool) -> str:
    """An apostrophe keeps a spreadsheet from running a text as a formula."""
    text = as_text(value)
    if _FORMULA.match(text) and not (
        _is_figure(value) or _NUMBER.fullmatch(text) or (is_id and _ID.fullmatch(text))
    ):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _table_cell(value: Any, column: Column) -> str:
    if column.type.startswith("vector") and isinstance(value, list) and len(value) > 4:
        return f"[{value[0]:.3f}, {value[1]:.3f}, {value[2]:.3f}, … {len(value)} values]"
    return one_line(as_text(value))


def _json_value(value: Any) -> Any:
    return value.geojson if isinstance(value, Shape) else value


def _dumps(value: Any) -> str:
    def exact(number: Decimal) -> orjson.Fragment | None:
        return orjson.Fragment(f"{number:f}") if number.is_finite() else None

    return orjson.dumps(value, default=exact).decode()


def _array(opening: str, items: Iterable[Any], closing: str) -> Iterator[str]:
    yield opening
    separator = "\n"
    for item in items:
        yield separator + _dumps(item)
        separator = ",\n"
    yield f"\n{closing}\n"


def _distinct(names: Iterable[str]) -> Sequence[str]:
    """A join can give two columns one name, and an object would keep only one of them."""
    taken: list[str] = []
    for name in names:
        choices = chain([name], (f"{name}_{number}" for number in count(2)))
        taken.append(next(choice for choice in choices if choice not in taken))
    return taken
