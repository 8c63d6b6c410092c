"""Several commands at once give the result of one."""

from tests.invented import post, write
from tests.reading import column, results


def waiting(db):
    return column(db, "SELECT count(*) FROM pg_locks WHERE NOT granted")[0]


def pending(db, stream="default"):
    return column(db, "SELECT count(*) FROM burstmap.windows WHERE stream = %s AND pending", stream)[0]


def test_two_loaders_of_the_same_posts(db, cli, clean, start, pause, until):
    with pause("post", 1) as held:
        loaders = [start("load", *days, "--history", 2) for days in (clean.days, clean.days[::-1])]
        held()
        until(lambda: waiting(db) == 2)
    summaries = [loader.communicate()[1] for loader in loaders]
    assert sum(int(summary.split()[2]) for summary in summaries) == len(clean.records)
    cli("detect", "--method", "paper")
    assert results(db) == clean.results["paper"]


def test_two_detectors_share_the_windows(db, cli, clean, start, pause, until):
    cli("run", clean.days[0], "--history", 2)
    cli("load", *clean.days)
    left = "SELECT count(*) FROM task WHERE step = 'stories'"
    with pause("event", 3) as held:
        detectors = [start("detect") for _ in range(2)]
        held()
        until(lambda: column(db, left) == [1])
    assert [detector.wait() for detector in detectors] == [0, 0]
    assert results(db) == clean.results["stories"]


def test_a_killed_workers_window_is_taken_up_by_another(db, cli, clean, start, pause, until):
    cli("run", clean.days[0], "--method", "paper", "--history", 2)
    cli("load", *clean.days)
    with pause("event_post", 4) as held:
        doomed = start("worker")
        held()
        survivor = start("worker", "--once")
        until(lambda: pending(db) == 1)
        doomed.kill()
        assert survivor.wait() == 0
    assert results(db) == clean.results["paper"]


def test_a_worker_detects_a_new_stream_by_the_default_method(db, cli, clean):
    cli("load", *clean.days, "--history", 2)
    assert cli("worker", "--once").exit_code == 0
    assert results(db) == clean.results["stories"]


def test_a_worker_outlives_a_stream_that_is_dropped_under_it(db, cli, clean, start, pause, until):
    for stream in "a", "default":
        cli("run", clean.days[0], "--stream", stream, "--method", "paper", "--history", 2)
        cli("load", *clean.days, "--stream", stream)
    with pause("event", 2) as held:
        worker = start("worker")
        held()
        dropper = start("streams", "drop", "a", "--yes")
        until(lambda: waiting(db) == 2)
    assert dropper.wait() == 0
    until(lambda: pending(db) == 0)
    assert results(db) == clean.results["paper"]
    assert worker.poll() is None


def test_a_worker_refuses_a_stream_of_another_gazetteer(db, cli, clean, tmp_path):
    cli("run", *clean.days, "--method", "paper", "--history", 2)
    cli("load", write(tmp_path / "late.jsonl", [post("late", 7.5, "Baking bread")]))
    db.execute("INSERT INTO burstmap.aliases (name) VALUES ('Munich')")
    refused = cli("worker", "--once")
    assert (refused.exit_code, pending(db)) == (1, 1)
    assert "another gazetteer" in refused.stderr


def test_a_worker_of_another_release_stops_and_upgrades_nothing(db, cli):
    db.execute("UPDATE installed_release SET gazetteer = 'another'")
    refused = cli("worker")
    assert refused.exit_code == 1
    assert "same one on every machine" in refused.stderr
    assert column(db, "SELECT gazetteer FROM installed_release") == ["another"]
