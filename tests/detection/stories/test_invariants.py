"""What holds for any posts."""

from datetime import UTC, datetime

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from burstmap.detection.event import Report
from burstmap.detection.stories.communities import communities
from burstmap.detection.stories.corpus import Corpus, Mention, Place, Terms
from burstmap.detection.stories.voices import voices

NAMES = [f"t{number}" for number in range(16)]
PLACES = {1: Place([1], "country", 5, 1), 2: Place([2], "country", 5, 1), 3: Place([1, 3], "region", 5, 1)}
NOON = datetime(2023, 5, 1, 12, tzinfo=UTC)

posts = st.lists(
    st.tuples(
        st.lists(st.sampled_from(NAMES), min_size=1, max_size=6),
        st.sampled_from([None, "a", "A", "b", "c", "d"]),
        st.sets(st.sampled_from(list(PLACES))),
    ),
    min_size=1,
    max_size=40,
)


def corpus_of(posts):
    ones = np.ones(len(NAMES))
    reports = [Report("plain", str(n), NOON, "", " ".join(post[0]), post[1]) for n, post in enumerate(posts)]
    mentions = {
        n: [Mention(0, 1, place, False) for place in post[2]] for n, post in enumerate(posts) if post[2]
    }
    terms = Terms(NAMES, ones, np.arange(1.0, len(NAMES) + 1), ones, ones, ones > 0)
    return Corpus(reports, mentions, terms, PLACES, len(posts))


@settings(max_examples=150)
@given(posts)
def test_communities_share_no_post_and_each_has_a_place(posts):
    corpus = corpus_of(posts)
    groups = communities(corpus)
    members = [post for group in groups for post in group]
    assert len(members) == len(set(members))
    assert all(len(group) > 1 and corpus.mentions.keys() & set(group) for group in groups)


@given(posts)
def test_posting_everything_again_adds_no_voice(posts):
    once, twice = (voices(corpus_of(each), range(len(each))) for each in (posts, posts * 2))
    assert once == twice
    speakers = {post[1].lower() if post[1] else n for n, post in enumerate(posts)}
    assert 1 <= once.count <= len(speakers)
