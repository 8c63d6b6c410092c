"""The embedded server's configuration, written afresh at each start to fit the machine."""

import re
import socket
import sys
from dataclasses import dataclass
from typing import Self

from burstmap.errors import BurstmapError

OWNER = "burstmap"
DATABASE = "burstmap"
DEFAULT_PORT = 5432

# The socket lies in the data folder, which only its owner can enter. The database's owner has
# no other way in, and everybody else needs a password.
ACCESS_RULES = f"""\
local all {OWNER} trust
local {DATABASE} all scram-sha-256
host all {OWNER} all reject
host {DATABASE} all all scram-sha-256
"""

# The ways to store something that PostgreSQL leaves open to every login.
RESTRICTIONS = f"""\
REVOKE TEMPORARY ON DATABASE {DATABASE} FROM PUBLIC
REVOKE EXECUTE ON FUNCTION lo_creat, lo_create, lo_from_bytea FROM PUBLIC
"""


@dataclass(frozen=True)
class Address:
    """Where the server listens on TCP."""

    host: str
    port: int

    @classmethod
    def of(cls, host: str | None, port: int | None) -> Self:
        if host and not re.fullmatch(r"[\w.:-]+|\*", host, re.ASCII):
            raise BurstmapError("--host takes one address or name of this machine, or * for all.")
        return cls(host or "127.0.0.1", port or DEFAULT_PORT)

    def reachable_host(self) -> str:
        return socket.gethostname() if self.host in ("*", "0.0.0.0", "::") else self.host

    def __str__(self) -> str:
        return f"{self.host}, port {self.port}"


def configuration(memory: int, cores: int, address: Address | None) -> str:
    """The text of postgresql.conf, for a machine with that many megabytes and cores."""

    def share(divisor: int, least: int, most: int) -> str:
        return f"{min(max(memory // divisor, least), most)}MB"

    settings = {
        "listen_addresses": address.host if address else "",
        "port": address.port if address else DEFAULT_PORT,
        "unix_socket_directories": ".",
        "unix_socket_permissions": "0700",
        "timezone": "UTC",
        "log_timezone": "UTC",
        "default_text_search_config": "pg_catalog.english",
        # The app and its models need the rest of the memory.
        "shared_buffers": share(16, 128, 8192),
        "work_mem": share(96, 16, 512),
        "maintenance_work_mem": share(24, 64, 2048),
        "temp_buffers": share(96, 16, 512),
        "effective_cache_size": f"{memory // 2}MB",
        "max_locks_per_transaction": 512,
        # Containers allow very little POSIX shared memory.
        "dynamic_shared_memory_type": "sysv" if sys.platform == "linux" else "posix",
        # Bulk loads write little WAL and seldom wait for a checkpoint. Commits still reach the disk.
        "wal_level": "minimal",
        "max_wal_senders": 0,
        "wal_compression": "lz4",
        "wal_buffers": "32MB",
        "max_wal_size": "4GB",
        "checkpoint_timeout": "15min",
        "default_toast_compression": "lz4",
        "random_page_cost": 1.1,
        "jit": "off",
        # On two cores a query's helpers would only compete with the app.
        "max_parallel_workers_per_gather": min(cores // 2, 8) if cores > 2 else 0,
        "max_parallel_maintenance_workers": min(cores // 2, 8),
        "max_parallel_workers": cores,
        "max_worker_processes": cores + 8,
        # A killed command's query ends, and frees its locks, within a second.
        "client_connection_check_interval": "1s",
        # Neither posts nor passwords belong in the log.
        "log_min_error_statement": "panic",
        "log_error_verbosity": "terse",
        "log_checkpoints": "off",
    }
    lines = [f"{name} = '{value}'\n" for name, value in settings.items()]
    return "# Burstmap rewrites this file. Use ALTER SYSTEM to change a setting.\n" + "".join(lines)
