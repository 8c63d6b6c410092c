"""A community that has enough surprise and support to be worth the model's time."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from burstmap.detection.stories.corpus import Corpus
from burstmap.detection.stories.style import marks
from burstmap.detection.stories.voices import Voices, voices

FEWEST_VOICES = 2
TALKERS_A_REPORT = 5
FEWEST_SHARED_TERMS = 2
LEAST_SURPRISE = 1.0
USUAL_VOLUME = 200


@dataclass(frozen=True)
class Candidate:
    posts: Sequence[int]
    voices: Voices
    shares: dict[int, float]  # each term that several voices use, and the share of the voices that do
    surprises: dict[int, float]


def candidate(corpus: Corpus, posts: Sequence[int]) -> Candidate:
    support = voices(corpus, posts)
    users = Counter(chain.from_iterable(set(corpus.term_ids[post]) for post in support.posts))
    shares = {term: users[term] / len(support.posts) for term in sorted(users) if users[term] > 1}
    observed = np.array(list(shares.values())) * support.count
    expected = np.minimum(corpus.terms.expected[list(shares)], observed)
    # Poisson's log likelihood ratio, as in db/41_surprise.sql, but of voices and not of occurrences.
    surprises = observed * np.log(observed / expected) - observed + expected
    return Candidate(posts, support, shares, dict(zip(shares, surprises.tolist(), strict=True)))


def qualifies(corpus: Corpus, found: Candidate) -> bool:
    """The more posts a window has, the larger the coincidences in it, so the bar rises with their number."""
    bar = max(2 * math.log(corpus.volume / USUAL_VOLUME), LEAST_SURPRISE)
    return (
        found.voices.count >= FEWEST_VOICES
        and len(found.shares) >= FEWEST_SHARED_TERMS
        and max(found.surprises.values()) >= bar
        and _reported(corpus, found.voices)
    )


def _reported(corpus: Corpus, support: Voices) -> bool:
    """Small talk coincides all the time, so it takes many who ask or exclaim to equal one who reports."""
    if support.count >= FEWEST_VOICES * TALKERS_A_REPORT:
        return True
    styles = [marks(corpus.posts[post].text) for post in support.posts]
    talkers = sum(style["personal"] or style["asking"] for style in styles)
    return support.count - talkers + talkers // TALKERS_A_REPORT >= FEWEST_VOICES
