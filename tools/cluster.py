"""Starts a Citus coordinator with two workers on this machine, runs the tests that need them, and stops them.

    python -m tools.cluster [--programs FOLDER] [--citus FOLDER] [ARGUMENTS FOR PYTEST]

It installs nothing. The nodes trust every login, so they listen only on sockets in a private folder.
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
from psycopg.conninfo import make_conninfo

from burstmap.database.server import account
from burstmap.database.server.programs import program

TESTS = Path(__file__).parents[1] / "tests/admin/cluster"
PORTS = [5440, 5441, 5442]  # they only name the sockets
SHARDS = 4


def _settings(sockets: Path, port: int, citus: Path | None) -> str:
    settings = {
        "listen_addresses": "",
        "unix_socket_directories": sockets,
        "port": port,
        "shared_preload_libraries": "citus",
        "citus.local_hostname": sockets,
        "citus.node_conninfo": "sslmode=disable",
        "citus.shard_count": SHARDS,
        "max_prepared_transactions": 200,
        "max_locks_per_transaction": 512,
        "dynamic_shared_memory_type": "mmap",
        "fsync": "off",
        "jit": "off",
    }
    if citus:
        settings["dynamic_library_path"] = f"$libdir:{citus / 'lib'}"
        settings["extension_control_path"] = f"$system:{citus / 'share'}"
    return "".join(f"{name} = '{value}'\n" for name, value in settings.items())


@contextmanager
def _node(programs: Path, folder: Path, port: int, citus: Path | None) -> Iterator[None]:
    data = folder / str(port)

    def run(name: str, *arguments: str) -> None:
        done = subprocess.run([programs / name, *arguments], capture_output=True, text=True, **inside)
        if done.returncode:
            log = data / "log"
            sys.exit(
                f"{name} failed. Is Citus installed?\n{done.stderr}{log.read_text() if log.exists() else ''}"
            )

    data.mkdir()
    account.hand_over(data, needs_name=True)
    inside = account.inside(data)
    run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-sync")
    with (data / "postgresql.conf").open("a") as file:
        file.write(_settings(folder, port, citus))
    run("pg_ctl", "start", "--log=log")
    try:
        yield
    finally:
        run("pg_ctl", "stop", "--mode=immediate")


@contextmanager
def cluster(programs: Path, citus: Path | None) -> Iterator[str]:
    """A superuser's connection string for the coordinator."""
    with tempfile.TemporaryDirectory(prefix="burstmap-cluster-") as name, ExitStack() as nodes:
        account.hand_over(Path(name), needs_name=True)
        urls = [make_conninfo(host=name, port=port, user="postgres", dbname="postgres") for port in PORTS]
        for port, url in zip(PORTS, urls, strict=True):
            nodes.enter_context(_node(programs, Path(name), port, citus))
            with psycopg.connect(url, autocommit=True) as conn:
                conn.execute("CREATE EXTENSION citus")
        with psycopg.connect(urls[0], autocommit=True) as conn:
            conn.execute("SELECT citus_set_coordinator_host(%s, %s)", [name, PORTS[0]])
            for port in PORTS[1:]:
                conn.execute("SELECT citus_add_node(%s, %s)", [name, port])
        yield urls[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0], allow_abbrev=False)
    parser.add_argument(
        "--programs",
        type=Path,
        help="The bin folder of a PostgreSQL with PostGIS and pgvector. Default: ours.",
    )
    parser.add_argument(
        "--citus", type=Path, help="A folder with Citus's lib and share, if it lies apart (PostgreSQL 18)."
    )
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the nodes are stopped
    given, for_pytest = parser.parse_known_args()
    programs = given.programs or Path(program("postgres")).parent
    with cluster(programs.resolve(), given.citus and given.citus.resolve()) as url:
        command = [sys.executable, "-m", "pytest", str(TESTS), *for_pytest]
        sys.exit(subprocess.call(command, env=os.environ | {"BURSTMAP_TEST_CITUS_URL": url}))


if __name__ == "__main__":
    main()
