"""The same posts give the same events, however they arrive."""

import random

import pytest

from burstmap.detection import runner
from burstmap.ingest.loading import file_load
from tests import invented
from tests.invented import post, write
from tests.reading import column, results


@pytest.fixture(scope="module")
def db(new_database):
    with new_database() as conn:
        yield conn


@pytest.fixture
def stream(request):
    return request.node.name


@pytest.fixture
def run(cli, stream):
    """Loads files, and keeps both methods up."""

    def run(*arguments):
        for method in "paper", "stories":
            done = cli("run", *arguments, "--stream", stream, "--method", method, "--history", 2)
            assert done.exit_code == 0, done.stderr

    return run


def ids(db, stream):
    query = "SELECT event_id, method, window_start, place_id, story_id FROM burstmap.events WHERE stream = %s"
    return set(db.execute(query, [stream]))


def test_day_by_day_each_twice(db, run, stream, clean):
    for day in clean.days:
        run(day)
    assert results(db, stream) == clean.results["both"]


def test_backwards(db, run, stream, clean):
    for day in reversed(clean.days):
        run(day)
    assert results(db, stream) == clean.results["both"]


def test_shuffled_in_overlapping_parts(db, run, stream, clean, tmp_path):
    records = random.Random(0).sample(clean.records, len(clean.records))
    for first in range(0, len(records), 50):
        run(write(tmp_path / "part.jsonl", records[first : first + 70]))
    assert results(db, stream) == clean.results["both"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_many_windows_at_a_time_and_in_several_processes(db, run, stream, clean, monkeypatch, jobs):
    monkeypatch.setattr(file_load, "LARGE_BYTES", 0)
    monkeypatch.setattr(runner, "LARGE_TASKS", 0)
    run(*clean.days, "--jobs", jobs)
    assert results(db, stream) == clean.results["both"]


def test_with_days_that_come_and_go(db, cli, run, stream, clean, tmp_path):
    """Windows that are emptied leave the history of later ones."""
    strays = [post(f"stray{day}", day, "Flood water in Lyon") for day in (-3, -2, -1, 9)]
    run(*clean.days, write(tmp_path / "strays.jsonl", strays))
    assert cli("forget", "--stream", stream, *(f"--post={stray['id']}" for stray in strays)).exit_code == 0
    assert results(db, stream) == clean.results["both"]


def test_posts_dated_1970_and_2099_disturb_no_other_window(db, run, stream, clean, tmp_path):
    strays = [
        post(year, 0, "Strong earthquake in Nairobi") | {"created_at": f"{year}-01-02T00:00:00Z"}
        for year in (1970, 2099)
    ]
    run(*clean.days, write(tmp_path / "strays.jsonl", strays))
    found = results(db, stream)
    assert len(found["windows"]) == len(clean.days) + 2
    for part in "bursts", "events", "evidence":
        assert found[part] == clean.results["both"][part]


def test_a_late_post_reopens_its_window_and_those_whose_history_it_is(db, cli, run, stream, clean, tmp_path):
    run(*clean.days)
    before = ids(db, stream)
    late = write(tmp_path / "late.jsonl", [post("late", 3.5, "Still baking bread")])
    cli("load", late, "--stream", stream)
    pending = column(db, "SELECT window_start FROM burstmap.windows WHERE stream = %s AND pending", stream)
    assert sorted((start - invented.FIRST_DAY).days for start in pending) == [3, 4, 5]

    assert "Windows detected: 3." in cli("detect", "--stream", stream).stderr
    assert ids(db, stream) == before


def test_an_event_keeps_its_id_as_it_grows_and_under_other_settings(db, cli, run, stream, clean, tmp_path):
    run(*clean.days)
    before = ids(db, stream)
    more = post("more", 4.5, "Explosion at a chemical factory in Lyon kills workers, says a nurse", "nurse")
    run(write(tmp_path / "more.jsonl", [more]), "--terms", 4)
    query = "SELECT event_id FROM burstmap.event_posts WHERE stream = %s AND post_id = 'more'"
    grown = column(db, query, stream)
    assert len(grown) == 2
    assert set(grown) <= {event_id for event_id, *_ in before & ids(db, stream)}
