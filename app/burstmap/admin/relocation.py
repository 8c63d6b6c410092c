"""A backup's SQL, for a database that keeps PostGIS or another extension in a different schema."""

import re
from collections.abc import Callable

from burstmap.database.session import Connection

_CREATION = re.compile(r'^CREATE EXTENSION IF NOT EXISTS "?([^"\s]+)"? WITH SCHEMA (.+);$', re.MULTILINE)
_MEMBERS = """
    SELECT extname, extnamespace::regnamespace::text, array_agg(DISTINCT substring(
        member.identity FROM length(extnamespace::regnamespace::text) + 2
    ))
    FROM pg_extension
    JOIN pg_depend ON (refclassid, refobjid, deptype) = (pg_extension.tableoid, pg_extension.oid, 'e')
    CROSS JOIN pg_identify_object(classid, objid, 0) AS member
    WHERE member.schema IS NOT NULL
    GROUP BY 1, 2
"""
_NAME = r'(?:"\w+"|\w+)'
_NO_PATH = "SELECT pg_catalog.set_config('search_path', '', false);"

# Some of our functions hold the path that they were made under.
_STALE_PATHS = """
    SELECT format('ALTER ROUTINE %s SET search_path FROM CURRENT', oid::regprocedure) FROM pg_proc
    WHERE array_to_string(proconfig, ';') LIKE '%search_path=burstmap_data, public%'
        AND pronamespace::regnamespace::text IN ('burstmap', 'burstmap_data')
"""


def translator(conn: Connection, creations: str, entries: list[str]) -> Callable[[str], str]:
    """pg_dump names the schema of every type and function, and PostGIS cannot be moved to suit it."""
    formerly: dict[str, str] = dict(_CREATION.findall(creations))
    # An analyst's table may be called `polygon`, as one of PostGIS's functions is.
    tables = {
        f"{words[-3]}.{words[-2]}" for words in map(str.split, entries) if words[0] in ("TABLE", "VIEW")
    }
    moves: dict[str, str] = {}
    schemas: dict[str, str] = {}
    for extension, schema, members in conn.execute(_MEMBERS).fetchall():
        former = formerly.get(extension, str(schema))
        if former != schema:
            schemas[schema] = former
            names = {found[0] for member in members if (found := re.match(_NAME, member))}
            moves |= {f"{former}.{name}": f"{schema}.{name}" for name in names}
    if not moves:
        return lambda script: script
    old = "|".join(map(re.escape, schemas.values()))
    path = ", ".join([*schemas, *schemas.values()])

    def move(found: re.Match[str]) -> str:
        return found[0] if found[0].replace('"', "") in tables else moves.get(found[0], found[0])

    def translate(script: str) -> str:
        # Several extensions have an operator of one name, so the search path is left to tell them apart.
        script = re.sub(rf"OPERATOR\((?:{old})\.", "OPERATOR(", script)
        script = script.replace(_NO_PATH, f"SET search_path = {path};")
        return re.sub(rf'(?<![\w."])(?:{old})\.{_NAME}', move, script)

    return translate


def renew_search_paths(conn: Connection) -> None:
    for (statement,) in conn.execute(_STALE_PATHS).fetchall():
        conn.execute(statement)
