"""An event in words: its keywords, and the post that best reports it."""

import math
from collections import Counter
from collections.abc import Sequence

from burstmap.detection.stories.candidates import Candidate
from burstmap.detection.stories.corpus import Corpus
from burstmap.detection.stories.style import marks
from burstmap.text.terms import Tokenizer, words

READ_FOR_WORDS = 30
FULL_REPORT = 12  # terms; a longer post is no better a synopsis

# Fitted by tests/benchmarks/fit_stories.py.
SYNOPSIS_WEIGHTS = {
    "central": 2.6,
    "length": 2.0,
    "placed": 0.2,
    "quoting": -0.35,
    "guessing": -0.5,
    "asking": -0.5,
    "labelled": -0.16,
    "counting": 0.27,
    "personal": -1.0,
}

_term = Tokenizer().term


def keywords(corpus: Corpus, found: Candidate, k: int) -> dict[str, str]:
    """The most telling terms, each with the word that its posts most often write for it."""
    weight = corpus.terms.weight
    telling = sorted(
        found.shares, key=lambda t: -found.shares[t] * weight[t] * math.log(2 + found.surprises[t])
    )
    spellings: dict[str, Counter[str]] = {corpus.terms.names[term]: Counter() for term in telling[:k]}
    for position, post in enumerate(found.voices.posts):
        if position >= READ_FOR_WORDS and all(spellings.values()):
            break
        for place_in_text, word in enumerate(words(corpus.posts[post].text)):
            if (written := spellings.get(_term(word))) is not None:
                written[word] += 2 if place_in_text else 1  # a text's first capital says nothing
    return {term: _usual(written) for term, written in spellings.items() if written}


def _usual(written: Counter[str]) -> str:
    word = max(sorted(written, reverse=True), key=written.__getitem__)
    return word.lower() if word.lower() in written else word


def synopsis_features(corpus: Corpus, found: Candidate, country: int) -> list[dict[str, float]]:
    """For each voice's post: how much of what the others say it has, and how it is written."""
    weight = corpus.terms.weight
    centre = {term: share * float(weight[term]) for term, share in found.shares.items()}
    length = math.hypot(*centre.values())
    features = []
    for post in found.voices.posts:
        terms = sorted(set(corpus.term_ids[post]))
        weights = weight[terms].tolist()
        product = sum(centre.get(term, 0) * own for term, own in zip(terms, weights, strict=True))
        features.append(
            {
                "central": product / (length * math.hypot(*weights)),
                "length": math.log(min(len(terms), FULL_REPORT)),
                "placed": float(country in corpus.countries[post]),
            }
            | marks(corpus.posts[post].text)
        )
    return features


def best(features: Sequence[dict[str, float]]) -> int:
    """The position of the best report, the earliest of equals."""
    scores = [sum(weight * one[name] for name, weight in SYNOPSIS_WEIGHTS.items()) for one in features]
    return scores.index(max(scores))
