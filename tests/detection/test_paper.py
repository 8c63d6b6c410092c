"""SQL and the app together must say what a plain reading of the paper says."""

import itertools
import math

import pytest
import Stemmer
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests import invented
from tests.detection import plain_paper
from tests.reading import column

GERMANY, FRANCE, KENYA, BAVARIA, SAXONY = 2921044, 3017382, 192950, 2951839, 2842566  # GeoNames ids
PLACES = {
    "Germany": {"country": GERMANY},
    "Bavaria": {"country": GERMANY, "region": BAVARIA},
    "Munich": {"country": GERMANY, "region": BAVARIA, "city": 2867714},
    "Nuremberg": {"country": GERMANY, "region": BAVARIA, "city": 2861650},
    "Dresden": {"country": GERMANY, "region": SAXONY, "city": 2935022},
    "France": {"country": FRANCE},
    "Kenya": {"country": KENYA},
    "Kenyan": {},
}
WORDS = ["flood", "floods", "rain", "bridge", "rescue", "storm", "train", "strike"]

drafts = st.tuples(
    st.sampled_from([0, 1, 2, 3, 3, 4, 4, 4, 6, 11, 12, 30]),  # the day: with gaps, short and long
    st.sampled_from([0, 0.5]),  # few times of day, for ties
    st.lists(st.sampled_from(WORDS), max_size=4),
    st.lists(st.sampled_from(list(PLACES)), max_size=3),
)
names = (f"generated-{n}" for n in itertools.count())


@pytest.fixture(scope="module")
def db(new_database):
    with new_database() as conn:
        yield conn


def tweet(number, day, time, words, places):
    terms = Stemmer.Stemmer("english").stemWords([word.lower() for word in words + places])
    return plain_paper.Tweet(day, time, str(number), terms, [PLACES[name] for name in places])


def record(number, day, time, words, places):
    text = " ".join(["the", *words]) + " and".join(f" in {name}" for name in places)
    return invented.post(number, day + time, text, lang="en")


def day_of(window_start):
    return (window_start - invented.FIRST_DAY).days


def stored_bursts(db, stream):
    query = "SELECT window_start, term, count, mean, stddev FROM burstmap.term_bursts WHERE stream = %s"
    return {(day_of(start), term): tuple(rest) for start, term, *rest in db.execute(query, [stream])}


def stored_events(db, stream):
    query = """
        SELECT window_start, rank, place_id, keywords, synopsis_post_id, array_agg(post_id)
        FROM burstmap.events JOIN burstmap.event_posts USING (stream, event_id)
        WHERE stream = %s
        GROUP BY 1, 2, 3, 4, 5
    """
    rows = db.execute(query, [stream])
    return {(day_of(start), rank): (*rest, set(posts)) for start, rank, *rest, posts in rows}


@settings(max_examples=30)
@given(st.lists(drafts, min_size=12, max_size=50), st.integers(1, 3), st.integers(1, 6))
@example(  # 3 is exactly the mean plus the deviation of 1 and 3, which is no burst
    [(day, 0, ["rain"] * count, ["Munich"]) for day, count in enumerate([1, 3, 3, 4])], 2, 3
)
@example(  # the second most frequent term is in another component
    [(0, 0, [], []), (1, 0, ["rain"] * 4, ["Munich"]), (1, 0, ["train"] * 3, ["Dresden"])], 1, 3
)
def test_bursts_places_terms_synopses_and_ranks_are_the_papers(db, cli, tmp_path_factory, drafts, p, k):
    stream = next(names)
    tweets = [tweet(number, *draft) for number, draft in enumerate(drafts)]
    windows = {each.window for each in tweets}
    records = [record(number, *draft) for number, draft in enumerate(drafts)]
    file = invented.write(tmp_path_factory.getbasetemp() / "generated.jsonl", records)

    assert cli("load", file, "--stream", stream, "--history", p).exit_code == 0
    assert stored_bursts(db, stream) == {
        (window, term): pytest.approx((count, float(mean), math.sqrt(variance)))
        for window in windows
        for term, (count, mean, variance) in plain_paper.bursty_terms(tweets, window, p).items()
    }

    for level in "country", "region", "city":
        query = "SELECT post_id, place_id FROM burstmap.predominant_places WHERE stream = %s AND level = %s"
        placed = {each.id: place for each in tweets if (place := plain_paper.predominant_place(each, level))}
        assert dict(db.execute(query, [stream, level]).fetchall()) == placed

        done = cli("detect", "--stream", stream, "--method", "paper", "--level", level, "--terms", k)
        assert done.exit_code == 0
        assert stored_events(db, stream) == {
            (window, rank): tuple(event)
            for window in windows
            for rank, event in enumerate(plain_paper.events(tweets, window, p, k, level), 1)
        }


def test_a_post_counts_once_for_each_place_above_its_mentions(db, cli, tmp_path):
    mentioned = [["Munich", "Nuremberg"], ["Dresden"], ["Germany"]]
    file = invented.write(
        tmp_path / "a.jsonl", [record(n, 0, 0, [], each) for n, each in enumerate(mentioned)]
    )
    cli("load", file, "--stream", "rolled")
    query = "SELECT post_count FROM burstmap.place_activity WHERE stream = 'rolled' AND place_id = %s"
    assert [column(db, query, place) for place in (GERMANY, BAVARIA, SAXONY, FRANCE)] == [[3], [1], [1], []]
