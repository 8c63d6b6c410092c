"""The way in: a connection to a database that is ready to use."""

import os
from contextlib import ExitStack
from typing import TYPE_CHECKING

from burstmap.database.release import installed, other_owner, require_owner, shipped
from burstmap.database.session import Connection, as_url, open_session, without_secrets
from burstmap.errors import BurstmapError

if TYPE_CHECKING:
    from burstmap.database.server.embedded import Server

__all__ = ["Connection", "connect", "database_url"]


def own_server_url() -> str | None:
    """The URL of the user's own server, if there is one."""
    return os.environ.get("BURSTMAP_DATABASE_URL", "").strip() or None


def database_url() -> str:
    """The URL of the user's own server, or else of the embedded one, which is started if need be."""
    return own_server_url() or embedded_server().start()


def embedded_server() -> "Server":
    if os.name != "posix":
        raise BurstmapError("There is no embedded database for Windows. Set BURSTMAP_DATABASE_URL.")
    from burstmap.database.server.embedded import Server, home_folder

    return Server(home_folder())


def connect(url: str | None = None, *, any_login: bool = False) -> Connection:
    """An autocommit connection in UTC. For the owner, whatever the database lacks is set up or upgraded.

    Readers and reviewers are let in with `any_login`, by callers that keep to schema burstmap.
    """
    url = url or database_url()
    with ExitStack() as unwanted:
        conn = unwanted.enter_context(open_session(url))
        if not any_login:
            require_owner(conn)
        if installed(conn) == shipped():
            unwanted.pop_all()
            return conn
        if owner := other_owner(conn):
            raise BurstmapError(
                f"The database is of another Burstmap release. Install the one that its owner, {owner}, "
                "uses, or have them run `burstmap db upgrade` with this one."
            )
    # SQLAlchemy and Alembic take a second to import, which only an upgrade should pay.
    from burstmap.database.upgrade import upgrade

    upgrade(url)
    return open_session(url)


def shareable_url() -> str:
    """The URL without any password. It needs no upgrade, so that psql can mend whatever blocks one."""
    if url := own_server_url():
        return as_url(without_secrets(url))
    url = database_url()
    with open_session(url) as conn:
        if installed(conn) is None:
            connect().close()
    return url


def login_url(name: str, password: str | None) -> str:
    """The URL at which another login reaches this database."""
    parts = without_secrets(database_url()) | {"user": name}
    if not own_server_url() and (address := embedded_server().address()):
        parts |= {"host": address.reachable_host(), "port": str(address.port)}
    return as_url(parts | {"password": password} if password else parts)
