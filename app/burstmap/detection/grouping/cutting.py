"""Where to cut the tree, so that one happening takes one branch. One learnt scorer judges every branch."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from burstmap.detection.grouping import settings
from burstmap.detection.grouping.agreement import Flags, Floats, dissent, outlying
from burstmap.detection.grouping.likeness import Integers, Texts
from burstmap.detection.grouping.tree import Tree
from burstmap.detection.grouping.window import ON_INCIDENTS, Window

FILE = Path(__file__).with_name("scorer.json")

# Boosted decision trees, which training/grouping.py fits. The children of node n are 2n + 1 and 2n + 2.
Scorer = Mapping[str, NDArray[Any]]
Features = Mapping[str, Floats]


class Branch(NamedTuple):
    texts: Integers
    quality: float  # the F-score that it is expected to have as one happening's event
    precision: float


@cache
def shipped() -> Scorer:
    return {name: np.array(values) for name, values in json.loads(FILE.read_bytes()).items()}


def cut(window: Window, texts: Texts, tree: Tree, scorer: Scorer) -> list[Branch]:
    nodes = candidates(tree)
    return best_branches(texts, tree, nodes, features(window, texts, tree, nodes), scorer)


def candidates(tree: Tree) -> Integers:
    """The nodes worth weighing. A branch that grows by one text at a time is weighed only now and then."""
    weighed, chosen = np.ones(len(tree.sizes)), []  # the largest size that was weighed at or below a node
    for node in range(len(tree.order), len(tree.sizes)):
        size, parent = tree.sizes[node], tree.parents[node]
        if (
            parent < 0
            or size >= settings.GROWTH * weighed[node]
            or tree.sizes[parent] >= settings.GROWTH * size
        ):
            chosen.append(node)
            weighed[node] = size
        if parent >= 0:
            weighed[parent] = max(weighed[parent], weighed[node])
    return np.array(chosen, int)


def features(window: Window, texts: Texts, tree: Tree, nodes: Integers) -> Features:
    """None of them knows a subject or a language."""
    means, sizes, parents = tree.means(nodes), tree.sizes[nodes], tree.parents[nodes]

    def between_texts(centres: Floats | csr_array) -> Floats:
        """The mean product of two different unit rows, from their mean."""
        return np.asarray(((centres * centres).sum(axis=1) * sizes - 1) / (sizes - 1))

    # A branch's own terms are those that several of its texts have, as far as they do.
    coverage = csr_array(means @ texts.usage)
    users = coverage.data * np.repeat(sizes, np.diff(coverage.indptr))
    shared = coverage.data * (users - 1).clip(min=0) / np.repeat(sizes - 1, np.diff(coverage.indptr))
    weights = shared * (texts.rarity * texts.burst)[coverage.indices] ** 2 + 1e-9

    def over_own_terms(values: Floats) -> Floats:
        firsts = coverage.indptr[:-1]
        return np.asarray(np.add.reduceat(weights * values, firsts) / np.add.reduceat(weights, firsts))

    terms = window.terms
    surprise = np.log((terms.voices + 1) / (terms.expected + 1)).clip(-1, 4) * bool(window.recent_voices)
    novelty = surprise.clip(min=0) + texts.suddenness
    times = (texts.hours - texts.hours.mean()) / (texts.hours.std() + 0.001)
    comments = np.array([post.claim.p_comment for post in texts.first])
    in_town = texts.p_incident * [incident.is_in_town for incident in texts.incidents]
    smaller = np.full(len(tree.sizes) + 1, len(tree.order))
    np.minimum.at(smaller, tree.parents, tree.sizes)
    return {
        # Its place in the tree
        "size": np.log(sizes),
        "height": tree.heights[nodes],
        "parent_height": np.where(parents < 0, settings.LEAST_LIKENESS, tree.heights[parents]),
        "parent_size": np.where(parents < 0, 0, np.log(tree.sizes[parents] / sizes)).clip(max=3),
        "balance": smaller[nodes] / sizes,
        # How alike its texts are
        "meaning": between_texts(means @ texts.meanings),
        "words": between_texts(means @ texts.words),
        "spread": np.sqrt((means @ times**2 - (means @ times) ** 2).clip(0, 4) * sizes / (sizes - 1)),
        # Its own terms
        "coverage": over_own_terms(coverage.data),
        "exclusive": over_own_terms(users / texts.users[coverage.indices]),
        "surprise": over_own_terms(surprise[coverage.indices]),
        "sudden": over_own_terms(texts.suddenness[coverage.indices]),
        "tagged": over_own_terms(texts.tagged[coverage.indices]),
        "novel": np.log1p(np.add.reduceat(shared * novelty[coverage.indices], coverage.indptr[:-1])),
        # What it claims
        "incident": means @ texts.p_incident,
        "placed": means @ in_town,
        "dissent": dissent(texts.incidents, in_town, means),
        # How it is written
        "bare": means @ (1 / (1 + (texts.usage @ (1 - texts.tagged)).clip(min=0))),
        "comment": means @ comments,
        "more_comment": means @ comments - comments.mean(),
    }


def predict(scorer: Scorer, known: Features) -> tuple[Floats, Floats]:
    """For a text of each branch: the share of the others that are on its happening, and the share of the
    others on its happening that are in the branch."""
    table = np.column_stack([known[name] for name in scorer["features"]])
    tested, limits, leaves = scorer["tested"], scorer["limits"], scorer["leaves"]
    trees, forks = np.arange(len(tested)), tested.shape[1]
    at = np.zeros((len(table), len(trees)), int)
    for _ in range(forks.bit_length()):
        at = 2 * at + 1 + (np.take_along_axis(table, tested[trees, at], axis=1) > limits[trees, at])
    # The first half of the trees are the precision's.
    precision, recall = (expit(half.sum(axis=1)) for half in np.hsplit(leaves[trees, at - forks], 2))
    # Pairs across the two halves count for less if those are far less alike than the branch is on the whole.
    within = settings.MEANING_SHARE * known["meaning"] + (1 - settings.MEANING_SHARE) * known["words"]
    loose = 1 - (known["height"] / (settings.LOOSE * within).clip(min=1e-6)).clip(max=1)
    across = 2 * known["balance"] * (1 - known["balance"])
    return precision * (1 - np.maximum(known["dissent"], loose * across)), recall


def best_branches(texts: Texts, tree: Tree, nodes: Integers, known: Features, scorer: Scorer) -> list[Branch]:
    """Of all ways to cut the tree, the one in which the texts' qualities add up to most."""
    precision, recall = predict(scorer, known)
    # The scorer has seen few windows of a handful of posts. Reports that are plainly alike need none, and
    # like reports that agree on their town and type are never parted. Those that plainly disagree always are.
    heights = tree.heights[nodes]
    placed = known["placed"] >= settings.AGREED_SHARE
    agreed = placed & (known["dissent"] <= settings.AGREED_DISSENT) & (heights >= settings.AGREED)
    alike = heights >= np.interp(known["incident"], (0, 1), (settings.PLAIN_HARMLESS, settings.PLAIN))
    plain = (agreed | alike) * settings.PLAIN_QUALITY * (1 - known["comment"]) ** 2
    plain *= 1 - known["dissent"]
    precision = np.maximum(precision, plain)
    learnt = (1 + settings.RECALL_WEIGHT) * precision * recall / (settings.RECALL_WEIGHT * precision + recall)
    quality, precisions = np.zeros(len(tree.sizes)), np.ones(len(tree.sizes))
    quality[nodes] = np.maximum((precision >= settings.LEAST_PRECISION) * learnt, plain)
    quality[nodes[placed & (known["dissent"] >= settings.PARTED_DISSENT)]] = 0
    precisions[nodes] = precision.round(5)
    # An incident's report that stays alone is as good as it is unlike the rest.
    above = tree.parents[: len(tree.order)]
    isolation = np.where(above < 0, 1, 1 - tree.heights[above].clip(0, 1))
    quality[: len(tree.order)] = (settings.LONE_REPORT * texts.p_incident * isolation).clip(
        settings.UNGROUPED
    )
    quality = quality.round(5)

    whole, parted = (quality * tree.sizes).tolist(), [0.0] * (len(tree.sizes) + 1)
    parents = tree.parents.tolist()
    bound = set(nodes[agreed].tolist())
    for node, parent in enumerate(parents):
        if node in bound:
            whole[node] = max(whole[node], parted[node])
        parted[parent] += max(whole[node], parted[node])
    taken, branches = [False] * (len(parents) + 1), []
    for node in reversed(range(len(parents))):
        taken[node] = taken[parents[node]] or whole[node] >= parted[node]
        if taken[node] and not taken[parents[node]]:
            rows = np.sort(tree.texts(node))
            stray = _strays(texts, rows)
            branches += [Branch(row, settings.LONE_REPORT, 1) for row in rows[stray, None]]
            if not stray.all():
                branches.append(Branch(rows[~stray], float(quality[node]), float(precisions[node])))
    return branches


def _strays(texts: Texts, rows: Integers) -> Flags:
    """The first reports of deaths that a branch would hide: it is on other news, or lies elsewhere."""
    deadly = np.array([bool(texts.incidents[row].killed) for row in rows])
    if len(rows) == 1 or not deadly.any():
        return np.zeros(len(rows), bool)
    stances = [texts.first[row].stance for row in rows]
    on_incident = sum(stance in ON_INCIDENTS for stance in stances)
    if len(rows) - stances.count("comment") > 2 * on_incident:
        return deadly
    return np.asarray(deadly & outlying([texts.incidents[row] for row in rows]))
