"""Rows of features, each with its truth and its weight, for each of the method's linear models."""

from collections import Counter

import numpy as np

from burstmap.detection.stories import describing
from burstmap.detection.stories.merging import pair_features
from burstmap.detection.stories.parameters import LEADERS, weigh
from burstmap.detection.stories.tables import incidence, standings
from training.stories.truth import CHATTER

MAJOR = 5  # reports


def _rows(features, kept, truth, weight):
    columns = {name: np.broadcast_to(column, kept.shape)[kept] for name, column in features.items()}
    return columns | {"truth": truth[kept], "weight": weight[kept]}


def _tallies(groups, labels):
    """For each group: its labelled posts by happening, and how many are labelled at all."""
    told = [Counter() for _ in groups.voices]
    for post, group in zip(groups.corpus.posts, groups.of_post, strict=True):
        if post.post_id in labels:
            told[group][labels[post.post_id]] += 1
    labelled = np.array([each.total() for each in told], float)
    for each in told:
        del each[CHATTER]
    return told, labelled


def purity(groups, features, labels):
    """The share of a group's labelled posts that tell its commonest happening."""
    told, labelled = _tallies(groups, labels)
    commonest = np.array([max(each.values(), default=0) for each in told])
    return _rows(
        features, (labelled > 0) & (groups.voices > 1), commonest / labelled.clip(min=1), labelled**0.5
    )


def pairs(found, labels, all_labelled):
    """The share of two groups' pairs of labelled posts that tell one happening."""
    groups = found.groups
    told, labelled = _tallies(groups, labels)
    counts = incidence([list(each.elements()) for each in told])
    if not all_labelled:  # a post without a label is then of no labelled happening
        labelled = np.bincount(groups.of_post).astype(float)
    order = np.argsort(-groups.voices, kind="stable")
    leaders = order[:LEADERS]
    same = (counts[order] @ counts[leaders].T).toarray()
    compared = np.outer(labelled[order], labelled[leaders])
    features = pair_features(groups, found.reading, order, leaders)
    telling = counts.sum(axis=1) > 0
    kept = np.tril(compared > 0, -1) & (telling[order, None] | telling[leaders]) & (features["meaning"] > 0.2)
    return _rows(features, kept & ~features["distinct"], same / compared.clip(min=1), compared**0.25)


def evidence(found, labels):
    """Whether a post tells a happening, in a group whose other labelled posts mostly tell one."""
    groups = found.groups
    told, labelled = _tallies(groups, labels)
    truth, kept = np.zeros(len(groups.of_post)), np.zeros(len(groups.of_post), bool)
    for at, (post, group) in enumerate(zip(groups.corpus.posts, groups.of_post, strict=True)):
        if label := labels.get(post.post_id):
            others = told[group] - Counter([label])
            if others and 3 * max(others.values()) >= labelled[group] - 1:
                kept[at], truth[at] = True, others[label] == max(others.values())
    return _rows(
        describing.post_features(groups, found.reading),
        kept,
        truth,
        labelled[groups.of_post].clip(min=1) ** -0.5,
    )


def synopses(found, worth_of):
    """Each post with its worth as its group's synopsis."""
    groups = found.groups
    worth = np.array([worth_of(post) for post in groups.corpus.posts], float)
    known = ~np.isnan(worth)
    worth = np.nan_to_num(worth)
    worthy, sizes = (np.bincount(groups.of_post, each)[groups.of_post] for each in (worth > 0, known))
    kept = known & (worthy > 0) & (sizes > 1) & (groups.voices[groups.of_post] > 1)
    features = describing.post_features(groups, found.reading) | {"group": groups.of_post}
    return _rows(features, kept, worth, sizes**0.5 / worthy.clip(min=1))


def reported(groups, confirms):
    """Whether some post of a group confirms an item of Wikipedia's, weighted by the item's reports."""
    reports = np.zeros(len(groups.voices))
    np.maximum.at(reports, groups.of_post, [_reports(confirms, post) for post in groups.corpus.posts])
    return _rows(groups.features, groups.voices > 0, (reports > 0) * 1.0, reports.clip(min=1))


def _reports(confirms, post):
    return max((max(item["reports"], 1) for item in confirms.get(post.post_id, ())), default=0)


def news(found, confirms, fitted):
    """How far a group's synopsis confirms a major item of Wikipedia's: one that many posts report."""
    groups = found.groups
    worth = weigh(fitted.synopsis, describing.post_features(groups, found.reading))
    best = np.flatnonzero(standings(groups.of_post, worth) == 0)
    reports = np.zeros(len(groups.voices))
    reports[groups.of_post[best]] = [_reports(confirms, groups.corpus.posts[post]) for post in best]
    return _rows(
        found.features(fitted), groups.voices > 1, (reports.clip(max=MAJOR) / MAJOR), reports.clip(min=1)
    )
