"""The maps from each encoder's unit vectors into the one space."""

import numpy as np

from burstmap.models.bert.encoder import Floats

CENTRING = 0.7  # the share of their mean that the multilingual vectors lose
WHITENING = 0.15  # 0.5 would give every direction the same variance


def evening(english: Floats, others: Floats) -> tuple[Floats, Floats]:
    """A matrix and an offset for the multilingual encoder, from its vectors of English and of other texts.

    Its vectors crowd into a cone, so that two unrelated French posts are closer than two English ones.
    Spread out, they can be held to the same thresholds.
    """
    centre = CENTRING * others.mean(axis=0)
    moments = [(part - centre).T @ (part - centre) / len(part) for part in (english, others)]
    variances, axes = np.linalg.eigh(2 / 3 * moments[0] + 1 / 3 * moments[1])
    matrix = axes * (variances / variances.mean() + 0.3) ** -WHITENING @ axes.T
    return matrix, -centre @ matrix


def rotation(vectors: Floats, targets: Floats) -> Floats:
    """The orthogonal matrix that brings the vectors closest to their targets (Procrustes)."""
    left, _, right = np.linalg.svd(vectors.T @ units(targets))
    matrix: Floats = left @ right
    return matrix


def units(rows: Floats) -> Floats:
    scaled: Floats = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return scaled
