"""An event in words: the posts that are its evidence, the one that best reports it, and its keywords."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from burstmap.detection.event import Report
from burstmap.detection.stories.groups import Groups, log_odds
from burstmap.detection.stories.reading import Reading
from burstmap.detection.stories.tables import Floats, units
from burstmap.detection.stories.tags import tokenizers
from burstmap.ingest.text.terms import words

FULL_REPORT = 14  # terms; a longer post is no better a synopsis
READ_FOR_WORDS = 20
OPENING = 2000  # characters


def post_features(groups: Groups, reading: Reading) -> dict[str, Floats]:
    """For each post: how much of what its group says it has, and how it is written."""
    corpus, group = groups.corpus, groups.of_post
    lengths = np.diff(corpus.usage.indptr)
    centres = units(groups.mean @ reading.spread @ reading.own_meanings)
    pairs, of_pair = np.unique(np.column_stack([group, reading.stand_ins]), axis=0, return_inverse=True)
    meaning = (centres[pairs[:, 0]] * reading.own_meanings[pairs[:, 1]]).sum(axis=1)[of_pair]
    central = groups.centrality / np.sqrt((groups.centres * groups.centres).sum(axis=1))[group]
    shared = csr_array(groups.shares * (groups.shares.multiply(groups.voices[:, None]) > 1.5))
    rarity = np.log(
        (corpus.voices + corpus.recent_voices + 100) / (corpus.terms.voices + corpus.terms.recent)
    )
    return {
        "central": central,
        "meaning": meaning,
        "vouched": reading.likeness,
        "shared": np.log(0.1 + groups.at_own_terms(shared, corpus.usage)),
        "length": np.log(lengths.clip(max=FULL_REPORT)),
        "rambling": np.log(lengths.clip(min=FULL_REPORT) / FULL_REPORT),
        "detail": corpus.usage @ rarity / lengths / 5,  # rare words that belong to a side of the happening
        "report": log_odds(corpus.p_report),
        "read_report": reading.report_odds(corpus),
        "group_report": groups.features["report"][group],
        "incident": corpus.p_incident,
        "placed": corpus.countries.sum(axis=1).clip(max=1),
        "local": corpus.regions.sum(axis=1).clip(max=1),
        "listing": (corpus.regions.sum(axis=1) - 1).clip(0, 2),  # a post that names many lists the news
        "asking": np.array(["?" in post.text for post in corpus.posts], float),
        "crowding": np.full(len(group), corpus.crowding),
    }


def keywords(terms: Sequence[str], posts: Sequence[Report]) -> dict[str, str]:
    """Each term with the word that these posts most often write for it. Numbers say little, and come last."""
    words_first = sorted(terms, key=lambda term: term[0].isdigit())
    spellings: dict[str, Counter[str]] = {term: Counter() for term in words_first}
    for position, post in enumerate(posts):
        if position >= READ_FOR_WORDS and all(spellings.values()):
            break
        term_of = tokenizers[post.language]
        said = words(post.text[:OPENING])
        for place_in_text, term in enumerate(map(term_of.__getitem__, map(term_of.lower, said))):
            if term in spellings:
                # A text's first capital says nothing.
                spellings[term][said[place_in_text]] += 2 if place_in_text else 1
    return {term: _usual(written) for term, written in spellings.items() if written}


def _usual(written: Counter[str]) -> str:
    word = max(sorted(written, reverse=True), key=written.__getitem__)
    return word.lower() if word.lower() in written else word
