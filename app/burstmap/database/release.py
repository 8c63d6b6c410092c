"""What this copy of Burstmap puts in a database, as fingerprints that are quick to take and compare."""

import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import psycopg

from burstmap.database.session import Connection
from burstmap.errors import BurstmapError

PACKAGE = Path(__file__).parents[1]


class Release(NamedTuple):
    revision: str
    logic: str
    gazetteer: str


def logic_files() -> list[Path]:
    return sorted((PACKAGE / "db").glob("*.sql"))


@cache
def shipped() -> Release:
    return Release(
        # Revisions are numbered, and their files are named after them: 0001_first_tables.py.
        revision=max((PACKAGE / "migrations/versions").glob("[0-9]*.py")).name.partition("_")[0],
        logic=_fingerprint(logic_files()),
        gazetteer=_fingerprint((PACKAGE / "gazetteer/data").glob("[!.]*.*")),
    )


def installed(conn: Connection) -> Release | None:
    try:
        with conn.transaction():
            row = conn.execute(
                "SELECT version_num, logic, gazetteer "
                "FROM burstmap_data.alembic_version, burstmap_data.installed_release"
            ).fetchone()
    except psycopg.errors.UndefinedTable:
        return None
    except psycopg.errors.InsufficientPrivilege:
        raise BurstmapError(
            f"Burstmap's commands need the database's owner, and {conn.info.user} is not it. "
            "Other logins can use schema burstmap from psql, QGIS and the like."
        ) from None
    return Release(*row) if row else None


def _fingerprint(files: Iterable[Path]) -> str:
    """Checksums will do, and take a fraction of a hash's time: every command and worker pays it."""
    return " ".join(f"{zlib.crc32(file.read_bytes()):08x}" for file in sorted(files))
