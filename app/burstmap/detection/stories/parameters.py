"""The method's numbers. training/stories fits them, and writes parameters.json."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from burstmap.detection.stories.tables import Floats

FILE = Path(__file__).with_suffix(".json")

# Bounds on a window's cost, which are chosen and not fitted.
LEAST_REPORT = 0.08  # SQL passes over posts with a lower p_report
BLOCK = 1200  # texts whose terms are compared at once
FEWEST_READ, MOST_READ = 150, 4500  # texts that the encoder reads, in general news and in a hashtag stream
FEWEST_SKIMMED = 40  # candidates. A window with fewer is read by the encoders alone
LEADERS = 300  # groups that others may join

Weights = Mapping[str, float]
Features = Mapping[str, Any]  # arrays that broadcast together


@dataclass(frozen=True)
class Parameters:
    same_words: float  # the mean cosine of terms at which two groups are one
    same_meaning: float  # and the likeness of terms and meaning, among the texts that are read
    meaning_share: float  # of that likeness
    likeness_lost_in_a_day: float
    other_country: float  # the share of their likeness that two posts lose if they name different ones
    other_region: float
    other_type: float  # or if they report different kinds of incident
    same_happening: float  # the log-odds of `merging` at which two groups are one
    least_evidence: float  # the log-odds of `evidence` under which a post is chatter on the event's topic
    least_report: float  # and the sum of the two report models' log-odds, under which it is chatter anyway
    least_real: float  # the probability of `real` under which a group is no event
    many_reports: int  # unless it has so many voices that report
    crowded_real: float  # in a stream on one subject, events rank by voices times this power of `real`
    least_incident: float  # for a lone report
    least_named: float  # the support for a country, per root of the voices, under which there is no place
    least_site: float  # the share of its parent's support that makes a region or a town the site
    least_seat: float  # the same for a decision or a statement, which seldom has a site
    # Linear models. None of their features knows a subject.
    promise: Weights  # a group is worth reading
    merging: Weights
    evidence: Weights
    real: Weights  # a group's posts tell one happening
    rank: Weights  # in general news
    synopsis: Weights


def weigh(weights: Weights, features: Features) -> Floats:
    total = sum(weight * features[name] for name, weight in weights.items() if name != "bias")
    return np.asarray(total + weights.get("bias", 0))


FITTED = Parameters(**json.loads(FILE.read_bytes()))
