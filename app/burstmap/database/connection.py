"""The way in: a connection to a database that is ready to use."""

import os

import psycopg

from burstmap.database.release import Release, shipped
from burstmap.database.session import Connection, open_session
from burstmap.errors import BurstmapError

__all__ = ["Connection", "connect", "database_url", "installed", "own_server_url"]


def own_server_url() -> str | None:
    """The URL of the user's own server, if there is one."""
    return os.environ.get("BURSTMAP_DATABASE_URL", "").strip() or None


def database_url() -> str:
    """The URL of the user's own server, or else of the embedded one, which is started if need be."""
    if url := own_server_url():
        return url
    if os.name != "posix":
        raise BurstmapError("There is no embedded database for Windows. Set BURSTMAP_DATABASE_URL.")
    from burstmap.server.embedded import Server, home_folder

    return Server(home_folder()).start()


def connect() -> Connection:
    """An autocommit connection in UTC. Whatever the database lacks is set up or upgraded first."""
    url = database_url()
    conn = open_session(url)
    if installed(conn) == shipped():
        return conn
    conn.close()
    # SQLAlchemy and Alembic take a second to import, which only an upgrade should pay.
    from burstmap.database.upgrade import upgrade

    upgrade(url)
    return open_session(url)


def installed(conn: Connection) -> Release | None:
    try:
        with conn.transaction():
            row = conn.execute(
                "SELECT migrations, logic, gazetteer FROM burstmap_data.installed_release"
            ).fetchone()
    except psycopg.errors.UndefinedTable:
        return None
    return Release(*row) if row else None
