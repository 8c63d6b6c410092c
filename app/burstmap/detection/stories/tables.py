"""Means and maxima over the rows of tables, by group. Groups are numbered from 0, without gaps."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.int64]

ONE_TERM = 0.2  # what a product counts for if it all comes from one term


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
    """The columns and the values of each row's k largest. A shorter row ends in zeros."""
    table.sort_indices()
    rows = np.repeat(np.arange(table.shape[0]), np.diff(table.indptr))
    standing = standings(rows, table.data)
    top = standing < k
    columns, values = np.zeros((table.shape[0], k), np.int64), np.zeros((table.shape[0], k))
    columns[rows[top], standing[top]] = table.indices[top]
    values[rows[top], standing[top]] = table.data[top]
    return columns, values


def disagreement(left: csr_array, right: csr_array) -> Floats:
    """For each pair of rows, how far both name places and have none in common."""
    named = np.outer(left.sum(axis=1).clip(max=1), right.sum(axis=1).clip(max=1))
    apart: Floats = (named - (left @ right.T).toarray()).clip(min=0)
    return apart


def likeness(left: csr_array, right: csr_array) -> Floats:
    """Products of rows of terms. They count in full only if they rest on several: any two posts share one."""
    products = (left @ right.T).toarray()
    from_one_term = ((left * left) @ (right * right).T).toarray() / (products * products + np.float32(1e-12))
    return np.asarray(products * (ONE_TERM + 2 * (1 - from_one_term)).clip(ONE_TERM, 1))
