"""A stream with its clean result, and the means to stop a real command in the middle of a transaction."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple

import pytest

from burstmap.database.connection import connect
from tests import invented
from tests.reading import column, results

HISTORY = 2

# The nth write to a table waits for a lock that the test holds. A sequence counts across transactions.
PAUSE = """
    CREATE SEQUENCE public.writes;
    CREATE FUNCTION public.pause() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        IF nextval('public.writes') = {nth} THEN
            PERFORM pg_advisory_xact_lock(42);
        END IF;
        RETURN NULL;
    END $$;
    CREATE TRIGGER pause AFTER INSERT ON {table} EXECUTE FUNCTION public.pause();
    SELECT pg_advisory_lock(42);
"""


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


class Clean(NamedTuple):
    records: list
    days: list  # a file for each day
    results: dict  # of an undisturbed run, by the methods that ran


@pytest.fixture(scope="session")
def clean(new_database, cli, tmp_path_factory):
    folder, records = tmp_path_factory.mktemp("clean"), invented.posts()
    file, outcomes = invented.write(folder / "all.jsonl", records), {}
    with new_database() as conn:
        for name, methods in {
            "paper": ["paper"],
            "stories": ["stories"],
            "both": ["paper", "stories"],
        }.items():
            for method in methods:
                assert (
                    cli("run", file, "--stream", name, "--method", method, "--history", HISTORY).exit_code
                    == 0
                )
            outcomes[name] = results(conn, name)
            assert {event[0] for event in outcomes[name]["events"]} == set(methods)
    return Clean(records, invented.write_by_day(folder / "days", records), outcomes)


@pytest.fixture
def start():
    """Starts a command as a terminal would, in a process group of its own."""
    started = []

    def start(*args):
        command = [sys.executable, "-m", "burstmap", *map(str, args)]
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        # Tests that run in a shell's background would hand down an ignored SIGINT.
        listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        started.append(
            subprocess.Popen(command, text=True, start_new_session=True, preexec_fn=listen, **pipes)
        )
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        process.stderr.close()


@pytest.fixture
def pause():
    """Gives a function that waits until a command is held at that write. It goes on when the block ends."""

    @contextmanager
    def pause(table, nth):
        waiting = "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND objid = 42 AND NOT granted"
        with connect() as conn:
            conn.execute(PAUSE.format(table=table, nth=nth))
            yield lambda: wait_until(lambda: column(conn, waiting))
        with connect() as conn:
            conn.execute("DROP FUNCTION public.pause CASCADE; DROP SEQUENCE public.writes")

    return pause


@pytest.fixture
def until():
    return wait_until
