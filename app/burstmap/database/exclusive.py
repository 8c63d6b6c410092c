"""A transaction that may replace tables and views, and that keeps no reader waiting until it can."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psycopg
import sqlalchemy
from psycopg import errors

from burstmap.database.blockers import Blocker
from burstmap.database.release import require_owner
from burstmap.database.session import Connection, open_session
from burstmap.errors import BurstmapError
from burstmap.progress import log

# Any number will do, as long as every version of Burstmap uses the same.
UPGRADE_LOCK = int.from_bytes(b"burstmap")
LOCK_ERRORS = errors.LockNotAvailable, errors.DeadlockDetected
ATTEMPTS = 5
QUIET_SECONDS = 2.0
MOST_SECONDS = 20.0

_USERS = """
    SELECT DISTINCT virtualtransaction, pid, usename, application_name
    FROM pg_locks JOIN pg_class ON pg_class.oid = relation JOIN pg_stat_activity USING (pid)
    WHERE granted AND datname = current_database() AND pid <> pg_backend_pid() AND usename IS NOT NULL
        AND relnamespace::regnamespace::text IN ('burstmap', 'burstmap_data')
"""


def attempt(url: str, work: Callable[[Connection, sqlalchemy.Connection], None]) -> None:
    """Do the work in a `transaction`. If it meets a lock, it lets go of all its own and starts again."""
    for _ in range(ATTEMPTS):
        with suppress(*LOCK_ERRORS), transaction(url) as (conn, alchemy):
            work(conn, alchemy)
            return
    raise BurstmapError("Nothing was changed: other sessions keep the database busy. Stop them first.")


@contextmanager
def transaction(url: str) -> Iterator[tuple[Connection, sqlalchemy.Connection]]:
    """One transaction, as psycopg and as SQLAlchemy see it, that holds the right to change the schema."""
    with open_session(url) as conn:
        require_owner(conn)
        conn.execute("SET statement_timeout = 0")
        conn.autocommit = False
        # Whoever waits for the lock must then see what its holder committed.
        conn.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
        engine = sqlalchemy.create_engine(
            "postgresql+psycopg://", creator=lambda: conn, poolclass=sqlalchemy.StaticPool
        )
        try:
            with engine.begin() as alchemy:
                conn.execute("SELECT pg_advisory_xact_lock(%s)", [UPGRADE_LOCK])
                yield conn, alchemy
        except sqlalchemy.exc.DBAPIError as error:
            raise error.orig or error from None


def outwait_others(conn: Connection) -> None:
    """Let the transactions that use our tables end. To ask for their locks would queue every later reader."""
    started, told = time.monotonic(), False
    users = _users(conn)
    while users:
        waited, first = time.monotonic() - started, users[min(users)]
        if waited > MOST_SECONDS:
            raise BurstmapError(f"Nothing was changed, because of {first}. Then run the command again.")
        if waited > QUIET_SECONDS and not told:
            log.warning(f"Waiting for {first}.")
            told = True
        time.sleep(0.1)
        users = {key: user for key, user in _users(conn).items() if key in users}
    # For those that began meanwhile. Autovacuum gives way after one second.
    conn.execute("SET LOCAL lock_timeout = '2s'")


def _users(conn: Connection) -> dict[str, Blocker]:
    conn.execute("SELECT pg_stat_clear_snapshot()")
    return {key: Blocker(*user) for key, *user in conn.execute(_USERS)}
