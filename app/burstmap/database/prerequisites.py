"""What Burstmap needs of a server, and what to run where something is missing."""

import psycopg
from psycopg import sql

from burstmap.database.session import Connection, configure
from burstmap.errors import BurstmapError

OLDEST_SERVER = 16
EXTENSIONS = {"postgis": "PostGIS", "vector": "pgvector"}


def prepare(conn: Connection) -> None:
    """Check the server and the user's privileges, and create the extensions."""
    _check_database(conn)
    present = {name for (name,) in conn.execute("SELECT extname FROM pg_extension")}
    available = {name for (name,) in conn.execute("SELECT name FROM pg_available_extensions")}
    missing = [name for name in EXTENSIONS if name not in present]
    statements = " ".join(f"CREATE EXTENSION {name};" for name in missing)
    remedy = f"run this as a superuser in database {conn.info.dbname}: {statements}"
    if absent := [EXTENSIONS[name] for name in missing if name not in available]:
        raise BurstmapError(f"The server lacks {' and '.join(absent)}. Install its package, then {remedy}")
    for name in missing:
        try:
            conn.execute(sql.SQL("CREATE EXTENSION {} SCHEMA public").format(sql.Identifier(name)))
        except psycopg.errors.InsufficientPrivilege:
            raise BurstmapError(
                f"The database lacks extensions that Burstmap needs. First {remedy}"
            ) from None
    configure(conn)


def _check_database(conn: Connection) -> None:
    major = conn.info.server_version // 10000
    if major < OLDEST_SERVER:
        raise BurstmapError(f"Burstmap needs PostgreSQL {OLDEST_SERVER} or later; the server runs {major}.")
    [(database, user, encoding, may_create)] = conn.execute(
        """
        SELECT
            quote_ident(current_database()), quote_ident(current_user), current_setting('server_encoding'),
            has_database_privilege(current_database(), 'CREATE')
        """
    )
    if encoding != "UTF8":
        raise BurstmapError(
            f"Database {database} is in {encoding}, which cannot hold all posts. Make one with: "
            f"CREATE DATABASE burstmap OWNER {user} ENCODING 'UTF8' TEMPLATE template0;"
        )
    if not may_create:
        raise BurstmapError(
            f"{user} may not create schemas in database {database}. Have its owner run: "
            f"GRANT CREATE ON DATABASE {database} TO {user};"
        )
