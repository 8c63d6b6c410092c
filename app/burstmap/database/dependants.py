"""What analysts have built on our views, and how it is carried across an upgrade or a restore."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psycopg
from psycopg import errors

from burstmap.database.failures import explain
from burstmap.database.session import Connection
from burstmap.errors import BurstmapError


def query(name: str) -> str:
    return (Path(__file__).parent / "queries" / f"{name}.sql").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Survey:
    """The objects of db/ that a database holds now, with all that rests on them."""

    drops: list[str]
    """Statements that drop ours, and the analysts' views on top."""
    views: dict[str, str]
    """The statements that make each of those views again."""
    grants: list[str]
    obstacles: list[str]
    """Dependants that could not be made again without loss."""


def survey(conn: Connection) -> Survey:
    conn.execute(query("catalogue"))
    conn.execute(query("leaving"))
    drops = conn.execute(
        "SELECT format('DROP %s IF EXISTS %s', kind, identity) FROM leaving ORDER BY -position"
    )
    return Survey(
        drops=[drop for (drop,) in drops],
        views=dict(conn.execute(query("views")).fetchall()),
        grants=[grant for (grant,) in conn.execute(query("grants"))],
        obstacles=[obstacle for (obstacle,) in conn.execute(query("obstacles"))],
    )


def in_the_way(obstacles: Iterable[str]) -> BurstmapError:
    return BurstmapError(
        f"Nothing was changed, because these depend on what has to be replaced: {'; '.join(obstacles)}. "
        "Drop them with psql (`burstmap db url` says where), run the command again, and create them anew."
    )


def drop(conn: Connection, statements: list[str]) -> None:
    """Run the drops in an order that works. CASCADE is never used: it would take others' objects along."""
    while statements:
        refused = {}
        for statement in statements:
            try:
                with conn.transaction():
                    conn.execute(statement)
            except errors.DependentObjectsStillExist as error:
                refused[statement] = (error.diag.message_detail or "").splitlines()
        if len(refused) == len(statements):
            # The shortest list of dependants is the one with none of our own in it.
            shortest = min(refused.values(), key=len)
            raise in_the_way(shortest)
        statements = list(refused)


def put_back(conn: Connection, before: Survey) -> None:
    """Make the analysts' views again, unless they are back already, and give out the privileges."""
    for name, definition in before.views.items():
        if conn.execute("SELECT to_regclass(%s)", [name]).fetchone() != (None,):
            continue
        try:
            conn.execute(definition)
        except psycopg.ProgrammingError as error:
            raise BurstmapError(
                f"Nothing was changed, because view {name} would no longer work. {explain(error)} "
                "Change or drop it with psql (`burstmap db url` says where), and run the command again."
            ) from error
    grant(conn, before.grants)


def grant(conn: Connection, statements: Iterable[str]) -> None:
    """Give out privileges, except those on an object or to a role that is gone."""
    gone = errors.UndefinedTable, errors.UndefinedColumn, errors.UndefinedFunction, errors.UndefinedObject
    for statement in statements:
        with suppress(*gone), conn.transaction():
            conn.execute(statement)
