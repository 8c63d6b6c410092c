"""Backing a database up to one file, and restoring it in one transaction."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

from psycopg import errors

from burstmap.admin import cluster
from burstmap.admin.archive import Archive, dump, for_any_client, is_archive
from burstmap.database import dependants, logic, upgrade
from burstmap.database.connection import connect, database_url
from burstmap.database.layer_styles import styles
from burstmap.database.release import installed, require_owner
from burstmap.database.session import Connection, configure, open_session
from burstmap.errors import BurstmapError
from burstmap.files import replacing
from burstmap.progress import progress

# Kinds of archive entry. Schemas and extensions are added but never dropped, and a restore leaves alone
# what belongs to the server's administrator.
_CONTAINER = re.compile(r"(SCHEMA|EXTENSION) ")
_ADMINISTRATORS = re.compile(
    r"(COMMENT|ACL) - (EXTENSION|SCHEMA public) |SCHEMA - public |ACL pg_catalog |BLOB|\S+ - LARGE OBJECT"
    r"|(TABLE DATA|ACL) \S+ (TABLE )?(spatial_ref_sys|geometry_columns|geography_columns) "
    r"|EXTENSION - citus"
)
_TABLE = re.compile(r"TABLE (?!DATA |ATTACH |burstmap_data )(\S+) (.+) \S+")
_ACCESS_ROLE = re.compile(r' TO "?burstmap_(reader|reviewer)(_.*)?;$')
_BARE = "--no-owner", "--no-privileges"
_CHUNK = 2**17

# Options for pg_dump that leave out what other users keep in a shared database.
_OTHERS = """
    SELECT '--exclude-schema=' || oid::regnamespace::text FROM pg_namespace
    WHERE NOT pg_has_role(nspowner, 'USAGE') AND nspname !~ '^(pg_|public$|information_schema$)'
    UNION ALL
    SELECT format('--exclude-table=%s.%I', relnamespace::regnamespace, relname) FROM pg_class
    WHERE NOT pg_has_role(relowner, 'USAGE') AND relkind IN ('r', 'p', 'v', 'm', 'S', 'f')
        AND relnamespace::regnamespace::text IN ('public', 'burstmap')
"""

_DROP_TABLES = """
    SELECT 'DROP TABLE IF EXISTS ' || string_agg(oid::regclass::text, ', ') FROM pg_class
    WHERE relnamespace = 'burstmap_data'::regnamespace AND relkind IN ('r', 'p')
"""

_ACCESS_ROLES = "SELECT kind, quote_ident(access_role(kind)) FROM unnest(ARRAY['reader', 'reviewer']) AS kind"


def backup(target: Path) -> None:
    """Save the database as it is, even if it awaits an upgrade."""
    url = database_url()
    with replacing(target) as draft:
        if target.exists() and target.stat().st_size and not is_archive(target):
            raise BurstmapError(f"{target} exists and is not a backup. Choose another name.")
        with open_session(url) as conn:
            require_owner(conn)
            if installed(conn) is None:
                connect().close()
            options = ["--no-large-objects", *(option for (option,) in conn.execute(_OTHERS))]
            major = conn.info.server_version // 10000
        draft.touch(mode=0o600)
        with progress("Backing up"):
            dump(url, major, draft, options)


def restore(source: Path, confirm: Callable[[list[str]], None]) -> None:
    """Replace the data with a backup's. If any would be lost, `confirm` is told of it first and may raise."""
    try:
        if not is_archive(source):
            raise BurstmapError(f"{source} is not a backup made by `burstmap db backup`.")
    except OSError as error:
        raise BurstmapError(f"Cannot read {source}: {error.strerror}.") from error
    url = database_url()
    with open_session(url) as conn:
        require_owner(conn)
        archive = Archive(source, conn.info.server_version // 10000)
        if not any(
            what.startswith("TABLE DATA burstmap_data installed_release ") for what in archive.entries()
        ):
            raise BurstmapError(f"{source} is a PostgreSQL archive, but not of a Burstmap database.")
        cluster.refuse_restore(conn)
        if losses := _losses(conn, archive):
            confirm(losses)
    with upgrade.transaction(url) as (conn, _), progress("Restoring"):
        upgrade.lay_foundations(conn)
        logic.keep_on_coordinator(conn)
        before = dependants.survey(conn)
        _clear(conn, archive, before)
        _load(conn, archive)
        upgrade.refuse_newer(conn)
        _restore_rights(conn, archive)
        dependants.put_back(conn, before)
        upgrade.analyze(conn)


def _losses(conn: Connection, archive: Archive) -> list[str]:
    """What a restore would replace: the streams, and the analysts' tables that the backup also holds."""
    losses = []
    with suppress(errors.UndefinedTable):
        losses += [f"stream {name}" for (name,) in conn.execute("SELECT name FROM stream ORDER BY name")]
    tables = {".".join(found.groups()) for found in map(_TABLE.fullmatch, archive.entries()) if found}
    present = {name for (name,) in conn.execute("SELECT schemaname || '.' || tablename FROM pg_tables")}
    if "public.layer_styles" in tables & present and styles.only_ours(conn):
        tables.remove("public.layer_styles")
    return losses + [f"table {name}" for name in sorted(tables & present)]


def _is_container(what: str) -> bool:
    return bool(_CONTAINER.match(what)) and not _ADMINISTRATORS.match(what)


def _is_content(what: str) -> bool:
    return not _CONTAINER.match(what) and not _ADMINISTRATORS.match(what)


def _clear(conn: Connection, archive: Archive, before: dependants.Survey) -> None:
    """Drop all that is ours, and whatever else the backup has its own copy of."""
    [(drop_tables,)] = conn.execute(_DROP_TABLES)
    cleaning = _extra_lines(archive, _is_content, "--clean", "--if-exists", *_BARE)
    drops = [line for line in cleaning if re.match("DROP (?!INDEX)", line)]
    dependants.drop(conn, [*before.drops, drop_tables, *drops])


def _extra_lines(archive: Archive, wanted: Callable[[str], bool], *options: str) -> list[str]:
    """The statements that these options add to the bare definitions. Each has a line of its own."""
    bare = set(archive.script(wanted, "--schema-only", *_BARE).splitlines())
    lines = archive.script(wanted, "--schema-only", *options).splitlines()
    return [
        line
        for line in lines
        if line not in bare and line.startswith(("ALTER ", "DROP ", "GRANT ", "REVOKE "))
    ]


def _load(conn: Connection, archive: Archive) -> None:
    containers = archive.script(_is_container, *_BARE)
    conn.execute(containers.replace("\nCREATE SCHEMA ", "\nCREATE SCHEMA IF NOT EXISTS "))
    conn.execute(archive.script(_is_content, "--section=pre-data", *_BARE))
    with archive.stream(_is_content, "--section=data", *_BARE) as script:
        for line in script:
            statement = for_any_client(line.decode()).strip()
            if statement.startswith("COPY "):
                _copy(conn, statement, script)
            elif statement and not statement.startswith("--"):
                conn.execute(statement)
    conn.execute(archive.script(_is_content, "--section=post-data", *_BARE))
    conn.execute("RESET check_function_bodies; RESET row_security")
    configure(conn)


def _copy(conn: Connection, statement: str, script: IO[bytes]) -> None:
    with conn.cursor().copy(statement) as copy:
        rows = bytearray()
        for line in script:
            if line.rstrip(b"\r\n") == b"\\.":
                copy.write(rows)
                return
            rows += line
            if len(rows) > _CHUNK:
                copy.write(rows)
                rows = bytearray()
        raise EOFError


def _restore_rights(conn: Connection, archive: Archive) -> None:
    """Owners and privileges, for the roles that this server has. Its own stand in for Burstmap's."""
    statements = _extra_lines(archive, lambda what: not _ADMINISTRATORS.match(what))
    schema = "ALTER SCHEMA burstmap_data"
    old_owner = next(line.removeprefix(schema) for line in statements if line.startswith(f"{schema} OWNER"))
    conn.execute("SELECT open_access()")
    roles: dict[str, str] = dict(conn.execute(_ACCESS_ROLES).fetchall())
    for statement in statements:
        if not statement.endswith(old_owner):
            with suppress(errors.InsufficientPrivilege):
                dependants.grant(conn, [_ACCESS_ROLE.sub(lambda role: f" TO {roles[role[1]]};", statement)])
