"""Archives in pg_dump's custom format: writing one, and reading it back as SQL.

pg_restore decodes the archive, but we run its script. pg_restore or psql would use a transaction of its own,
apart from the drops before and the upgrade after, and pgdumplib first unpacks every table to disk.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from psycopg.conninfo import make_conninfo

from burstmap.admin import relocation
from burstmap.database.session import Connection, parameters
from burstmap.errors import BurstmapError

# Lines for psql alone, and a setting that PostgreSQL 16 lacks.
_PREAMBLE = re.compile(r"^(\\(un)?restrict \w+|SET transaction_timeout = 0;)$", re.MULTILINE)
_CHUNK = 2**17


def is_archive(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(5) == b"PGDMP"


def dump(url: str, server_major: int, target: Path, options: list[str]) -> None:
    parts = parameters(url)
    # Other users can read a command line, but not an environment.
    secret = {"PGPASSWORD": parts.pop("password")} if "password" in parts else {}
    command = [_program("pg_dump", server_major), "--format=custom", "--compress=1", "--encoding=UTF8"]
    command += ["--no-password", f"--dbname={make_conninfo('', **parts)}", f"--file={target}", *options]
    done = subprocess.run(command, env=os.environ | secret, capture_output=True, text=True)
    if done.returncode:
        raise BurstmapError(f"The backup failed: {_cause(done.stderr)}.")


class Archive:
    def __init__(self, path: Path, server_major: int) -> None:
        self.path = path
        self._pg_restore = _program("pg_restore", server_major)
        with self._output(["--list"]) as listing:
            lines = listing.read().decode().splitlines()
        # An entry is three numbers, then what it is: "TABLE DATA burstmap_data post owner".
        self._entries = {line: line.split(" ", 3)[3] for line in lines if line[:1].isdigit()}
        self._translate: Callable[[str], str] = str

    def adapt(self, conn: Connection) -> None:
        """Write scripts for this database from now on."""
        creations = self.script(lambda what: what.startswith("EXTENSION "))
        self._translate = relocation.translator(conn, creations, self.entries())

    def entries(self) -> list[str]:
        return list(self._entries.values())

    def script(self, wanted: Callable[[str], object], *options: str) -> str:
        """The SQL of some entries, other than those that hold rows."""
        with self._stream(wanted, *options) as output:
            return self._translate(_PREAMBLE.sub("", output.read().decode()))

    def copy_rows(self, conn: Connection, wanted: Callable[[str], object]) -> None:
        with self._stream(wanted, "--section=data", "--no-owner", "--no-privileges") as script:
            for line in script:
                statement = _PREAMBLE.sub("", line.decode()).strip()
                if statement.startswith("COPY "):
                    _copy(conn, statement, script)
                elif statement and not statement.startswith("--"):
                    conn.execute(statement)

    @contextmanager
    def _stream(self, wanted: Callable[[str], object], *options: str) -> Iterator[IO[bytes]]:
        with tempfile.TemporaryDirectory() as folder:
            chosen = Path(folder, "entries")
            chosen.write_bytes(
                "\n".join(line for line, what in self._entries.items() if wanted(what)).encode()
            )
            with self._output([f"--use-list={chosen}", "--file=-", "--no-tablespaces", *options]) as output:
                yield output

    @contextmanager
    def _output(self, options: list[str]) -> Iterator[IO[bytes]]:
        command = [self._pg_restore, *options, "--", str(self.path)]
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as process:
                assert process.stdout
                try:
                    yield process.stdout
                except EOFError:
                    # Output ends early when pg_restore fails, and its own message says more.
                    if not process.wait():
                        raise
            if process.returncode:
                log.seek(0)
                raise BurstmapError(f"{self.path} is damaged ({_cause(log.read())}). Nothing was changed.")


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


def _program(name: str, server_major: int) -> str:
    """The embedded server's copy, which works with any server up to its own version, or else the user's."""
    if os.name == "posix":
        from burstmap.database.server.programs import MAJOR, program

        if server_major <= MAJOR:
            return program(name)
    if found := shutil.which(name):
        return found
    raise BurstmapError(f"Put {name} of PostgreSQL {server_major} or later on the PATH.")


def _cause(log: str) -> str:
    return log.strip().partition("\n")[0].rpartition("error: ")[2] or "the program was interrupted"
