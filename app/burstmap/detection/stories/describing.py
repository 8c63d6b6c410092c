"""An event in words: its keywords, and the post that best reports it."""

import math
from collections import Counter
from collections.abc import Sequence

from burstmap.detection.stories.candidates import Candidate
from burstmap.detection.stories.corpus import Corpus
from burstmap.detection.stories.style import marks
from burstmap.ingest.text.terms import Tokenizer, words

READ_FOR_WORDS = 30
FULL_REPORT = 12  # terms; a longer post is no better a synopsis
CENTRAL = 0.65  # a synopsis is at least this share as central as the most central post
MANY = 20  # voices; with more, being like the others matters no more

# Fitted by tests/benchmarks/fit_stories.py, but for those that it lists as set.
SYNOPSIS_WEIGHTS = {
    "central_among_many": 0.43,
    "shared": 0.49,
    "plain": 1.66,
    "quoting": -0.45,
    "guessing": -0.31,
    "labelled": -0.12,
    "counting": 0.34,
    "length": 0.7,
    "placed": 0.7,
    "abroad": -0.2,
    "scattered": -0.4,
    "asking": -1.0,
    "personal": -0.8,
    "citing": 0.3,
}

_term = Tokenizer().term


def keywords(corpus: Corpus, found: Candidate, k: int) -> dict[str, str]:
    """The most telling terms, each with the word that its posts most often write for it."""

    def worth(term: int) -> float:
        rarity = float(corpus.terms.weight[term]) * math.log(2 + found.surprises[term])
        # A number is rare, but says little of the subject.
        return found.shares[term] * rarity * (0.5 if corpus.terms.names[term][0].isdigit() else 1)

    telling = sorted(found.shares, key=worth, reverse=True)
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


def synopsis_features(corpus: Corpus, found: Candidate) -> list[dict[str, float]]:
    """For each voice's post: how much of what the others say it has, and how it is written."""
    weight, voices = corpus.terms.weight, found.voices.posts
    centre = {term: share * float(weight[term]) for term, share in found.shares.items()}
    length = math.hypot(*centre.values())
    countries = Counter(country for post in voices for country in sorted(corpus.countries[post]))
    country = max(countries, key=countries.__getitem__, default=None)
    features = []
    for post in voices:
        terms = sorted(set(corpus.term_ids[post]))
        weights = weight[terms].tolist()
        product = sum(centre.get(term, 0) * own for term, own in zip(terms, weights, strict=True))
        central = product / (length * math.hypot(*weights))
        features.append(
            {
                "central": central,
                "central_among_many": central * math.log(min(len(voices), MANY)),
                "shared": math.log(0.1 + sum(found.shares.get(term, 0) for term in terms)),
                "length": math.log(min(len(terms), FULL_REPORT)),
                # Rare words that no other voice has belong to a detail.
                "plain": -sum(weights) / len(weights) / 5,
                "placed": float(country in corpus.countries[post]),
                "abroad": float(bool(corpus.countries[post] - {country})),
                "scattered": float(len(_regions(corpus, post)) > 1),
            }
            | marks(corpus.posts[post].text)
        )
    return features


def _regions(corpus: Corpus, post: int) -> set[int]:
    """A post that names several tends to list the week's news, not to report one piece of it."""
    paths = (corpus.places[mention.place_id].path for mention in corpus.mentions.get(post, ()))
    return {path[1] for path in paths if len(path) > 1}


def best(features: Sequence[dict[str, float]]) -> int:
    """The position of the best report, the earliest of equals."""
    least = CENTRAL * max(one["central"] for one in features)
    central = [position for position, one in enumerate(features) if one["central"] >= least]
    return max(central, key=lambda position: _worth(features[position]))


def _worth(features: dict[str, float]) -> float:
    return sum(weight * features[name] for name, weight in SYNOPSIS_WEIGHTS.items())
