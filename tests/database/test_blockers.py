"""An open transaction that holds a command up is named, and an upgrade holds no reader up while it waits."""

import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from burstmap.database import blockers, exclusive
from burstmap.database.connection import connect, database_url
from burstmap.database.upgrade import upgrade
from burstmap.errors import BurstmapError
from burstmap.progress import log
from tests import invented


@pytest.fixture
def warned(monkeypatch):
    """Is set at the first warning."""
    monkeypatch.setattr(blockers, "LOOK_SECONDS", 0.02)
    monkeypatch.setattr(exclusive, "QUIET_SECONDS", 0)
    event, handler = threading.Event(), logging.Handler(logging.WARNING)
    handler.emit = lambda _: event.set()
    log.addHandler(handler)
    yield event
    log.removeHandler(handler)


def test_a_run_names_the_transaction_that_it_waits_for_and_then_goes_on(db, cli, tmp_path, warned):
    run = "run", invented.write(tmp_path / "a.jsonl", invented.posts(days=4)), "--method", "paper"
    cli(*run, "--history", 1)
    url = cli("db", "grant", "remy", "--reviewer").stdout.strip()
    with ThreadPoolExecutor() as pool, psycopg.connect(url, application_name="QGIS") as reviewer:
        assert reviewer.execute("UPDATE burstmap.reviews SET note = 'Checked'").rowcount
        pid = reviewer.info.backend_pid
        running = pool.submit(cli, *run, "--terms", 3)
        assert warned.wait(60)
    done = running.result()
    assert done.exit_code == 0
    assert done.stderr.count("Waiting for an open transaction of remy in QGIS") == 1
    assert f"pg_terminate_backend({pid})" in done.stderr


@pytest.mark.parametrize("holder", ["", "burstmap 1"], ids=["this command", "another command"])
def test_burstmaps_own_turns_pass_without_a_word(small_db, warned, monkeypatch, holder):
    with ThreadPoolExecutor() as pool, connect() as waiting, small_db.transaction():
        if holder:
            small_db.execute("SELECT set_config('application_name', %s, true)", [holder])
        small_db.execute("SELECT pg_advisory_xact_lock(1)")
        pool.submit(waiting.execute, "SELECT pg_advisory_xact_lock(1)")
        try:
            assert not warned.wait(0.7)
            monkeypatch.setattr(blockers, "PATIENCE_SECONDS", 0.1)
            assert warned.wait(30 if holder else 0.5) == bool(holder)
        finally:
            waiting.cancel_safe()


def test_readers_go_on_while_an_upgrade_waits_for_one_of_them(small_db, without_places, warned, caplog):
    url = database_url()
    with ThreadPoolExecutor() as pool, psycopg.connect(url, application_name="psql") as slow:
        slow.execute("TABLE burstmap.events")
        upgrading = pool.submit(upgrade, url, force=True)
        assert warned.wait(60)
        small_db.execute("SET lock_timeout = '1ms'")
        for _ in range(5):
            small_db.execute("TABLE burstmap.events; TABLE burstmap.posts")
            time.sleep(0.05)
        assert not upgrading.done()
    upgrading.result()
    assert "open transaction of burstmap in psql" in caplog.text


def test_an_upgrade_gives_up_and_names_the_blocker(small_db, monkeypatch):
    monkeypatch.setattr(exclusive, "MOST_SECONDS", 0.2)
    with psycopg.connect(database_url(), application_name="DBeaver") as slow:
        slow.execute("TABLE burstmap.events")
        with pytest.raises(BurstmapError, match=rf"Nothing.* in DBeaver.*\({slow.info.backend_pid}\)"):
            upgrade(database_url(), force=True)


def test_an_upgrade_that_meets_a_later_reader_starts_again(small_db, without_places, monkeypatch, caplog):
    outwait = exclusive.outwait_others
    with psycopg.connect(database_url()) as late:
        steps = [lambda: late.execute("TABLE burstmap.events"), late.commit]

        def outwait_and_step(conn):
            if len(steps) == 1:
                steps.pop()()
            outwait(conn)
            if steps:
                steps.pop(0)()

        monkeypatch.setattr(exclusive, "outwait_others", outwait_and_step)
        caplog.set_level("INFO", "burstmap")
        upgrade(database_url(), force=True)
    assert caplog.text.count("Upgrading") == 2
