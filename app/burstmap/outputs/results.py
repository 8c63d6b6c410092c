"""The rows of any query as plain values, a batch at a time, so that a large result takes little memory."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, NamedTuple

import orjson
import psycopg
from psycopg import errors, postgres
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.types.json import set_json_loads
from psycopg.types.string import TextLoader

from burstmap.database.queries import scalar
from burstmap.database.session import Connection
from burstmap.errors import BurstmapError
from burstmap.progress import log

BATCH = 2_000

Row = Sequence[Any]
Cursor = psycopg.Cursor[Any]

# Other types stay as PostgreSQL spells them, since Python's cannot hold a month or an infinite date.
_NATIVE = {"bool", "int2", "int4", "int8", "float4", "float8", "numeric", "json", "jsonb"}
_COPY = re.compile(r"\s*copy\b.*\b(to\s+stdout|from\s+stdin)\b", re.IGNORECASE | re.DOTALL)

_SET_PATH = "SELECT set_config('search_path', %s, false)"
# The user's schemas, and the names that public shares with burstmap.
_SCHEMAS = """
    SELECT
        concat_ws(', ', CASE WHEN has_schema_privilege(public, 'USAGE') THEN 'public' ELSE 'pg_catalog' END, (
            SELECT string_agg(extnamespace::regnamespace::text, ', ')
            FROM pg_extension WHERE extname IN ('postgis', 'vector')
        )),
        ARRAY(
            SELECT relname::text FROM pg_class WHERE relnamespace = 'burstmap'::regnamespace
            INTERSECT SELECT relname::text FROM pg_class WHERE relnamespace = public
        )
    FROM to_regnamespace('public') AS public
"""
_TYPE_NAMES = "SELECT ARRAY(SELECT format_type(unnest(%s::oid[]), unnest(%s::integer[])))"


class Column(NamedTuple):
    name: str
    type: str = "text"  # as format_type spells it, without a schema

    @property
    def is_spatial(self) -> bool:
        return self.type.partition("(")[0] in ("geometry", "geography") and not self.type.endswith("[]")

    @property
    def is_point(self) -> bool:
        return self.is_spatial and self.type.endswith("(Point,4326)")


class Shape(NamedTuple):
    geojson: dict[str, Any]  # in longitude and latitude
    wkt: str  # as it was given


@dataclass(frozen=True)
class Result:
    """A statement that gives no rows has no columns, only a status such as "UPDATE 1"."""

    columns: Sequence[Column]
    rows: Iterable[Row]
    status: str = ""


class _InstantLoader(Loader):
    """ISO 8601 in UTC."""

    def load(self, data: Buffer) -> str:
        text = bytes(data).decode()
        with suppress(ValueError, OverflowError):
            instant = datetime.fromisoformat(text)
            return (instant.astimezone(UTC) if instant.tzinfo else instant).isoformat().replace("+00:00", "Z")
        return text


@contextmanager
def queried(conn: Connection, query: str, parameters: Mapping[str, Any] | None = None) -> Iterator[Result]:
    """Run any SQL. Of several statements, the last that gives rows is the result."""
    with ExitStack() as stack:
        yield _result(conn, _declared(stack, conn, query, parameters) or _executed(conn, query, parameters))


@contextmanager
def queried_by_user(conn: Connection, query: str) -> Iterator[Result]:
    """Run SQL in which `events` means burstmap.events. Only a query prefers that to a table of the user's."""
    if _COPY.match(query):
        raise BurstmapError("COPY to or from the client needs psql. For CSV, give a SELECT and --format csv.")
    [(rest, clashes)] = conn.execute(_SCHEMAS)
    with ExitStack() as stack:
        # What is created goes to the path's first schema, which must never be the one that readers see.
        # PostgreSQL creates nothing in pg_catalog.
        conn.execute(_SET_PATH, [f"pg_catalog, burstmap, {rest}" if clashes else f"{rest}, burstmap"])
        cursor, meant = _declared(stack, conn, query, None), "burstmap"
        if cursor is None:
            conn.execute(_SET_PATH, [f"{rest}, burstmap"])
            cursor, meant = _executed(conn, query, None), "public"
        for name in clashes:
            if re.search(rf"(?<![\w.]){re.escape(name)}\b", query, re.IGNORECASE):
                log.info(f"Both public and burstmap have {name}. On its own, it means {meant}.{name}.")
        yield _result(conn, cursor)


def _result(conn: Connection, cursor: Cursor) -> Result:
    if cursor.description is None:
        return Result([], [], cursor.statusmessage or "")
    columns = _columns(conn, cursor)
    # An error in the query shows here, before a header has been printed.
    return Result(columns, _rows(conn, cursor, columns, cursor.fetchmany(BATCH)))


def _declared(stack: ExitStack, conn: Connection, query: str, parameters: Any) -> Cursor | None:
    """A cursor on the server, or None if this is not a single query. Then nothing has been run yet."""
    try:
        with ExitStack() as attempt:
            attempt.enter_context(conn.transaction())
            conn.execute("SET LOCAL cursor_tuple_fraction = 1")
            cursor = attempt.enter_context(conn.cursor("result"))
            _plain(cursor).execute(query.encode(errors="surrogateescape"), parameters)
            stack.push(attempt.pop_all())
    except (errors.SyntaxError, errors.FeatureNotSupported):
        return None
    return cursor


def _executed(conn: Connection, query: str, parameters: Any) -> Cursor:
    cursor = _plain(conn.cursor()).execute(query.encode(errors="surrogateescape"), parameters)
    with_rows = [position for position, result in enumerate(cursor.results()) if result.description]
    return cursor.set_result(with_rows[-1] if with_rows else -1)


def _exact_json(text: str | bytes) -> Any:
    return json.loads(text, parse_int=Decimal, parse_float=Decimal)


def _plain(cursor: Cursor) -> Cursor:
    set_json_loads(_exact_json, cursor)
    for known in postgres.types:
        if known.name not in _NATIVE:
            is_instant = known.name in ("timestamp", "timestamptz")
            cursor.adapters.register_loader(known.oid, _InstantLoader if is_instant else TextLoader)
    return cursor


def _columns(conn: Connection, cursor: Cursor) -> list[Column]:
    described, result = cursor.description or [], cursor.pgresult
    assert result is not None
    modifiers = [result.fmod(position) for position in range(len(described))]
    oids = [column.type_code for column in described]
    types = scalar(conn, _TYPE_NAMES, oids, modifiers)
    return [Column(c.name, name.rpartition(".")[2]) for c, name in zip(described, types, strict=True)]


def _rows(conn: Connection, cursor: Cursor, columns: Sequence[Column], batch: list[Row]) -> Iterator[Row]:
    while batch and columns:
        by_column = zip(columns, zip(*batch, strict=True), strict=True)
        yield from zip(*(_converted(conn, column, values) for column, values in by_column), strict=True)
        batch = cursor.fetchmany(BATCH)


def _converted(conn: Connection, column: Column, values: Sequence[Any]) -> Sequence[Any]:
    if column.is_spatial:
        spelt = conn.execute("SELECT * FROM burstmap.spelt_shapes(%s::text[])", [list(values)])
        return [Shape(orjson.loads(geojson), wkt) if wkt else None for geojson, wkt in spelt]
    if column.type.startswith("vector") and not column.type.endswith("[]"):
        return [value and orjson.loads(value) for value in values]
    return values
