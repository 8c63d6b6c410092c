"""`burstmap search` and burstmap.similar_events."""

import json

import pytest

from tests.planted import acting_as, plant, planted, refusal
from tests.reading import column

CROWD = 2_000


@pytest.fixture(scope="module")
def world(new_database, cli):
    with planted(new_database, cli) as made:
        yield made


@pytest.fixture(scope="module")
def crowded(world, cli):
    """A second stream, with so many events like its flood that they hide all others from the index."""
    ids = plant(world.conn, cli, "crowded")
    world.conn.execute("SELECT setseed(0)")
    world.conn.execute(
        """
        WITH copies AS (
            INSERT INTO event
            SELECT copy.* FROM event AS e, generate_series(1, %(crowd)s) AS n,
                jsonb_populate_record(e, jsonb_build_object('event_id', 1000 + n, 'rank', 100 + n)) AS copy
            WHERE e.event_id = %(flood)s
            RETURNING event_id
        )
        INSERT INTO event_embedding
        SELECT copies.event_id, l2_normalize(v.embedding + ARRAY(
            SELECT (random() - 0.5) / 50 FROM generate_series(1, 384) WHERE copies.event_id > 0
        )::vector)
        FROM copies, event_embedding AS v WHERE v.event_id = %(flood)s
        """,
        {"crowd": CROWD, "flood": ids["flood"]},
    )
    world.conn.execute("ANALYZE event, event_embedding")
    return ids


def searched(cli, *arguments):
    return json.loads(cli("search", *arguments, "--format", "json").stdout)


def test_it_finds_an_event_that_shares_no_word_with_the_query(world, cli):
    found = searched(cli, "art heist", "--top", 3)
    assert world.names(event["event_id"] for event in found)[0] == "palace"
    assert 1 > found[0]["similarity"] > found[1]["similarity"] > found[2]["similarity"]


@pytest.mark.parametrize(
    ("query", "english"),
    [("Gebäudeeinsturz", "building collapse"), ("vol de tableau", "art heist"), ("выборы", "election")],
)
def test_a_query_in_another_language_finds_what_the_english_one_does(world, cli, query, english):
    [found], [expected] = (searched(cli, words, "--top", 1) for words in (query, english))
    assert found["event_id"] == expected["event_id"]


def test_the_table_takes_unquoted_words_and_filters(world, cli):
    header, *lines = cli("search", "river", "overflows", "--since", "2023-05-05").stdout.splitlines()
    assert header.split()[:3] == ["Window", "Match", "ID"]
    assert world.names(line.split()[2] for line in lines) == ["flood 3", "crash"]


def test_nothing_to_search_for_or_among(world, cli):
    assert "Say what to search for" in refusal(cli("search", " "))
    assert cli("search", "flood", "--within", "Chad") == (0, "", "No event passes these filters.\n")
    assert searched(cli, "flood", "--within", "Chad") == []


def test_a_filter_finds_events_far_from_the_indexs_candidates(crowded, cli):
    found = searched(cli, "Seine floods Paris", "--stream", "crowded", "--within", "Fiji")
    assert [event["event_id"] for event in found] == [crowded["cyclone"]]


def test_similar_events_are_of_the_own_stream_however_crowded_the_index(world, crowded):
    with acting_as(world.conn, "reader"):
        names = world.found("SELECT event_id FROM burstmap.similar_events(%s)", world.ids["flood"])
        assert (set(names[:2]), len(names), "flood" in names) == ({"flood 2", "flood 3"}, 10, False)
        assert world.found("SELECT event_id FROM burstmap.similar_events(-1)") == []


def test_similar_events_reads_the_index_and_not_the_table(world, crowded):
    counters = """
        SELECT pg_stat_get_xact_numscans(oid) FROM pg_class
        WHERE relname IN ('event', 'event_embedding', 'event_embedding_embedding_idx') ORDER BY relname
    """
    with world.conn.transaction():
        before = column(world.conn, counters)
        found = column(world.conn, "SELECT similarity FROM burstmap.similar_events(%s)", crowded["flood"])
        scans = [after - earlier for after, earlier in zip(column(world.conn, counters), before, strict=True)]
    assert scans == [0, 0, 1]
    assert (len(found), found) == (10, sorted(found, reverse=True))
    assert found[-1] > 0.9
