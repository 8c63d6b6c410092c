import math
import random
from datetime import UTC, datetime, timedelta

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.benchmarks.baselines import BASELINES, emerge, kcore, protocol, read_stream, wavelet
from tools.benchmarks.baselines.stream import Post, incidence

START = datetime(2024, 3, 1, tzinfo=UTC).replace(tzinfo=None)
DETECTORS = [name for name in BASELINES if name != "Random posts"]


def posts_of(*texts):
    return [Post(str(number), START, tuple(text.split())) for number, text in enumerate(texts)]


def by_day(posts):
    days = {}
    for post in sorted(posts, key=lambda post: post.created_at):
        days.setdefault(post.created_at.date(), []).append(post)
    return days


@pytest.fixture(scope="module")
def quake():
    """Eleven days of chatter, and on the last a quake that twelve posts report within two hours."""
    chance = random.Random(1)
    words = [f"word{number}" for number in range(600)]
    chatter = [
        Post(f"chatter-{n}", START + timedelta(minutes=24 * n), tuple(chance.sample(words, 3)), "FR")
        for n in range(11 * 60)
    ]
    reports = [
        Post(f"quake-{n}", START + timedelta(days=10, hours=9, minutes=10 * n), ("quak", "lima", word), "PE")
        for n, word in enumerate(words[:12])
    ]
    return by_day(chatter + reports)


@pytest.mark.parametrize("name", DETECTORS)
def test_a_planted_event_is_found_and_placed(quake, name):
    found = [row for row in BASELINES[name](quake) if row["synopsis_post_id"].startswith("quake")]
    assert (found[0]["window_start"], found[0]["country_code"]) == ("2024-03-11T00:00:00Z", "PE")


def test_geotagged_gives_one_event_a_country_and_the_busiest_first(quake):
    assert [row["country_code"] for row in BASELINES["KCore, geotagged"](quake)] == ["FR", "PE"]


def test_random_posts_follow_their_seed(quake):
    assert protocol.random_posts(quake) == protocol.random_posts(quake) != protocol.random_posts(quake, 1)


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(
            st.integers(0, 3 * 24 * 60),
            st.lists(st.sampled_from("abcdefgh"), min_size=1, max_size=5),
            st.sampled_from([None, "FR", "PE"]),
        ),
        max_size=30,
    )
)
def test_any_stream_gives_at_most_five_distinct_posts_of_the_day(drawn):
    history = [Post(f"old-{n}", START - timedelta(2 * n), ("a",)) for n in range(1, 11)]
    posts = [
        Post(str(number), START + timedelta(minutes=minutes), tuple(terms), country)
        for number, (minutes, terms, country) in enumerate(drawn)
    ]
    day_of = {post.post_id: str(post.created_at.date()) for post in posts}
    for method in BASELINES.values():
        rows = method(by_day(history + posts))
        assert len({row["synopsis_post_id"] for row in rows}) == len(rows)
        for row in rows:
            assert row["window_start"].startswith(day_of[row["synopsis_post_id"]])
            assert 1 <= row["rank"] <= 5


def test_the_synopsis_weighs_terms_by_frequency_and_counts_each_once():
    posts = posts_of("b c", "b b", "a x", "a c", "a", "a", "a c")
    assert protocol.synopsis(["a", "b", "c"], posts) == posts[3]


def test_a_post_adds_one_to_the_degree_of_each_of_its_terms():
    _, held = incidence(posts_of("a b c", "a b a", "d"))
    assert kcore.graph_of_words(held).sum(axis=1).tolist() == [2, 2, 1, 0]


@pytest.mark.parametrize("seed", range(3))
def test_core_numbers_agree_with_networkx_on_equal_weights(seed):
    graph = nx.gnm_random_graph(40, 90, seed)
    cores = kcore.core_numbers(nx.to_scipy_sparse_array(graph) / 2)
    assert dict(enumerate(2 * cores)) == nx.core_number(graph)


def test_energy_discounts_older_days():
    past = [posts_of("a", "a"), posts_of("a")]
    energy = emerge.energies(["a", "b"], posts_of("a a b", "a", "a"), past)
    assert energy == pytest.approx([(9 - 4) / 2 + (9 - 1), 0.75**2 * 1.5])


def test_the_critical_drop_may_come_before_the_largest():
    assert emerge.cutoff(np.array([20.0, 19, 13, 12, 5, 4])) == 19


def test_the_h_measure_of_a_flat_signal_and_of_a_spike():
    spike = -sum(share * math.log(share) for share in (1 / 2, 1 / 4, 1 / 4)) / math.log(3)
    assert wavelet.h_measure(np.array([[1.0, 1, 1, 1], [0, 3, 0, 0]])) == pytest.approx([0, spike])


def test_a_stream_is_read_with_its_places_and_without_posts_set_aside(db, cli, tmp_path):
    file = tmp_path / "posts.csv"
    file.write_text(
        "id,created_at,text\n"
        "1,2024-03-01T23:30:00-02:00,Floods close roads in Houston\n"
        "2,2024-03-01T10:00:00Z,The kettle is broken again\n"
        "3,2024-03-01T11:00:00Z,RT @someone: Floods close roads in Houston\n"
    )
    assert cli("load", str(file), "--stream", "wet").exit_code == 0
    [[kettle], [flood]] = read_stream(db, "wet").values()
    assert (kettle.post_id, kettle.country_code) == ("2", None)
    assert (flood.created_at.day, flood.country_code, flood.region_code) == (2, "US", "US-TX")
    assert flood.terms[0] == "flood"
