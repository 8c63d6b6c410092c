"""Wavelet (EDCoW, Weng and Lee 2011): an event is a group of terms whose wavelet entropy rises together."""

import math
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import entr

from .stream import Posts, incidence

TERMS = 10
SEGMENTS = 24  # points of a day's second signal
SAMPLES = 8  # points of the first signal in each segment, a power of two
VOCABULARY = 400  # the day's most frequent terms get a signal

Array = NDArray[np.float64]


def detect(posts: Posts, past: Sequence[Posts]) -> Iterator[list[str]]:
    """Communities in the graph of the signals' cross-correlations, the most significant first."""
    terms, frequencies = first_signals(posts, past)
    signals = entropy_rises(frequencies)
    power = (signals**2).sum(axis=1)
    kept = np.flatnonzero(power > np.median(power))
    if len(kept) < 2:
        return
    similarity = signals[kept] @ signals[kept].T
    np.fill_diagonal(similarity, 0)
    strong = similarity > np.median(similarity, axis=1, keepdims=True)
    graph = nx.from_numpy_array(similarity * (strong & strong.T))
    if not graph.edges:
        return
    groups = [graph.subgraph(nodes) for nodes in nx.community.louvain_communities(graph, seed=0)]
    for group in sorted((g for g in groups if g.edges), key=log_significance, reverse=True):
        ranked = sorted(group, key=lambda node: (-group.degree(node, "weight"), node))
        yield [terms[kept[node]] for node in ranked[:TERMS]]


def first_signals(posts: Posts, past: Sequence[Posts]) -> tuple[list[str], Array]:
    """The day's frequent terms, and the first signal of each, from one segment before midnight."""
    segment = timedelta(days=1) / SEGMENTS
    start = datetime.combine(posts[0].created_at, time()) - segment
    recent = [post for day in [*past[-1:], posts] for post in day if post.created_at >= start]
    terms, held = incidence(recent)
    today = held[-len(posts) :].sum(axis=0)
    frequent = np.argsort(-today, kind="stable")[: min(VOCABULARY, np.count_nonzero(today))]
    samples = np.array([(post.created_at - start) // (segment / SAMPLES) for post in recent])
    when = sparse.csr_array(samples[:, None] == np.arange((SEGMENTS + 1) * SAMPLES), dtype=float)
    counts = (held[:, frequent].T @ when).toarray()
    # DF-IDF without the IDF, which scales a term's whole signal and so cancels out of its entropy.
    return [terms[index] for index in frequent], counts / np.maximum(when.sum(axis=0), 1)


def entropy_rises(frequencies: Array) -> Array:
    """The second signal: by what share each segment raises the H-measure of the one before it."""
    segments = frequencies.reshape(len(frequencies), -1, SAMPLES)
    before = h_measure(segments[:, :-1])
    joined = h_measure(np.concatenate([segments[:, :-1], segments[:, 1:]], axis=-1))
    # After silence the share is undefined, so the rise itself stands in.
    return np.maximum(joined - before, 0) / np.where(before > 1e-9, before, 1)


def h_measure(signals: Array) -> Array:
    """The Shannon entropy of the energy across Haar scales, from 0 to 1, along the last axis."""
    energies = []
    while signals.shape[-1] > 1:
        even, odd = signals[..., ::2], signals[..., 1::2]
        energies.append(((even - odd) ** 2).sum(axis=-1) / 2)
        signals = (even + odd) / math.sqrt(2)
    energy = np.array([*energies, signals[..., 0] ** 2])
    total = energy.sum(axis=0)
    entropy: Array = entr(energy / np.where(total > 0, total, 1)).sum(axis=0)
    return entropy / math.log(len(energy))


def log_significance(group: nx.Graph) -> float:
    """The group's weight times e^1.5n / (2n)!, which holds that an event has few terms."""
    return math.log(group.size("weight")) + 1.5 * len(group) - math.lgamma(2 * len(group) + 1)
