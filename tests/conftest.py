"""One embedded server for the whole run, and a fresh database on it for each test that asks."""

import io
import itertools
import os
import re
import sys
import tempfile
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import hypothesis
import psycopg
import pytest

from burstmap.api import demo
from burstmap.database import places
from burstmap.database.connection import connect
from burstmap.database.server.embedded import Server

hypothesis.settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("repeatable")

# These say where test data, programs and downloads are. Any other could lead a test to the user's own data.
HARMLESS_SETTING = re.compile(r"BURSTMAP_(DATA|CACHE|QGIS_PYTHON|TEST_\w+)")
for name in list(os.environ):
    if name.startswith(("BURSTMAP_", "PG")) and not HARMLESS_SETTING.fullmatch(name):
        del os.environ[name]


@pytest.fixture(scope="session", autouse=True)
def default_home():
    """Where a command lands if its test names no database."""
    with tempfile.TemporaryDirectory(prefix="burstmap-test-") as home, pytest.MonkeyPatch.context() as patch:
        patch.setenv("BURSTMAP_HOME", home)
        yield Path(home)
        Server(Path(home)).stop()


class Databases:
    """Makes databases on the test server."""

    def __init__(self, url):
        self.admin_url = url
        self._numbers = itertools.count()
        self._has_template = False

    def url(self, name):
        return self.admin_url.replace("/burstmap?", f"/{name}?")

    def execute(self, statement):
        with psycopg.connect(self.admin_url, autocommit=True) as admin:
            admin.execute(statement)

    @contextmanager
    def empty(self, options=""):
        """The URL of a database without Burstmap's schema."""
        name = f"test_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        try:
            yield self.url(name)
        finally:
            self.execute(f"DROP DATABASE {name} WITH (FORCE)")

    @contextmanager
    def ready(self):
        """A connection to a database that is set up. BURSTMAP_DATABASE_URL names it meanwhile."""
        if not self._has_template:
            self.execute("DROP DATABASE IF EXISTS ready")
            self.execute("CREATE DATABASE ready")
            with self._connected(self.url("ready")) as conn:
                conn.execute("VACUUM FREEZE")
            self._has_template = True
        with self.empty("TEMPLATE ready STRATEGY FILE_COPY") as url, self._connected(url) as conn:
            # Roles are named after the database, so a clone needs its own.
            conn.execute("SELECT open_access()")
            yield conn

    @contextmanager
    def _connected(self, url):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("BURSTMAP_DATABASE_URL", url)
            with connect() as conn:
                yield conn


@pytest.fixture(scope="session")
def databases():
    with tempfile.TemporaryDirectory(prefix="burstmap-test-") as home:
        server = Server(Path(home))
        try:
            made = Databases(server.start())
            # These databases need not survive a power cut.
            made.execute("ALTER SYSTEM SET fsync = off")
            # Tests make roles of their own, and log in as them through the private socket.
            (server.data / "pg_hba.conf").write_text("local all all trust\n")
            made.execute("SELECT pg_reload_conf()")
            yield made
        finally:
            server.stop()


@pytest.fixture(scope="session")
def new_database(databases):
    """For fixtures of a wider scope: `with new_database() as conn: ...; yield conn`."""
    return databases.ready


@pytest.fixture
def db(new_database):
    with new_database() as conn:
        yield conn


@pytest.fixture
def without_places(monkeypatch):
    """Loading the gazetteer is most of a set-up's time, and beside the point here."""
    monkeypatch.setattr(places, "install", lambda conn: None)


@pytest.fixture(scope="session")
def small_template(databases):
    databases.execute("CREATE DATABASE small")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(places, "install", lambda conn: None)
        patch.setenv("BURSTMAP_DATABASE_URL", databases.url("small"))
        connect().close()
    return "small"


@pytest.fixture
def small_db(databases, small_template, monkeypatch):
    """Like `db`, without the gazetteer."""
    with databases.empty(f"TEMPLATE {small_template}") as url:
        monkeypatch.setenv("BURSTMAP_DATABASE_URL", url)
        with connect() as conn:
            yield conn


@pytest.fixture
def hosted(databases, without_places, monkeypatch):
    """An empty database as an administrator hands it out: its owner is no superuser and makes no roles.

    Gives the administrator's URL of it. BURSTMAP_DATABASE_URL is the owner's.
    """
    with databases.empty() as url:
        name = url.partition("?")[0].rpartition("/")[2]
        databases.execute(f"CREATE ROLE owner_{name} LOGIN; ALTER DATABASE {name} OWNER TO owner_{name}")
        monkeypatch.setenv("BURSTMAP_DATABASE_URL", url.replace("//burstmap@", f"//owner_{name}@"))
        yield url


class Result(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str


def text_stream(content=b""):
    return io.TextIOWrapper(io.BufferedRandom(io.BytesIO(content)), encoding="utf-8", newline="")


def written(stream):
    stream.flush()
    return stream.buffer.raw.getvalue().decode()


@pytest.fixture(scope="session")
def cli():
    """Run a command in this process. An error that a user would see as a traceback fails the test."""
    from burstmap.cli.main import main

    def run(*args, input=""):
        stdout, stderr, exit_code = text_stream(), text_stream(), 0
        with pytest.MonkeyPatch.context() as patch, redirect_stdout(stdout), redirect_stderr(stderr):
            patch.setattr(sys, "argv", ["burstmap", *map(str, args)])
            patch.setattr(sys, "stdin", text_stream(input.encode() if isinstance(input, str) else input))
            try:
                main()
            except SystemExit as end:
                exit_code = end.code or 0
        return Result(exit_code, written(stdout), written(stderr))

    return run


@pytest.fixture(scope="session")
def demo_database(new_database, cli):
    """The demo stream, detected by both methods, and the URL of its database."""
    with new_database() as conn:
        for method in ("paper", "stories"):
            assert cli("run", demo.POSTS, "--stream", demo.STREAM, "--method", method).exit_code == 0
        url = os.environ.pop("BURSTMAP_DATABASE_URL")
        yield conn, url
        os.environ["BURSTMAP_DATABASE_URL"] = url


@pytest.fixture
def demo_db(demo_database, monkeypatch):
    """A connection to the demo's database, which tests share and so must not change."""
    conn, url = demo_database
    monkeypatch.setenv("BURSTMAP_DATABASE_URL", url)
    return conn
