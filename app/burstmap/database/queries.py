"""The two shapes of answer that calls of the functions in db/ have."""

from typing import Any, LiteralString

from psycopg.rows import dict_row

from burstmap.database.session import Connection


def scalar(conn: Connection, query: LiteralString, *parameters: object) -> Any:
    """The first value of the first row, or None if there is no row."""
    row = conn.execute(query, parameters).fetchone()
    return row[0] if row else None


def records(conn: Connection, query: LiteralString, *parameters: object) -> list[dict[str, Any]]:
    return conn.cursor(row_factory=dict_row).execute(query, parameters).fetchall()
