"""How much an event matters: a linear model over its statistics, none of which knows its subject."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean

from burstmap.detection.stories.candidates import Candidate
from burstmap.detection.stories.corpus import Corpus
from burstmap.detection.stories.placing import Placement

# Fitted by tests/benchmarks/fit_stories.py.
WEIGHTS = {
    "bias": -5.99,
    "support": 1.13,
    "surprise": 0.14,
    "cohesion": 2.55,
    "unseen": -0.87,
    "placed": 0.81,
    "place_surprise": 0.23,
    "place_share": 0.93,
    "place_confidence": 0.18,
    "local": 0.53,
    "counting": 1.5,
    "personal": -2.0,
    "quoting": -0.32,
    "guessing": -0.96,
    "asking": -0.08,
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
        "counting": fmean(report["counting"] for report in reports),
        "personal": fmean(report["personal"] for report in reports),
        **{mark: float(reports[synopsis][mark]) for mark in ("quoting", "guessing", "asking")},
    }


def logit(statistics: Mapping[str, float]) -> float:
    return sum(weight * statistics[name] for name, weight in WEIGHTS.items())
