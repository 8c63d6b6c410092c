"""Delete notices, `forget` and `prune`."""

from itertools import permutations

import pytest

from tests import invented
from tests.invented import post, write
from tests.reading import column, results, tables_holding

POSTS = invented.posts(days=6)
# It says more of the day's incident than any other post, so the paper's method quotes it.
TELLING = post(
    "1650000000000000001",
    2.001,
    "Strong earthquake destroys buildings in Munich, rescuers search collapsed buildings for Zebedee",
    "Quillon_Marsh",
)
TRACES = ["1650000000000000001", "zebede", "quillon"]


@pytest.fixture
def run(cli, tmp_path):
    def run(records, stream="default", methods=("paper", "stories")):
        file = write(tmp_path / "posts.jsonl", records)
        done = [
            cli("run", file, "--stream", stream, "--method", method, "--history", 2) for method in methods
        ]
        assert {each.exit_code for each in done} == {0}
        return done[0].stderr

    return run


def test_a_delete_notice_is_honoured_whichever_comes_first(db, cli, tmp_path):
    def tweet(number):
        time = "Mon May 01 10:00:00 +0000 2023"
        return {"id_str": str(number), "created_at": time, "text": "Flood", "user": {"screen_name": "ann"}}

    parts = [[tweet(1), tweet(2)], [{"delete": {"status": {"id_str": "1", "user_id_str": "9"}}}]]
    for n, (first, second) in enumerate(permutations(parts)):
        for stream, batches in (f"apart{n}", [first, second]), (f"together{n}", [first + second]):
            for batch in batches:
                assert cli("load", write(tmp_path / "a.jsonl", batch), "--stream", stream).exit_code == 0
            assert column(db, "SELECT post_id FROM burstmap.posts WHERE stream = %s", stream) == ["2"]
            assert column(db, "SELECT count FROM burstmap.term_counts WHERE stream = %s", stream) == [1]


@pytest.mark.parametrize("whom", [("--post", TELLING["id"]), ("--author", "@quillon_marsh")])
def test_forget_leaves_no_trace_and_the_events_of_a_stream_that_never_had_it(db, cli, run, whom):
    records = [*POSTS, TELLING, TELLING | {"created_at": "broken"}]
    run(records)
    run(records, "second", ["paper"])
    db.execute("UPDATE burstmap.reviews SET dismissed = true WHERE stream = 'second'")
    assert tables_holding(db, "zebede") == {"post", "reject", "time_window", "event"}

    assert "Posts removed: 2." in cli("forget", *whom).stderr
    assert [tables_holding(db, trace) for trace in TRACES] == [set()] * 3

    assert "deleted or forgotten: 1." in run(records)
    run([TELLING | {"author": None}])
    run(records, "later")
    assert [tables_holding(db, trace) for trace in TRACES] == [set()] * 3
    run(POSTS, "innocent")
    assert results(db) == results(db, "later") == results(db, "innocent")
    assert cli("db", "check").exit_code == 0


def test_forget_does_not_guess_between_posts_that_share_an_id(db, cli, run):
    run([post(7, 0, "Flood")], "a", ["paper"])
    run([post(7, 1, "Fire")], "b", ["paper"])
    assert "--stream" in cli("forget", "--post", 7).stderr
    assert cli("forget", "--post", 7, "--stream", "a").exit_code == 0
    assert column(db, "SELECT stream FROM burstmap.posts") == ["b"]


@pytest.mark.parametrize("blank", ["--post=", "--author=@"])
def test_forget_refuses_a_blank(demo_db, cli, blank):
    assert "cannot be empty" in cli("forget", blank).stderr


def test_prune_keeps_events_with_their_evidence_and_freezes_their_windows(db, cli, run):
    run(POSTS, "whole")
    run([each for each in POSTS if each["created_at"] < "2023-05-05"])
    assert cli("prune", "--before", "2023-05-05", input="n\n").exit_code == 1
    assert len(results(db)["posts"]) == 74

    assert cli("prune", "--before", "2023-05-05", "--yes").exit_code == 0
    pruned = results(db)
    assert {row[1] for row in pruned["posts"]} == {row[-1] for row in pruned["evidence"]}
    assert {row[1] for row in pruned["mentions"]} <= {row[1] for row in pruned["posts"]}

    assert "windows are pruned: 75." in run([*POSTS, TELLING])
    for part in "windows", "terms", "bursts", "places", "events", "evidence":
        assert results(db)[part] == results(db, "whole")[part]
    assert cli("db", "check").exit_code == 0


def test_a_pruned_stream_refuses_changes_that_its_old_windows_cannot_follow(db, cli, run):
    run(POSTS, methods=["paper"])
    cli("prune", "--before", "2020-01-01", "--yes")
    assert column(db, "SELECT frozen_before FROM burstmap.streams") == [None]
    cli("prune", "--before", "2023-05-05", "--yes")
    before = results(db)
    assert (
        "cannot be cut anew" in cli("detect", "--method", "paper", "--window", "2d", "--keep-frozen").stderr
    )
    assert "--keep-frozen" in cli("detect", "--method", "paper", "--terms", 1).stderr
    assert results(db) == before

    assert cli("detect", "--method", "paper", "--terms", 1, "--keep-frozen").exit_code == 0
    query = """
        SELECT frozen, max(cardinality(keywords)) > 1
        FROM burstmap.events JOIN burstmap.windows USING (stream, window_start) GROUP BY frozen
    """
    assert dict(db.execute(query).fetchall()) == {True: True, False: False}


def test_prune_waits_for_detection(db, cli, tmp_path):
    cli("load", write(tmp_path / "a.jsonl", POSTS))
    assert "not been detected" in cli("prune", "--before", "2023-05-05", "--yes").stderr
    assert len(results(db)["posts"]) == len(POSTS)


def test_forget_reaches_pruned_windows(db, cli, run):
    run([*POSTS, TELLING])
    cli("prune", "--before", "2023-05-05", "--yes")
    events = column(db, "SELECT event_id FROM burstmap.events ORDER BY 1")
    cli("forget", "--author", "quillon_marsh")
    assert [tables_holding(db, trace) for trace in TRACES] == [set()] * 3
    assert column(db, "SELECT event_id FROM burstmap.events WHERE synopsis <> '' ORDER BY 1") == events
    assert cli("db", "check").exit_code == 0
