"""How much an event matters: a linear model over its statistics, none of which knows its subject."""

import math
from collections import Counter
from collections.abc import Mapping
from statistics import fmean

from burstmap.detection.stories.candidates import Candidate
from burstmap.detection.stories.corpus import Corpus
from burstmap.detection.stories.placing import Placement

WEIGHTS = {"bias": 0.0, "voices": 1.0, "surprise": 0.6, "placed": 1.0}


def support_features(corpus: Corpus, found: Candidate) -> dict[str, float]:
    """What can be told before the model has read a post."""
    posts, terms = found.voices.posts, corpus.terms
    mass = {term: share * float(terms.weight[term]) for term, share in found.shares.items()}
    countries = Counter(country for post in posts for country in sorted(corpus.countries[post]))
    country, naming = countries.most_common(1)[0] if countries else (0, 0)
    place = corpus.places.get(country)
    observed = {term: share * found.voices.count for term, share in found.shares.items()}

    def dev(floor):
        return [
            o * math.log(o / e) - o + e for t, o in observed.items() if (e := terms.expected[t] + floor) < o
        ]

    return {
        "bias": 1.0,
        "voices": math.log(found.voices.count),
        "posts": math.log(min(len(found.posts), 2 * found.voices.count)),
        "surprise": math.log1p(sum(found.surprises.values())),
        "s3": math.log1p(sum(dev(0.3))),
        "s1": math.log1p(sum(dev(1))),
        "top": math.log1p(max(found.surprises.values())),
        "routine": sum(share * terms.routine[term] for term, share in mass.items()) / sum(mass.values()),
        "novel": sum(share * (terms.routine[term] == 0) for term, share in mass.items()) / sum(mass.values()),
        "habit": sum(share * (not terms.bursty[term]) for term, share in mass.items()) / sum(mass.values()),
        "shared": math.log(sum(found.shares.values())),
        "placed": fmean(bool(corpus.countries[post]) for post in posts),
        "place_surprise": math.log(place.posts / place.expected) if place else 0,
        "place_share": naming / len(posts) * found.voices.count / place.posts if place else 0,
        "place_rare": -math.log(place.expected / corpus.volume) if place else 0,
    }


def event_features(
    corpus: Corpus, found: Candidate, placement: Placement, reports: list[dict[str, float]], synopsis: int
) -> dict[str, float]:
    return (
        support_features(corpus, found)
        | {
            "main": placement.p_main,
            "confidence": placement.confidence,
            "local": float(len(corpus.places[placement.place_id].path) > 1),
        }
        | {
            name: fmean(report[name] for report in reports)
            for name in reports[0]
            if name not in ("placed", "late")
        }
        | {"s_" + name: value for name, value in reports[synopsis].items()}
    )


def logit(features: Mapping[str, float]) -> float:
    return sum(weight * features.get(name, 0) for name, weight in WEIGHTS.items())
