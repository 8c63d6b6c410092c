"""Fits the method's linear models, each on what the steps before it give."""

from dataclasses import replace

import numpy as np

from burstmap.detection.stories import clustering, method
from burstmap.detection.stories.groups import Groups
from burstmap.detection.stories.parameters import weigh
from training.stories import examples, linear
from training.stories.truth import CHATTER

NEWS = "headlines-train"
# Each model's features, with the sign that each weight must have, or 0.
PROMISE = {
    "voices": 1, "few": -1, "report": 1, "incident": 1, "surprise": 1, "cohesion": 1, "third_term": 1,
    "placed": 1, "replies": -1, "chance": -1,
}  # fmt: skip
MERGING = {
    "words": 1, "meaning": 1, "own_meaning": 1, "crowded_meaning": 0, "leading_meaning": 1,
    "other_country": -1, "other_region": -1, "same_region": 1, "far": -1, "same_type": 1,
    "same_disaster": 1, "hours_apart": -1, "voices": 0, "report": 0,
}  # fmt: skip
EVIDENCE = {
    "central": 1,
    "meaning": 1,
    "vouched": 1,
    "report": 1,
    "read_report": 1,
    "group_report": 0,
    "crowding": 0,
}
REAL = {
    "surprise": 1, "chance": -1, "copies": -1, "report": 1, "read_report": 1, "cohesion": 1,
    "third_term": 1, "exclusive": 1, "agreement": 1, "replies": -1, "placed": 1, "local": 1,
    "one_type": 1,
}  # fmt: skip
RANK = {
    "voices": 1, "few": -1, "copies": 0, "real": 1, "surprise": 1, "third_term": 1, "exclusive": 0,
    "unseen": 0, "placed": 1, "local": 0, "counting": 0, "read_incident": 0, "harm": 0, "politics": 0,
    "business": 0, "agreement": 1,
}  # fmt: skip
SYNOPSIS = {"rambling": -1, "detail": 0, "report": 1, "incident": 0, "placed": 1, "local": 1}
# Set by judgement. The scorer likes any synopsis with many of an item's words, while a reader wants a
# statement of what all the posts say, and no list of the day's news.
SET_IN_SYNOPSIS = {
    "central": 1.2, "meaning": 0.5, "shared": 0.7, "length": 0.6, "read_report": 0.12, "listing": -0.6,
    "asking": -0.6,
}  # fmt: skip


def _logistic(signs, *parts):
    """Each part is some tables of rows, and what all those rows weigh together."""
    tables = [(linear.stacked(rows), total) for rows, total in parts]
    table = linear.stacked(
        [each | {"weight": each["weight"] * total / each["weight"].sum()} for each, total in tables]
    )
    return linear.logistic(table, signs, table["truth"], table["weight"])


def promise(windows, labels, confirms, fitted):
    def grouped(stream):
        return [Groups(w.corpus, clustering.by_words(w.corpus, fitted)) for w in windows[stream]]

    told = [examples.reported(groups, confirms) for groups in grouped(NEWS)]
    pure = {s: [examples.purity(g, g.features, labels[s]) for g in grouped(s)] for s in ("ukraine", "sample")}
    return replace(
        fitted, promise=_logistic(PROMISE, (told, 2000), (pure["ukraine"], 1000), (pure["sample"], 500))
    )


def merging(found, labels, fitted):
    rows = {s: [examples.pairs(f, labels[s], s not in (NEWS, "crises")) for f in found[s]] for s in found}
    # A crisis's label covers all that is said of it, which is right only for a widespread disaster.
    disasters = [
        {name: column[each["same_disaster"] > 0.5] for name, column in each.items()}
        for each in rows["crises"]
    ]
    parts = (rows["ukraine"], 150_000), (rows["events2012"], 6000), (rows[NEWS], 40_000), (disasters, 100)
    return replace(fitted, merging=_logistic(MERGING, *parts))


def evidence(found, labels, fitted):
    totals = {"ukraine": 500, "events2012": 150, "sample": 50}
    parts = [([examples.evidence(f, labels[s]) for f in found[s]], total) for s, total in totals.items()]
    return replace(fitted, evidence=_logistic(EVIDENCE, *parts))


def real(found, labels, fitted):
    totals = {"ukraine": 2000, "sample": 250, "events2012": 300}
    parts = [
        ([examples.purity(f.groups, f.features(fitted), labels[s]) for f in found[s]], t)
        for s, t in totals.items()
    ]
    return replace(fitted, real=_logistic(REAL, *parts))


def synopsis(found, labels, confirms, fitted):
    worth = {
        NEWS: lambda post: sum(item["reports"] ** 0.5 for item in confirms.get(post.post_id, ())),
        "ukraine": lambda post: {None: np.nan, CHATTER: 0}.get(labels["ukraine"].get(post.post_id), 6),
    }
    tables = [examples.synopses(f, worth_of) for stream, worth_of in worth.items() for f in found[stream]]
    table = linear.stacked(
        [each | {"group": each["group"] * len(tables) + n} for n, each in enumerate(tables)]
    )
    groups = np.unique(table["group"], return_inverse=True)[1]
    worth = table["truth"] * table["weight"]
    free = linear.choice(table, SYNOPSIS, groups, worth, weigh(SET_IN_SYNOPSIS, table))
    return replace(fitted, synopsis=free | SET_IN_SYNOPSIS)


def rank(found, confirms, fitted):
    return replace(
        fitted, rank=_logistic(RANK, ([examples.news(f, confirms, fitted) for f in found[NEWS]], 5000))
    )


def fit(material, windows, labels, confirms, fitted):
    """Gives the parameters, and each stream's windows as they stand before merging."""
    fitted = promise(windows, labels, confirms, fitted)
    grouped = {
        s: [method.regrouped(w.corpus, material.read, fitted, lone_reports=s == NEWS) for w in windows[s]]
        for s in windows
    }
    fitted = merging(grouped, labels, fitted)
    found = {s: [method.joined(f, fitted) for f in grouped[s]] for s in grouped if s != "crises"}
    fitted = evidence(found, labels, fitted)
    found = {s: [method.without_chatter(f, fitted) for f in found[s]] for s in found}
    fitted = synopsis(found, labels, confirms, real(found, labels, fitted))
    return rank(found, confirms, fitted), grouped
