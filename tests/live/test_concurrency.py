"""What `follow` does at once: store, detect, print and alert."""

import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

import burstmap
from burstmap.database import streams
from burstmap.database.connection import connect
from burstmap.detection.grouping import settings
from burstmap.ingest.loading.batches import store_batch
from burstmap.ingest.post import Post, Records
from burstmap.live import snapshot
from tests import invented
from tests.reading import column, results, tables_holding

PAPER = "--method", "paper", "--history", 2
NEWS = {
    "Nairobi": [
        "Bomb explodes at a crowded market in Nairobi, killing 12 people",
        "At least 12 killed as bomb blast hits Nairobi market, police say",
        "Nairobi market bomb kills 12 and wounds dozens of shoppers",
        "Police confirm 12 dead after bomb attack on market in Nairobi",
    ],
    "Lima": [
        "Strong earthquake shakes Lima and damages buildings",
        "Buildings damaged as strong earthquake hits Lima, officials say",
        "Earthquake in Lima: damaged buildings evacuated after strong tremor",
        "Officials inspect damaged buildings in Lima after strong earthquake",
    ],
}


def news():
    now = datetime.now(UTC).replace(second=0, microsecond=0) - timedelta(minutes=1)
    return [
        {"id": f"{town}{n}", "created_at": now.isoformat(), "text": text, "author": f"{town}{n}"}
        for town, texts in NEWS.items()
        for n, text in enumerate(texts)
    ]


def test_follow_prints_and_alerts_while_its_feed_stays_open(db, cli, follow, receiver, eventually):
    assert "no stream" in cli("watch", "add", "kenya", "--within", "Kenya", "--to", receiver.url).stderr
    receiver.status = lambda _: 503 if len(receiver.got) == 1 else 200
    process = follow(
        "-", "--within", "Peru", "--voices", "3", "--languages", "en,fr", "--prefer-language", "fr"
    )
    print(invented.lines(news()), end="", file=process.stdin, flush=True)
    eventually(lambda: column(db, "SELECT state FROM burstmap.alerts") == ["delivered"])
    assert receiver.told("place_name") == [("Nairobi",)] * 2
    [line] = process.communicate(timeout=60)[0].splitlines()
    assert "Lima" in line
    assert db.execute("SELECT voices, prefer_language FROM detector").fetchall() == [(3, "fr")]


def test_run_detect_and_python_deliver_before_they_end(db, cli, receiver):
    assert cli("watch", "add", "a", "--within", "Kenya", "--to", receiver.url).exit_code == 0
    receiver.status = lambda _: 503
    result = cli("run", "-", "--jobs", 1, input=invented.lines(news()))
    assert (result.exit_code, "HTTP 503" in result.stderr) == (0, True)
    receiver.status = lambda _: 200
    db.execute("UPDATE alert SET retry_at = now()")
    assert cli("detect").exit_code == 0
    assert column(db, "SELECT state FROM burstmap.alerts") == ["delivered"]

    with burstmap.connect() as database:
        other = database.stream("other")
        other.watch("b", receiver.url, within="Peru", max_age=timedelta(hours=1))
        other.load(news(), jobs=1)
        other.detect(jobs=1)
        assert [watch["delivered"] for watch in database.watches()] == [1, 1]
    assert receiver.told("watch", "country_code")[-1] == ("b", "PE")


def test_a_quiet_feed_closes_its_windows(db, eventually):
    quickly = (
        "from burstmap.live import buffer; buffer.QUIET_SECONDS = 1; import burstmap.cli.main as m; m.main()"
    )
    command = [sys.executable, "-c", quickly, "follow", "-", "--method=paper", "--jobs=1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as process:
        print(json.dumps(invented.post(1, 0.5, "words")), file=process.stdin, flush=True)
        eventually(lambda: column(db, "SELECT provisional FROM burstmap.windows") == [False])


@pytest.fixture
def meanwhile(db, cli, monkeypatch):
    """Detect a stream on a snapshot, while another connection does something that must not have to wait."""
    assert cli("run", "-", *PAPER, input=invented.lines(invented.posts(3)[:30])).exit_code == 0
    assert cli("load", "-", input=invented.lines(invented.posts(3))).exit_code == 0
    stream, findings_of = streams.named(db, "default"), snapshot.findings_of

    def detect(change):
        def interrupted(*arguments):
            found = findings_of(*arguments)
            with connect() as other:
                other.execute("SET lock_timeout = '2s'")
                change(other, stream, [event for each in found.windows.values() for event in each.events])
            return found

        monkeypatch.setattr(snapshot, "findings_of", interrupted)
        return snapshot.detect_on_snapshot(db, stream)

    return detect


@pytest.mark.parametrize(
    ("day", "pending"), [(2.5, [False, False, True]), (3.5, [False, False, False, True])]
)
def test_posts_are_stored_during_detection_and_reopen_their_window(db, cli, meanwhile, day, pending):
    late = invented.post("late", day, "Earthquake destroys buildings in Munich")
    post = Post("plain", "late", datetime.fromisoformat(late["created_at"]), late["text"])
    assert meanwhile(lambda conn, stream, _: store_batch(conn, stream, Records("", [post]))) == 1
    assert column(db, "SELECT country_code FROM burstmap.events") == ["DE"]
    assert column(db, "SELECT pending FROM burstmap.windows ORDER BY window_start") == pending

    assert cli("detect", "--method", "paper").exit_code == 0
    whole = invented.lines([*invented.posts(3), late])
    assert cli("run", "-", *PAPER, "--stream", "whole", input=whole).exit_code == 0
    assert results(db) == results(db, "whole")


def test_a_post_that_is_removed_during_detection_is_not_quoted(db, meanwhile):
    removed = []

    def remove(conn, stream, events):
        removed.append(events[0].synopsis)
        conn.execute("SELECT remove_posts(%s, 'plain', %s)", [stream.stream_id, [removed[0].post_id]])

    assert meanwhile(remove) is None
    assert tables_holding(db, removed[0].text) == set()
    assert column(db, "SELECT bool_or(pending) FROM burstmap.windows") == [True]


def test_a_large_filling_window_redoes_what_new_posts_touch_and_ends_as_in_one_run(db, cli, monkeypatch):
    monkeypatch.setattr(settings, "LARGE_WINDOW", 0)
    monkeypatch.setattr(settings, "LATEST_POSTS", 1)
    *bombing, earthquake, second, third, fourth = news()
    # One report alone is no event, and nothing but their likeness recalls it when the next comes.
    arrivals = [[earthquake, *bombing], [second], [third, fourth]]
    for post in earthquake, second, third, fourth:
        post["id"] = f"{'0' if post is earthquake else 'z'}{post['id']}"
    options = "--window", "1000d"
    assert cli("run", "-", *options, input=invented.lines(arrivals[0])).exit_code == 0
    stream = streams.named(db, "default")
    db.execute("UPDATE event SET keywords = '{untouched}'")
    found = "SELECT country_code, post_count, keywords = '{untouched}' FROM burstmap.events ORDER BY 1"

    for posts, size in zip(arrivals[1:], (2, 4), strict=True):
        assert cli("load", "-", input=invented.lines(posts)).exit_code == 0
        db.execute("SELECT queue_all_windows(%s, 'count')", [stream.stream_id])  # as a follower leaves it
        assert snapshot.detect_on_snapshot(db, stream) == 1
        assert db.execute(found).fetchall() == [("KE", 4, True), ("PE", size, False)]
        assert column(db, "SELECT rank FROM burstmap.events ORDER BY score DESC") == [1, 2]
        assert column(db, "SELECT pending FROM burstmap.windows") == [True]

    snapshot.detect_on_snapshot(db, stream)  # nothing has come since
    assert column(db, "SELECT pending FROM burstmap.windows") == [False]
    whole = invented.lines([post for posts in arrivals for post in posts])
    assert cli("run", "-", *options, "--stream", "whole", input=whole).exit_code == 0
    assert results(db) == results(db, "whole")
