"""Emerge (Cataldi et al. 2010): terms of high energy, and the strongly connected topics around them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from .stream import Posts, incidence

TERMS = 10

Vector = NDArray[np.float64]


def detect(posts: Posts, past: Sequence[Posts]) -> Iterator[list[str]]:
    """The topics that hold an emerging term, by the mean energy of their terms."""
    terms, held = incidence(posts)
    energy = energies(terms, posts, past)
    emerging = energy > np.maximum(energy, 0).mean()
    _, topic_of = connected_components(topic_graph(held), connection="strong")
    topics = [np.flatnonzero(topic_of == topic) for topic in dict.fromkeys(topic_of[emerging])]
    for topic in sorted(topics, key=lambda topic: -energy[topic].mean()):
        if len(topic) > 1:
            yield [terms[index] for index in sorted(topic, key=lambda index: -energy[index])[:TERMS]]


def nutrition(posts: Posts) -> dict[str, float]:
    """Each term's sum of augmented frequencies. With no follower graph, every author has authority 1."""
    total: dict[str, float] = defaultdict(float)
    for post in posts:
        counts = Counter(post.terms)
        most = max(counts.values())
        for term, count in counts.items():
            total[term] += 0.5 + 0.5 * count / most
    return total


def energies(terms: Sequence[str], posts: Posts, past: Sequence[Posts]) -> Vector:
    """The rise in squared nutrition over each earlier day, divided by that day's age, and summed."""
    squares = np.array([[fed.get(term, 0) for term in terms] for fed in map(nutrition, [*past, posts])]) ** 2
    energy: Vector = 1 / np.arange(len(past), 0, -1) @ (squares[-1] - squares[:-1])
    return energy


def topic_graph(held: sparse.csr_array) -> sparse.csr_array:
    """An arc from each term to those most correlated with it."""
    posts, size = held.shape
    counts = held.sum(axis=0)
    together = sparse.coo_array(held.T @ held)
    source, target = together.coords
    weights = correlation(together.data, counts[source], counts[target], posts) * (source != target)
    graph = sparse.csr_array((np.maximum(weights, 0), (source, target)), (size, size))
    graph.eliminate_zeros()
    for start, end in pairwise(graph.indptr):
        arcs = graph.data[start:end]
        if len(arcs):
            arcs[arcs < cutoff(arcs)] = 0
    graph.eliminate_zeros()
    return graph


def correlation(both: Vector, first: Vector, second: Vector, posts: int) -> Vector:
    """How well the second term tells the posts of the first from the rest. Halves keep the odds finite."""
    only_first, only_second = first - both, second - both
    neither = posts - first - only_second
    odds = (both + 0.5) * (neither + 0.5) / ((only_first + 0.5) * (only_second + 0.5))
    return np.log(odds) * np.abs(both / first - only_second / np.maximum(posts - first, 1))


def cutoff(values: Vector) -> float:
    """The value before the critical drop, the first to reach the mean of the drops up to the largest."""
    ranked = np.sort(values)[::-1]
    drops = ranked[:-1] - ranked[1:]
    if not drops.any():
        return float(ranked[-1])
    leading = drops[: drops.argmax() + 1]
    return float(ranked[(leading >= leading.mean()).argmax()])
