"""How much an event matters: a linear model over its statistics, none of which knows its subject."""

import math
from collections.abc import Mapping
from statistics import fmean

from burstmap.detection.stories.corpus import Corpus
from burstmap.detection.stories.placing import Placement
from burstmap.detection.stories.reading import Reading

# Fitted by tests/benchmarks/fit_stories.py, but for those that it lists as set.
WEIGHTS = {
    "bias": -6.07,
    "support": 1.77,
    "agreement": 1.56,
    "surprise": 0.19,
    "cohesion": 2.74,
    "unseen": -0.64,
    "placed": 1.01,
    "place_surprise": 0.23,
    "place_share": 0.55,
    "place_confidence": 0.39,
    "local": 0.47,
    "counting": 1.39,
    "quoting": -0.31,
    "guessing": -1.38,
    "personal": -2.0,
    "asking": -2.0,
}


def features(corpus: Corpus, reading: Reading, placement: Placement) -> dict[str, float]:
    found, reports = reading.candidate, reading.reports
    voices, terms = found.voices.count, corpus.terms
    mass = {term: share * float(terms.weight[term]) for term, share in found.shares.items()}
    path = corpus.places[placement.place_id].path
    country = corpus.places[path[0]]
    placed = fmean(report["placed"] for report in reports)
    return {
        "bias": 1.0,
        # A report that is repeated or updated counts for more, but never for more than two.
        "support": math.log(min(len(found.posts), 2 * voices)),
        # The share of the voices that tell what the synopsis does.
        "agreement": math.log(fmean(min(vote, 1) for vote in reading.votes.values())),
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
        **{mark: float(reports[reading.best][mark]) for mark in ("quoting", "guessing")},
    }


def logit(statistics: Mapping[str, float]) -> float:
    return sum(weight * statistics[name] for name, weight in WEIGHTS.items())
