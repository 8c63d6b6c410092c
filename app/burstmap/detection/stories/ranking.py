"""How much an event matters: a linear model over its statistics, none of which knows its subject."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean

from burstmap.detection.stories.candidates import Candidate
from burstmap.detection.stories.corpus import Corpus
from burstmap.detection.stories.placing import Placement

# Fitted by tests/benchmarks/fit_stories.py, but for those that it lists as set.
WEIGHTS = {
    "bias": -7.0,
    "support": 1.6,
    "surprise": 0.16,
    "cohesion": 3.97,
    "unseen": -0.99,
    "placed": 0.99,
    "place_surprise": 0.19,
    "place_share": 0.96,
    "place_confidence": 0.46,
    "local": 0.51,
    "counting": 1.43,
    "quoting": -0.11,
    "guessing": -0.9,
    "personal": -2.0,
    "asking": -2.0,
}


def features(
    corpus: Corpus,
    found: Candidate,
    placement: Placement,
    reports: Sequence[Mapping[str, float]],
    synopsis: int,
) -> dict[str, float]:
    """`reports` has the synopsis features of each voice's post, and `synopsis` is the best one's position."""
    voices, terms = found.voices.count, corpus.terms
    mass = {term: share * float(terms.weight[term]) for term, share in found.shares.items()}
    path = corpus.places[placement.place_id].path
    country = corpus.places[path[0]]
    placed = fmean(report["placed"] for report in reports)
    return {
        "bias": 1.0,
        # A report that is repeated or updated counts for more, but never for more than two.
        "support": math.log(min(len(found.posts), 2 * voices)),
        "surprise": math.log1p(sum(found.surprises.values())),
        "cohesion": fmean(report["central"] for report in reports),
        # Names that were never seen before all burst together, which overstates the surprise.
        "unseen": sum(share for term, share in mass.items() if not terms.routine[term]) / sum(mass.values()),
        "placed": placed,
        "place_surprise": math.log(country.posts / country.expected),
        "place_share": min(placed * voices / country.posts, 1),
        "place_confidence": placement.confidence,
        "local": float(len(path) > 1),
        **{mark: fmean(report[mark] for report in reports) for mark in ("counting", "personal", "asking")},
        **{mark: float(reports[synopsis][mark]) for mark in ("quoting", "guessing")},
    }


def logit(statistics: Mapping[str, float]) -> float:
    return sum(weight * statistics[name] for name, weight in WEIGHTS.items())
