"""Means and maxima over the rows of tables, by group. Groups are numbered from 0, without gaps."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.int64]

ONE_TERM = 0.2  # what a product counts for if it all comes from one term
TINY = np.float32(1e-18)  # keeps a product of two squares from rounding to 0, which would drop its cell


def renumbered(groups: Integers) -> Integers:
    return np.unique(groups, return_inverse=True)[1]


def incidence(rows: Sequence[Collection[Hashable]]) -> csr_array:
    """A column for each thing that the rows hold."""
    columns: dict[Hashable, int] = {}
    held = [columns.setdefault(thing, len(columns)) for row in rows for thing in row]
    ends = np.cumsum([0, *map(len, rows)])
    return csr_array(
        (np.ones(len(held), np.float32), np.array(held, int), ends), (len(rows), len(columns) + 1)
    )


def averaging(groups: Integers, weights: Floats | None = None) -> csr_array:
    """Its product with a table is the mean of each group's rows."""
    weights = np.ones(len(groups)) if weights is None else weights
    shares = weights / np.bincount(groups, weights)[groups]
    return csr_array((shares.astype(np.float32), (groups, np.arange(len(groups)))))


def units(table: Any) -> Any:
    """The rows of a sparse or a dense table, at length 1."""
    return diags_array(1 / np.sqrt((table * table).sum(axis=1)).clip(min=1e-6)) @ table


def standings(groups: Integers, worth: Floats) -> Integers:
    """Each row's position in its group, from 0 for the worthiest. Of equals, the earlier leads."""
    order = np.lexsort((-worth, groups))
    standing = np.empty(len(groups), np.int64)
    standing[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return standing


def strongest(table: csr_array, k: int) -> tuple[Integers, Floats]:
    """The columns and the values of each row's k largest. None is negative, and a short row ends in zeros."""
    table.sort_indices()
    columns, values = np.zeros((table.shape[0], k), np.int64), np.zeros((table.shape[0], k))
    left, lengths = table.data.copy(), np.diff(table.indptr)
    rows = np.flatnonzero(lengths)
    starts, lengths = table.indptr[rows], lengths[rows]
    for standing in range(min(k, lengths.max(initial=0))):
        best = np.maximum.reduceat(left, starts)
        equal = np.flatnonzero(left == np.repeat(best, lengths))
        at = equal[np.searchsorted(equal, starts)]
        columns[rows, standing], values[rows, standing] = table.indices[at] * (best > 0), best
        left[at] = 0
    return columns, values


def disagreement(left: csr_array, right: csr_array) -> Floats:
    """For each pair of rows, how far both name places and have none in common."""
    named = np.outer(left.sum(axis=1).clip(max=1), right.sum(axis=1).clip(max=1))
    apart: Floats = (named - (left @ right.T).toarray()).clip(min=0)
    return apart


def likeness(left: csr_array, right: csr_array) -> csr_array:
    """Products of rows of terms. They count in full only if they rest on several: any two posts share one."""
    across = csr_array(right.T)
    # Terms weigh more than 0, so the two products fill the same cells, in the same order.
    products, squares = left @ across, _squared(left) @ _squared(across)
    from_one_term = squares.data / (products.data**2 + np.float32(1e-12))
    products.data *= (ONE_TERM + 2 * (1 - from_one_term)).clip(ONE_TERM, 1)
    return products


def _squared(table: csr_array) -> csr_array:
    return csr_array((table.data**2 + TINY, table.indices, table.indptr), table.shape)
