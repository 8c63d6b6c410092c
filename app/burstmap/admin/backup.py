"""Backing a database up to one file."""

from pathlib import Path

from burstmap.admin.archive import dump, is_archive
from burstmap.database.connection import connect, database_url
from burstmap.database.release import installed, require_owner
from burstmap.database.session import open_session
from burstmap.errors import BurstmapError
from burstmap.files import replacing
from burstmap.progress import progress

# Options for pg_dump that leave out what other users keep in a shared database.
_OTHERS = """
    SELECT '--exclude-schema=' || oid::regnamespace::text FROM pg_namespace
    WHERE NOT pg_has_role(nspowner, 'USAGE') AND nspname !~ '^(pg_|public$|information_schema$)'
    UNION ALL
    SELECT format('--exclude-table=%s.%I', relnamespace::regnamespace, relname) FROM pg_class
    WHERE NOT pg_has_role(relowner, 'USAGE') AND relkind IN ('r', 'p', 'v', 'm', 'S', 'f')
        AND relnamespace::regnamespace::text IN ('public', 'burstmap')
"""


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
