"""How time is cut, and the advice for a stream with too few windows."""

import re
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests import invented
from tests.reading import column

DAY = timedelta(days=1)
# Summer time at midnight, of half an hour and backwards; and a zone that skipped 30 December 2011.
ZONES = ["UTC", "Europe/Paris", "America/Sao_Paulo", "America/Havana", "Australia/Lord_Howe", "Pacific/Apia"]
lengths = st.integers(1, 200_000).map(lambda n: timedelta(seconds=n)) | st.integers(1, 40).map(DAY.__mul__)
instants = st.datetimes(datetime.fromisoformat("1970-01-01"), datetime.fromisoformat("2099-12-31"))


@pytest.fixture(scope="module")
def db(new_database):
    with new_database() as conn:
        yield conn


def window_of(db, length, zone, instant):
    query = """
        SELECT window_start(%(length)s, %(zone)s, n), window_start(%(length)s, %(zone)s, n + 1)
        FROM window_number(%(length)s, %(zone)s, %(instant)s) AS n
    """
    return db.execute(query, {"length": length, "zone": zone, "instant": instant}).fetchone()


@settings(max_examples=400)
@given(lengths, st.sampled_from(ZONES), instants)
@example(DAY, "Pacific/Apia", datetime.fromisoformat("2012-01-05T10:30"))
@example(DAY, "America/Sao_Paulo", datetime.fromisoformat("2017-10-15T03:00"))
@example(DAY, "America/Havana", datetime.fromisoformat("2022-11-06T04:30"))
def test_windows_tile_time(db, length, zone, instant):
    instant = instant.replace(tzinfo=UTC)
    start, end = window = window_of(db, length, zone, instant)
    assert start <= instant < end
    assert window_of(db, length, zone, start) == window
    assert window_of(db, length, zone, end - timedelta(microseconds=1)) == window
    assert window_of(db, length, zone, end)[0] == end
    if length % DAY or zone == "UTC":
        assert end - start == length


@pytest.mark.parametrize(("day", "hours"), [("2023-03-26", 23), ("2023-07-01", 24), ("2023-10-29", 25)])
def test_a_day_runs_from_local_midnight_to_local_midnight(db, day, hours):
    paris = ZoneInfo("Europe/Paris")
    start, end = window_of(db, DAY, paris.key, datetime.fromisoformat(f"{day}T12:00Z"))
    assert start.astimezone(paris).time() == end.astimezone(paris).time() == time.min
    assert end.astimezone(UTC) - start.astimezone(UTC) == timedelta(hours=hours)


def test_a_week_begins_on_monday(db):
    start, _ = window_of(db, 7 * DAY, "UTC", datetime.fromisoformat("2023-05-04T12:00Z"))
    assert start == datetime.fromisoformat("2023-05-01T00:00Z")


def test_the_streams_zone_cuts_the_windows_and_the_connections_does_not(db, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PGTZ", "America/Denver")
    file = invented.write(tmp_path / "a.jsonl", [invented.post(n, n / 4, "Rain") for n in range(4)])
    cli("load", file, "--stream", "tokyo", "--timezone", "asia/tokyo")
    query = "SELECT window_start, post_count FROM burstmap.windows WHERE stream = 'tokyo' ORDER BY 1"
    midnight = invented.FIRST_DAY - timedelta(hours=9)
    assert db.execute(query).fetchall() == [(midnight, 3), (midnight + DAY, 1)]


@pytest.mark.parametrize(
    ("name", "days", "options"),
    [
        ("three-days", [n / 20 for n in range(60)], 2),
        ("one-hour", [n / 1440 for n in range(60)], 1),
        ("weekly", [7 * n for n in range(12)], 1),
    ],
)
def test_each_setting_that_the_advice_suggests_gives_events(db, cli, tmp_path, name, days, options):
    records = [invented.post(n, day, f"Flood number {n + 10} in Kenya") for n, day in enumerate(days)]
    file = invented.write(tmp_path / "a.jsonl", records)
    advice = cli("run", file, "--stream", name, "--method", "paper").stderr
    suggested = re.findall(r"(--window|--history) (\d\w*)", advice.partition("Too few windows")[2])
    assert len(set(suggested)) == options
    for option, value in set(suggested):
        again = cli("run", file, "--stream", name + option, "--method", "paper", option, value)
        assert "Too few" not in again.stderr
        assert column(db, "SELECT event_id FROM burstmap.events WHERE stream = %s", name + option)
