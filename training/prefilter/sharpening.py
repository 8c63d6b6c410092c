"""Corrects the English weights for incidents by what the reader says of many unlabelled texts.

The labelled examples are too few to teach which business and sports news is harmless.
"""

import random
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from burstmap.claims.reader import Reader, Text
from burstmap.ingest.prefilter import features
from burstmap.ingest.prefilter.features import SHAPES, UNKNOWN, Seen
from burstmap.ingest.text.sentences import said
from training.prefilter.design import names
from training.student.corpus import texts

TEXTS = 240_000
TITLE_CASED = 0.25  # the share of them that is written as press releases are
DEVIATION = 3.0  # of a correction
MISSED, MISSED_DEATH = 3, 12  # what passing over an incident costs, beside reading a harmless text
STEPS = 200


def taught(data: Path) -> list[tuple[str, float, float]]:
    """Each text, the reader's chance that it is on an incident, and the cost of missing it."""
    chance = random.Random(0)
    chosen, reader, found = chance.sample(list(texts(data)), TEXTS), Reader(), []
    for start in range(0, TEXTS, 10_000):
        part = chosen[start : start + 10_000]
        for text, claim in zip(part, reader.read([Text(text) for text in part]), strict=True):
            if chance.random() < TITLE_CASED:
                text = " ".join(
                    word.title() if word.isalpha() and word.islower() else word for word in text.split(" ")
                )
            found.append((text, claim.p_incident, MISSED_DEATH if claim.killed else MISSED))
    return found


def sharpened(
    vocabulary: list[str], weights: NDArray[np.float64], lessons: list[tuple[str, float, float]], data: Path
) -> NDArray[np.float64]:
    """`weights` are those of the vocabulary's features, and then those of the shapes."""
    every, truth, cost = zip(*lessons, strict=True)
    table, truth, cost = _table(vocabulary, every), np.array(truth), np.array(cost)
    subjects = names(data)  # they tell only where the harm of those years was, and keep their one weight
    free = DEVIATION * np.array([name not in subjects for name in (*vocabulary, *SHAPES)])

    def loss(point: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = table @ (weights + free * point)
        total = (cost * truth) @ np.logaddexp(0, -odds) + (1 - truth) @ np.logaddexp(0, odds)
        slopes = (1 - truth) * expit(odds) - cost * truth * expit(-odds)
        return total + point @ point / 2, free * (slopes @ table) + point

    best = minimize(loss, np.zeros(len(weights)), jac=True, method="L-BFGS-B", options={"maxiter": STEPS})
    return weights + free * best.x


def _table(vocabulary: list[str], every: tuple[str, ...]) -> sparse.csr_array:
    """Its product with the weights is each text's log-odds."""
    column = {name: at for at, name in enumerate(vocabulary)}
    ends, columns, values, shapes = [0], [], [], []
    for text in every:
        post = Seen(text, said(text), "en")
        tokens = post.said.split()
        own = (name for token in tokens for name in features.of_token(token))
        known = [column.get(name, column[UNKNOWN]) for name in own if name in column or name.isalpha()]
        columns += known
        values += [float(features.damping(np.array(len(tokens))))] * len(known)
        if (opening := features.opening(features.first_token(tokens))) in column:
            columns.append(column[opening])
            values.append(1.0)
        ends.append(len(columns))
        shapes.append(features.shape(post, tokens))
    words = sparse.csr_array((values, columns, ends), (len(every), len(vocabulary)))
    return sparse.hstack([words, sparse.csr_array(np.array(shapes, float))], format="csr")
