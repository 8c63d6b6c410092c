"""Fits the scorer that says where to cut a window's tree, and writes detection/grouping/scorer.json.

    python -m training.grouping DATA

It also scores each hashtag stream with a fit that left that stream out.
"""

import json
import random
import tempfile
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from burstmap.database import streams
from burstmap.detection.event import Detected, Findings
from burstmap.detection.grouping import cutting, method
from burstmap.detection.grouping.choosing import choose
from burstmap.detection.grouping.likeness import likeness, texts_of
from burstmap.detection.grouping.tree import grow
from burstmap.detection.grouping.window import kinds_of, window_of
from burstmap.detection.reading import stored_claims
from burstmap.detection.storing import store
from tools.benchmarks.quality import scored
from tools.benchmarks.setting import data_folder, database
from training.streams import CHATTER, ONLY_INCIDENTS, detect, happenings

# The share of the loss that each stream has.
FITTED_ON = {
    "ukraine": 1, "canada": 1, "chile": 0.6, "congress": 0.8, "events2012": 0.4, "sample": 0.1,
    "headlines-train": 0.4, "shootings-train": 0.15,
}  # fmt: skip
LEFT_OUT = ("ukraine", "canada", "chile", "events2012")
THINNED = (6, 15, 40, 150, 600)  # sizes of the small windows that are drawn from a large one's labelled posts
THINNED_SHARE = 0.3
TREES, DEPTH = 100, 4
# The features with which a branch's precision can only rise, or fall; and likewise its recall. Without these,
# it would go astray in windows unlike those that it has seen.
DIRECTIONS = (
    dict.fromkeys(["height", "meaning", "words", "coverage", "exclusive", "surprise", "sudden", "novel"], 1)
    | dict.fromkeys(["spread", "tagged", "dissent", "bare", "comment", "more_comment"], -1),
    {"exclusive": 1, "parent_height": -1},
)


class Lessons(NamedTuple):
    features: dict
    truth: np.ndarray  # each branch's precision and recall
    weights: np.ndarray  # the labelled texts that those rest on


def windows(conn, name):
    stream = streams.named(conn, name)
    query = "SELECT number FROM time_window WHERE stream_id = %s ORDER BY 1"
    for (number,) in conn.execute(query, [stream.stream_id]).fetchall():
        if (choice := choose(conn, stream, number)).posts:
            claims = stored_claims(conn, stream, [number])
            yield number, window_of(conn, stream, number, choice, claims, kinds_of(conn))


def thinned(window, labels, size, chance):
    """As if the stream had only so many of its posts."""
    known = [at for at, post in enumerate(window.posts) if post.report.post_id in labels]
    posts = [window.posts[at] for at in sorted(chance.sample(known, min(size, len(known))))]
    share, used = len(posts) / len(window.posts), Counter(" ".join({p.report.terms for p in posts}).split())
    terms = window.terms._replace(
        voices=np.array([max(used[name], 1) for name in window.terms.names], float),
        recent=window.terms.recent * share,
        expected=window.terms.expected * share,
    )
    voices, recent = window.voices * share, window.recent_voices * share
    return replace(window, posts=posts, terms=terms, voices=voices, recent_voices=recent)


def grown(window):
    texts = texts_of(window)
    tree = grow(len(texts.first), partial(likeness, texts))
    nodes = cutting.candidates(tree)
    return texts, tree, nodes, cutting.features(window, texts, tree, nodes)


def lessons(window, labels, only_incidents, growth=None):
    """Precision and recall are counted over pairs, so that a sample of labels does not bias them."""
    texts, tree, nodes, features = growth or grown(window)
    ids = [[window.posts[at].report.post_id for at in own] for own in texts.posts]
    told = [next((labels[post] for post in own if post in labels), None) for own in ids]
    totals, truth, weights = Counter(told), np.zeros((len(nodes), 2)), np.zeros((len(nodes), 2))
    for row, node in enumerate(nodes):
        held = Counter(told[text] for text in tree.texts(node))
        known = held.total() - held[None]
        real = {label: n for label, n in held.items() if label not in (None, CHATTER)}
        others = (held.total() if only_incidents else known) - 1
        if known and others > 0:
            truth[row, 0], weights[row, 0] = sum(n * (n - 1) for n in real.values()) / others / known, known
        if several := {label: n for label, n in real.items() if totals[label] > 1}:
            weights[row, 1] = sum(several.values())
            truth[row, 1] = (
                sum(n * (n - 1) / (totals[label] - 1) for label, n in several.items()) / weights[row, 1]
            )
    kept = weights.any(axis=1)
    return Lessons({name: column[kept] for name, column in features.items()}, truth[kept], weights[kept])


def joined(parts, shares=None):
    """With `shares`, each part's weights add up to its share."""
    weights = [part.weights for part in parts]
    if shares:
        weights = [
            own * share / own.sum(axis=0).clip(min=1e-9) for own, share in zip(weights, shares, strict=True)
        ]
    features = {name: np.concatenate([part.features[name] for part in parts]) for name in parts[0].features}
    return Lessons(features, np.concatenate([part.truth for part in parts]), np.concatenate(weights))


def stream_lessons(name, its_windows, labels):
    labelled = [w for w in its_windows if any(post.report.post_id in labels for post in w.posts)]
    whole = joined([lessons(window, labels, name in ONLY_INCIDENTS) for window in labelled])
    if name in ONLY_INCIDENTS:
        return whole
    chance = random.Random(0)
    drawn = [
        thinned(w, labels, size, chance) for w in labelled for size in THINNED for _ in range(600 // size)
    ]
    small = joined([lessons(window, labels, False) for window in drawn])
    return joined([whole, small], [1 - THINNED_SHARE, THINNED_SHARE])


def fit(by_stream):
    taught = joined(list(by_stream.values()), [FITTED_ON[name] for name in by_stream])
    table, trees = np.column_stack(list(taught.features.values())), []
    for truth, weights, directions in zip(taught.truth.T, taught.weights.T, DIRECTIONS, strict=True):
        # A share is learnt as a yes and a no, each with its weight.
        weights = np.r_[weights * truth, weights * (1 - truth)] / weights.mean()
        rows = np.flatnonzero(weights)
        model = HistGradientBoostingClassifier(
            learning_rate=0.08, max_iter=TREES, max_depth=DEPTH, min_samples_leaf=100, l2_regularization=50,
            max_features=0.4, early_stopping=False, random_state=0,
            monotonic_cst=[directions.get(name, 0) for name in taught.features],
        ).fit(table[rows % len(table)], rows < len(table), weights[rows])  # fmt: skip
        bias = model._baseline_prediction.item()
        trees += [filled_out(tree.nodes, bias / TREES) for [tree] in model._predictors]
    tested, limits, leaves = map(np.array, zip(*trees, strict=True))
    names = np.array(list(taught.features))
    return {"features": names, "tested": tested, "limits": limits.round(4), "leaves": leaves.round(4)}


def filled_out(nodes, bias):
    """One of scikit-learn's trees, with each leaf repeated down to the full depth."""
    order, forks = [nodes[0]], 2**DEPTH - 1
    for at in range(forks):
        fork = order[at]
        order += [fork, fork] if fork["is_leaf"] else [nodes[fork["left"]], nodes[fork["right"]]]
    order = np.array(order)
    return order["feature_idx"][:forks], order["num_threshold"][:forks], order["value"][forks:] + bias


def write(scorer):
    lists = {name: values.tolist() for name, values in scorer.items()}
    cutting.FILE.write_text(json.dumps(lists, separators=(",", ":")).replace('],"', '],\n"') + "\n")


def scores(conn, data, name, its_windows, scorer, folder):
    """Stores the stream's events as this scorer finds them, and scores what the commands then list."""
    stream = streams.named(conn, name)
    detector = streams.detector(conn, stream.stream_id, "stories")
    for number, window in its_windows.items():
        texts, tree, nodes, features = grown(window)
        branches = cutting.best_branches(texts, tree, nodes, features, scorer)
        events = method.events(window, texts, branches, detector)
        store(conn, stream, "stories", Findings({number: Detected(events)}))
    conn.execute("SELECT link_stories(%s)", [stream.stream_id])
    return scored(data, name, name, "stories", folder)


def main():
    data = data_folder(__doc__)
    with database() as conn, tempfile.TemporaryDirectory() as folder:
        known, taught = {}, {}
        for name in FITTED_ON:
            detect(data, name)
            known[name] = dict(windows(conn, name))
            taught[name] = stream_lessons(name, known[name].values(), happenings(data, name))
        for name in LEFT_OUT:
            scorer = fit({other: own for other, own in taught.items() if other != name})
            print(name, json.dumps(scores(conn, data, name, known[name], scorer, Path(folder))), flush=True)
        write(fit(taught))


if __name__ == "__main__":
    main()
