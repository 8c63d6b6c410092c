"""A result as the text of CSV, JSON or GeoJSON. Each gives its text in pieces, as rows arrive."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, count
from typing import Any

import orjson

from burstmap.outputs.results import Column, Result, Row, Shape
from burstmap.progress import log

GEOJSON_OPENING = '{"type":"FeatureCollection","features":['

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?([eE][+-]?\d+)?", re.ASCII)
_ID = re.compile(r"[+\-@][\w.:/-]+")
# Spreadsheets in many countries split at semicolons, which would start a cell in the middle of a text.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def as_csv(result: Result) -> Iterator[str]:
    result = with_coordinates(result)
    are_ids = [column.name == "id" or column.name.endswith("_id") for column in result.columns]
    yield ",".join(_csv_cell(column.name, False) for column in result.columns) + "\n"
    for row in result.rows:
        # An empty line would be read as no row at all.
        yield (",".join(map(_csv_cell, row, are_ids)) or '""') + "\n"


def as_objects(result: Result) -> Iterator[dict[str, Any]]:
    result = with_coordinates(result)
    names = _distinct(column.name for column in result.columns)
    return (dict(zip(names, map(_json_value, row), strict=True)) for row in result.rows)


def as_json(result: Result) -> Iterator[str]:
    return _array("[", as_objects(result), "]")


def as_geojson(result: Result) -> Iterator[str]:
    """The first spatial column is the features' geometry, and the other columns are their properties."""
    names = _distinct(column.name for column in result.columns)
    spatial = next((name for name, c in zip(names, result.columns, strict=True) if c.is_spatial), None)
    if spatial is None:
        log.info("The result has no geometry column, so its features have no geometry.")

    def feature(row: Row) -> dict[str, Any]:
        properties = dict(zip(names, map(_json_value, row), strict=True))
        return {"type": "Feature", "geometry": spatial and properties.pop(spatial), "properties": properties}

    return _array(GEOJSON_OPENING, map(feature, result.rows), "]}")


WRITERS = {"csv": as_csv, "json": as_json, "geojson": as_geojson}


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


def is_figure(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _csv_cell(value: Any, is_id: bool) -> str:
    """An apostrophe keeps a spreadsheet from running a text as a formula."""
    text = as_text(value)
    if _FORMULA.match(text) and not (
        is_figure(value) or _NUMBER.fullmatch(text) or (is_id and _ID.fullmatch(text))
    ):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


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
