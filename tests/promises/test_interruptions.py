"""Whatever stops a command, readers see whole windows, and the next run gives the result of a clean one."""

import os
import random
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from burstmap.database.connection import connect
from burstmap.database.server.embedded import Server
from tests import invented
from tests.reading import column, results

# The tables that a run writes to, in order: the first three in a load, the others in detection.
TABLES = ["mention", "post", "time_window", "place_count", "event", "event_post", "event_place"]


def seeded(seed, tables):
    dice = random.Random(seed)
    return [(table, dice.randint(2, 5)) for table in tables]


@pytest.fixture(scope="module")
def home():
    """For a server that may be killed, on a small disk of its own where one can be mounted."""
    with tempfile.TemporaryDirectory(prefix="burstmap-test-") as folder:
        with suppress(FileNotFoundError):
            subprocess.run(["mount", "-t", "tmpfs", "-o", "size=600m", "tmpfs", folder], capture_output=True)
        try:
            yield Path(folder)
        finally:
            Server(Path(folder)).stop()
            if os.path.ismount(folder):
                subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture(autouse=True)
def server(home, monkeypatch):
    monkeypatch.setenv("BURSTMAP_HOME", str(home))
    monkeypatch.delenv("BURSTMAP_DATABASE_URL", raising=False)
    return Server(home)


@pytest.fixture
def stream(request):
    return request.node.name


@pytest.fixture
def command(clean, stream):
    return lambda method="paper": ["run", *clean.days, "--stream", stream, "--method", method, "--history", 2]


@pytest.fixture
def recovers(cli, clean, command, stream):
    def check(method="paper"):
        assert_whole_windows(stream, clean.results[method])
        assert cli(*command(method)).exit_code == 0
        with connect() as conn:
            assert results(conn, stream) == clean.results[method]
        assert cli("db", "check").exit_code == 0

    return check


def assert_whole_windows(stream, whole):
    """Each window that has any event has them all, with all their evidence."""
    with connect() as conn:
        seen = results(conn, stream)

    def of(found, window):
        ranks = [event[2] for event in found["events"] if event[1] == window]
        return ranks, [row for row in found["evidence"] if row[1] == window]

    for window in {event[1] for event in seen["events"]}:
        assert of(seen, window) == of(whole, window)


def kill_server(server, until):
    with connect() as conn:
        backends = column(conn, "SELECT pid FROM pg_stat_activity")
    postmaster = int((server.data / "postmaster.pid").read_text().split()[0])
    for pid in postmaster, *backends:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    until(lambda: not server.is_running())


@pytest.mark.parametrize(
    ("method", "table", "nth"),
    [*(("paper", *point) for point in seeded(1, TABLES)), ("stories", "event_embedding", 6)],
)
def test_sigkill_of_the_app(start, pause, command, recovers, method, table, nth):
    with pause(table, nth) as held:
        process = start(*command(method))
        held()
        process.kill()
        process.wait()
    recovers(method)


@pytest.mark.parametrize(("table", "nth"), seeded(2, ["post", "place_count", "event_post"]))
def test_sigkill_of_the_server(server, start, pause, until, command, recovers, table, nth):
    with pause(table, nth) as held:
        process = start(*command())
        held()
        kill_server(server, until)
        message = process.communicate()[1]
    assert process.returncode == 1
    assert message.splitlines()[-1].startswith("Error: The connection to the database was lost")
    assert "Traceback" not in message
    recovers()


@pytest.mark.parametrize(("table", "nth"), seeded(3, ["mention", "event"]))
def test_ctrl_c(start, pause, command, recovers, table, nth):
    with pause(table, nth) as held:
        process = start(*command())
        held()
        os.killpg(process.pid, signal.SIGINT)
        message = process.communicate()[1]
    assert process.returncode == 130
    assert [line for line in message.splitlines() if " loaded" not in line] == [
        "Interrupted. Finished work is kept."
    ]
    recovers()


def has_processes(group):
    states = subprocess.run(["ps", "-eo", "pgid=,stat="], capture_output=True, text=True, check=True).stdout
    return any(int(pgid) == group and state[0] != "Z" for pgid, state in map(str.split, states.splitlines()))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "sigkill"])
def test_a_stopped_command_takes_its_processes_with_it(start, pause, until, stream, tmp_path, stop):
    file = invented.write(tmp_path / "long.jsonl", [invented.post(n, n, "Rain in Kenya") for n in range(100)])
    with pause("place_count", 5) as held:
        process = start("load", file, "--stream", stream, "--jobs", 2)
        held()
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        message = process.communicate()[1]
        until(lambda: not has_processes(process.pid))
    if stop == signal.SIGINT:
        assert (process.returncode, message.splitlines()[1:]) == (
            130,
            ["Interrupted. Finished work is kept."],
        )


@pytest.mark.skipif(sys.platform != "linux", reason="needs a tmpfs")
@pytest.mark.parametrize(("table", "nth"), [("mention", 2), ("place_count", 2)])
def test_a_full_disk(home, start, pause, command, recovers, table, nth):
    if not os.path.ismount(home):
        pytest.skip("needs the right to mount a small disk")
    with connect() as conn:
        conn.execute("VACUUM FULL post, mention, time_window, place_count, event, event_post, event_place")
    ballast = home / "ballast"
    try:
        with pause(table, nth) as held:
            process = start(*command())
            held()
            with pytest.raises(OSError, match="No space"), ballast.open("wb", buffering=0) as file:  # noqa: PT012
                while True:
                    file.write(bytes(2**20))
        message = process.communicate()[1]
    finally:
        ballast.unlink()
    assert process.returncode == 1
    assert message.splitlines()[-1].startswith("Error: The database's disk is full.")
    recovers()


def test_a_window_that_is_being_detected_again_shows_its_former_events(
    cli, start, pause, command, stream, clean
):
    cli(*command())
    late = invented.post("late", 6.5, "Passenger train derails outside Osaka station")
    cli("load", "-", "--stream", stream, input=invented.lines([late]))
    with pause("event_post", 1) as held:
        process = start("detect", "--stream", stream, "--method", "paper")
        held()
        with connect() as conn:
            seen = results(conn, stream)
        assert [seen["events"], seen["evidence"]] == [
            clean.results["paper"][k] for k in ("events", "evidence")
        ]
    assert process.wait() == 0
    with connect() as conn:
        assert "late" in [row[-1] for row in results(conn, stream)["evidence"]]


def test_a_worker_outlives_its_server(server, cli, start, until, stream, clean):
    def settled(days):
        with connect() as conn:
            query = "SELECT pending FROM burstmap.windows WHERE stream = %s"
            return column(conn, query, stream) == [False] * days

    cli("run", clean.days[0], "--stream", stream, "--method", "paper", "--history", 2)
    worker = start("worker", "--stream", stream)
    cli("load", clean.days[1], "--stream", stream)
    until(lambda: settled(2))
    kill_server(server, until)
    cli("load", *clean.days, "--stream", stream)
    until(lambda: settled(len(clean.days)))
    with connect() as conn:
        assert results(conn, stream) == clean.results["paper"]
    assert worker.poll() is None
