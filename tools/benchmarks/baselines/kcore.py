"""KCore (Meladianos et al. 2015): an event is the innermost core of the day's graph of words."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .stream import Posts, incidence

TERMS = 10
SHARED_TERMS = 2  # a post with this many of an event's terms belongs to it


def detect(posts: Posts, past: Sequence[Posts]) -> Iterator[list[str]]:
    """The terms with the highest core numbers, then the same without their posts, and so on."""
    terms, held = incidence(posts)
    while (graph := graph_of_words(held)).nnz:
        cores = core_numbers(graph)
        best = np.lexsort((-graph.sum(axis=1).round(9), -cores))[:TERMS]
        best = best[cores[best] > 0]
        yield [terms[index] for index in best]
        shared = held[:, best].sum(axis=1)
        held = held[shared < min(SHARED_TERMS, shared.max())]


def graph_of_words(held: sparse.csr_array) -> sparse.csr_array:
    """A post of n terms adds 1/(n - 1) to each of their pairs, and so 1 to the degree of each."""
    share = 1 / np.maximum(held.sum(axis=1) - 1, 1)
    upper = sparse.triu(held.T @ held.multiply(share[:, None]), k=1)
    return sparse.csr_array(upper + upper.T)


def core_numbers(graph: sparse.csr_array) -> NDArray[np.float64]:
    """Weighted cores, by peeling off the node of least degree. NetworkX has only unweighted ones."""
    degrees = graph.sum(axis=1)
    cores = np.zeros(len(degrees))
    starts, neighbours, weights = graph.indptr.tolist(), graph.indices, graph.data
    level = 0.0
    for _ in range(len(degrees)):
        node = degrees.argmin()
        cores[node] = level = max(level, degrees[node])
        degrees[node] = np.inf
        edges = slice(starts[node], starts[node + 1])
        degrees[neighbours[edges]] -= weights[edges]
    return cores.round(9)  # so that rounding errors break no tie
