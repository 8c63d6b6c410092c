"""Replacing the views and functions of db/, without harming what analysts have built on them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg

from burstmap.database import dependants
from burstmap.database.failures import explain
from burstmap.database.release import logic_files
from burstmap.database.session import Connection
from burstmap.errors import BurstmapError

# Everything of the kinds that db/ may define, whoever made it, in the words that DROP takes.
_CATALOGUE = """
    CREATE TEMPORARY VIEW catalogued AS
    SELECT
        found.classid, found.objid, named.identity,
        CASE WHEN named.type = 'composite type' THEN 'type' ELSE named.type END AS kind
    FROM (
        SELECT tableoid, oid FROM pg_class WHERE relkind IN ('v', 'm', 'c')
        UNION ALL SELECT tableoid, oid FROM pg_proc
        UNION ALL SELECT tableoid, oid FROM pg_type WHERE typtype IN ('d', 'e', 'r')
        UNION ALL SELECT tableoid, oid FROM pg_trigger WHERE NOT tgisinternal AND tgparentid = 0
        UNION ALL SELECT tableoid, oid FROM pg_rewrite WHERE rulename <> '_RETURN'
        UNION ALL SELECT tableoid, oid FROM pg_policy
        UNION ALL SELECT tableoid, oid FROM pg_operator
    ) AS found (classid, objid), pg_identify_object(found.classid, found.objid, 0) AS named
    WHERE found.objid >= 16384 AND coalesce(named.schema, '') NOT LIKE 'pg\\_temp%';

    CREATE TEMPORARY TABLE ours AS
    SELECT * FROM catalogued JOIN installed_object USING (kind, identity);
"""

# An object is ours if it appeared in our schemas while db/ was applied. Analysts may use them too.
_RECORD = """
    INSERT INTO installed_object (position, kind, identity)
    SELECT row_number() OVER (ORDER BY objid), kind, identity FROM catalogued
    WHERE (classid, objid) NOT IN (SELECT classid, objid FROM others)
        AND NOT EXISTS (
            SELECT FROM pg_depend
            WHERE (pg_depend.classid, pg_depend.objid) = (catalogued.classid, catalogued.objid)
                AND deptype IN ('i', 'e')
        )
        AND identity ~ '\\mburstmap(_data)?\\.'
"""


@contextmanager
def replaced(conn: Connection) -> Iterator[None]:
    """Drop our views, functions and types, run the block, and create them anew from db/."""
    conn.execute(_CATALOGUE)
    with dependants.set_aside(conn):
        _drop(conn)
        yield
        conn.execute("CREATE TEMPORARY TABLE others AS SELECT classid, objid FROM catalogued")
        for file in logic_files():
            _apply(conn, file)
        conn.execute(_RECORD)


def _drop(conn: Connection) -> None:
    """Drop the newest first. CREATE OR REPLACE can upset that order, so a refused drop is tried again."""
    remaining = conn.execute("SELECT kind, identity FROM ours ORDER BY position DESC").fetchall()
    while remaining:
        refused = []
        for kind, identity in remaining:
            try:
                with conn.transaction():
                    conn.execute(f"DROP {kind} IF EXISTS {identity}")
            except psycopg.errors.DependentObjectsStillExist:
                refused.append((kind, identity))
        if refused == remaining:
            raise dependants.in_the_way([f"whatever uses {identity}" for _, identity in refused])
        remaining = refused
    conn.execute("DELETE FROM installed_object")


def _apply(conn: Connection, file: Path) -> None:
    text = file.read_text(encoding="utf-8")
    try:
        conn.execute(text)
    except psycopg.Error as error:
        position = error.diag.statement_position
        line = f", line {len(text[: int(position)].splitlines())}" if position else ""
        raise BurstmapError(
            f"Cannot apply db/{file.name}{line}, so nothing was changed. {explain(error)}"
        ) from error
