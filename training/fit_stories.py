"""Fits the weights that choose a synopsis and rank events, on the stream headlines-train, and prints them.

    python -m training.fit_stories DATA

The ranker is fitted on the synopses of the weights in the source, so copy those in and run it again.
"""

import argparse
import math
from collections import Counter, defaultdict
from datetime import timedelta
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from burstmap.api import pipeline
from burstmap.database import streams
from burstmap.database.connection import connect
from burstmap.database.vocabulary import Method
from burstmap.detection import detectors
from burstmap.detection.stories import describing, method, ranking
from burstmap.detection.stories.communities import communities
from burstmap.detection.stories.window import read_window
from tools.benchmarks.scoring import scorer

STREAM = "headlines-train"
# Set by judgement. Headlines never ask, link or speak for themselves, as tweets do. And the scorer likes any
# long synopsis, while a reader wants one that names the event's place and no bystander.
SET_IN_SYNOPSIS = {"asking", "personal", "citing", "length", "placed", "abroad", "scattered"}
SET_IN_RANKING = {"asking", "personal"}
MOST_REPORTS = 8


def matches(data):
    """The items that each post confirms by the scorer's rule. An item's `reports` counts such posts."""
    score, path = scorer(data), data / f"streams/{STREAM}.jsonl.gz"
    posts = [
        (post["id"], score.day(post["created_at"]), score.words(post["text"])) for post in score.records(path)
    ]
    frequency = Counter(word for *_, words in posts for word in words)
    items_on, found = defaultdict(list), defaultdict(list)
    for item in score.truth_of(path):
        items_on[score.day(item["start"])].append(
            item | {"words": score.words(item["description"]), "reports": 0}
        )

    def weight(words):
        return sum(math.log(len(posts) / (1 + frequency[word])) for word in words)

    for post_id, day, words in posts:
        for offset in (-1, 0, 1):
            for item in items_on[day + timedelta(offset)]:
                common = words & item["words"]
                if len(common) >= score.SHARED_WORDS and weight(common) >= score.SHARED_WEIGHT * weight(
                    words
                ):
                    found[post_id].append(item)
                    item["reports"] = min(item["reports"] + (offset == 0), MOST_REPORTS)
    return found


def drafts(conn):
    stream = streams.named(conn, STREAM)
    detector = detectors.configure(conn, stream, Method.STORIES, detectors.MethodChanges())
    query = "SELECT number FROM time_window WHERE stream_id = %s ORDER BY number OFFSET 10"
    for (window,) in conn.execute(query, [stream.stream_id]).fetchall():
        corpus, roles = read_window(conn, stream, window, detector)
        for draft in method.drafts(corpus, communities(corpus), roles.judge, detector.terms, detector.level):
            yield corpus, draft


def fit(weights, already_set, rows, loss, penalty):
    """`loss` takes each row's score, and gives itself and its gradient."""
    free = [name for name in weights if name not in already_set]
    features = np.array([[row[name] for name in free] for row in rows], float)
    offset = np.array([sum(weights[name] * row[name] for name in already_set) for row in rows])
    penalties = np.array([penalty * (name != "bias") for name in free])

    def objective(fitted):
        value, gradient = loss(features @ fitted + offset)
        return value + penalties @ fitted**2, features.T @ gradient + 2 * penalties * fitted

    best = minimize(objective, np.zeros(len(free)), jac=True).x
    return weights | dict(zip(free, best.round(2).tolist(), strict=True))


def fit_synopsis(found, confirms):
    """A softmax over each event's voices should choose one that confirms much-reported items."""
    rows, events = [], []
    for corpus, draft in found:
        posts = draft.candidate.voices.posts
        worth = np.array([sum(i["reports"] ** 0.5 for i in confirms[corpus.posts[p].post_id]) for p in posts])
        if worth.any():
            events.append(
                (slice(len(rows), len(rows) + len(posts)), worth * len(posts) ** 0.5 / sum(worth > 0))
            )
            rows += describing.synopsis_features(corpus, draft.candidate)

    def loss(scores):
        logs = [(scores[part] - logsumexp(scores[part]), worth) for part, worth in events]
        gradients = [np.exp(log) * worth.sum() - worth for log, worth in logs]
        return -sum(log @ worth for log, worth in logs), np.concatenate(gradients)

    return fit(describing.SYNOPSIS_WEIGHTS, SET_IN_SYNOPSIS, rows, loss, penalty=1)


def fit_ranking(found, confirms, countries):
    """A logistic regression. An item in another country is a false match, and does not count."""
    reports = []
    for corpus, draft in found:
        country, items = countries[draft.placement.place_id], confirms[corpus.posts[draft.synopsis].post_id]
        true = [item for item in items if not item["countries"] or country in item["countries"].split()]
        reports.append(max((max(item["reports"], 1) for item in true), default=0))
    confirmed, weight = np.array(reports) > 0, np.maximum(reports, 1)

    def loss(scores):
        return weight @ (np.logaddexp(0, scores) - confirmed * scores), weight * (expit(scores) - confirmed)

    return fit(ranking.WEIGHTS, SET_IN_RANKING, [draft.features for _, draft in found], loss, penalty=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    pipeline.run(pipeline.Job(STREAM, files=[data / f"streams/{STREAM}.jsonl.gz"]))
    with connect() as conn:
        found, confirms = list(drafts(conn)), matches(data)
        countries = dict(conn.execute("SELECT place_id, country_code FROM burstmap.places").fetchall())
    print("SYNOPSIS_WEIGHTS =", fit_synopsis(found, confirms))
    print("WEIGHTS =", fit_ranking(found, confirms, countries))


if __name__ == "__main__":
    main()
