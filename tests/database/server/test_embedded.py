"""The embedded server's life: made, started, killed and found again."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing

import psycopg
import pytest

from burstmap.database.server.configuration import Address
from burstmap.database.server.embedded import Server
from burstmap.errors import BurstmapError

START = "from burstmap.database.connection import database_url; print(database_url())"


def start_elsewhere(home):
    environment = os.environ | {"BURSTMAP_HOME": str(home), "BURSTMAP_DATABASE_URL": ""}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    return subprocess.Popen([sys.executable, "-c", START], env=environment, umask=0o077, **pipes)


def value(url, query):
    with psycopg.connect(url) as conn:
        return conn.execute(query).fetchone()[0]


def postmaster(server):
    return int((server.data / "postmaster.pid").read_text().split()[0])


@pytest.fixture(scope="module")
def hard_start(tmp_path_factory):
    """A home with an awkward name in a private folder. One command died making it; then three raced."""
    home = tmp_path_factory.mktemp("private") / ("a home, with spaces & 'Ümlauts' " * 4)
    with start_elsewhere(home) as killed:
        while killed.poll() is None and not list(home.glob(".postgres-draft-*/PG_VERSION")):
            time.sleep(0.01)
        killed.kill()
    racers = [start_elsewhere(home) for _ in range(3)]
    server = Server(home)
    yield server, [racer.communicate()[0].strip() for racer in racers]
    server.stop()


@pytest.fixture
def server(hard_start):
    return hard_start[0]


def test_commands_started_at_once_share_one_server(hard_start):
    server, urls = hard_start
    assert urls == [server.start()] * 3
    assert value(urls[0], "SELECT upper('é')") == "É"


def test_the_folders_stay_private(server):
    server.start()
    assert [path.stat().st_mode & 0o077 for path in (server.home.parent, server.data, server.log)] == [0] * 3


def test_there_is_no_tcp_port_and_commits_are_durable(server):
    url = server.start()
    assert value(url, "SHOW listen_addresses") == ""
    for setting in "fsync", "synchronous_commit", "full_page_writes":
        assert value(url, f"SHOW {setting}") == "on"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
def test_another_user_is_kept_out_even_of_an_open_home(server, default_home):
    server.stop()
    home = default_home.with_name(default_home.name + "-open")
    home.mkdir()
    home.chmod(0o755)
    shutil.copytree(server.data, home / "postgres")
    copy = Server(home)
    try:
        assert value(copy.start(), "SELECT 1") == 1

        def can_see(path):
            return subprocess.run(["test", "-e", path], user=pwd.getpwnam("nobody").pw_uid).returncode == 0

        assert can_see(copy.data)
        assert not can_see(copy.data / ".s.PGSQL.5432")
        assert not can_see(f"/proc/{postmaster(copy)}/cwd/.s.PGSQL.5432")
    finally:
        copy.stop()
        shutil.rmtree(home)


def test_a_killed_server_comes_back_with_what_was_committed(server):
    with closing(psycopg.connect(server.start(), autocommit=True)) as conn:
        conn.execute("CREATE TABLE kept AS SELECT 1 AS n")
        conn.execute("BEGIN; INSERT INTO kept VALUES (2)")
        os.kill(postmaster(server), signal.SIGKILL)
        assert value(server.start(), "SELECT array_agg(n) FROM kept") == [1]


def test_a_stale_process_id_that_is_now_anothers_is_ignored(server):
    server.stop()
    with subprocess.Popen(["sleep", "60"]) as bystander:
        (server.data / "postmaster.pid").write_text(f"{bystander.pid}\n")
        assert server.stop() is False
        assert value(server.start(), "SELECT 1") == 1
        assert bystander.poll() is None
        bystander.kill()


def test_tcp_needs_a_password_and_never_admits_the_owner(server):
    url = server.start()
    with psycopg.connect(url) as conn:
        conn.execute("CREATE ROLE ann LOGIN PASSWORD 'right'; ALTER ROLE burstmap PASSWORD 'right'")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(BurstmapError, match="already in use"):
            server.listen(Address.of(None, port))
        assert server.address() is None

    server.listen(Address.of(None, port))
    server.stop()
    assert server.start() == url
    assert value(url, "SHOW listen_addresses") == "127.0.0.1"
    assert value(f"postgresql://ann:right@127.0.0.1:{port}/burstmap", "SELECT current_user") == "ann"
    for login in "ann", "ann:wrong", "burstmap", "burstmap:right":
        with pytest.raises(psycopg.OperationalError, match=r"password|rejects"):
            psycopg.connect(f"postgresql://{login}@127.0.0.1:{port}/burstmap")

    server.listen(None)
    assert value(url, "SHOW listen_addresses") == ""


def test_other_logins_can_store_nothing(server):
    with psycopg.connect(server.start(), autocommit=True) as conn:
        conn.execute("CREATE ROLE guest; SET ROLE guest")
        for attempt in (
            "CREATE TABLE t ()",
            "CREATE TEMP TABLE t ()",
            "CREATE SCHEMA s",
            "SELECT lo_create(0)",
        ):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                conn.execute(attempt)


def test_data_of_another_major_version_is_refused(tmp_path):
    (tmp_path / "postgres").mkdir()
    (tmp_path / "postgres/PG_VERSION").write_text("12\n")
    with pytest.raises(BurstmapError, match="made by PostgreSQL 12"):
        Server(tmp_path).start()


def test_a_home_that_is_a_file_gets_a_message(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(BurstmapError, match="Cannot run the database in"):
        Server(tmp_path / "file").start()


@pytest.mark.parametrize("args", [["--port", "5433"], ["--listen", "--host", "a'\nfsync = off"]])
def test_bad_listening_options_are_refused(cli, args):
    result = cli("db", "start", *args)
    assert result.exit_code == 1
    assert "--host" in result.stderr
