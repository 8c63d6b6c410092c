"""A network far smaller than BERT, which training/skim distils from it: word vectors and three convolutions.

The texts' tokens lie end to end in one table. Products are of whole numbers, which BLAS sums exactly in any
order, so a text's result does not depend on its neighbours.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.sparse import csr_array

from burstmap.models.bert.encoder import Floats, Integers, Item

SHIPPED = Path(__file__).with_name("skimmers")
REACHES = (1, 2, 4)  # how far to either side each convolution looks
BATCH = 64  # texts, whose tables stay in the processor's cache
LARGEST = 127  # of the whole numbers. A sum of a thousand products of two is still exact in float32


class Passages:
    def __init__(self, texts: Sequence[Sequence[int]]) -> None:
        self.lengths = np.fromiter(map(len, texts), np.int64)
        self.starts = self.lengths.cumsum() - self.lengths
        self.tokens = np.fromiter(chain.from_iterable(texts), np.int64)
        self.owners = np.repeat(np.arange(len(texts)), self.lengths)

    def beside(self, step: int) -> Integers:
        """For each token, the row of the one so many steps on, or else of its text's opening or closing."""
        rows = np.arange(len(self.tokens)) + step
        return rows.clip(self.starts[self.owners], (self.starts + self.lengths - 1)[self.owners])

    def means(self, rows: Floats) -> Floats:
        return means(rows, self.starts, self.lengths)


def in_batches(items: list[Item]) -> Iterator[list[Item]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))


def means(rows: Floats, starts: Integers, lengths: Integers) -> Floats:
    """Of each run of rows."""
    ends = np.concatenate([[0], lengths.cumsum()])
    members = np.arange(ends[-1]) + np.repeat(starts - ends[:-1], lengths)
    shares = np.repeat(1 / lengths, lengths).astype(np.float32)
    return np.asarray(csr_array((shares, members, ends), (len(starts), len(rows))) @ rows)


def evened(rows: Floats) -> Floats:
    """Each row scaled to a mean square of 1."""
    return np.asarray(rows / np.sqrt((rows * rows).mean(axis=1, keepdims=True)))


class Skimmer:
    """Each of its tables and layers has rows of bytes, and a scale for each row."""

    def __init__(self, path: Path) -> None:
        self._weights = load_file(path)

    def look_up(self, table: str, keys: Integers) -> Floats:
        rows: Floats = self._weights[table][keys] * self._weights[f"{table}.scale"][keys, None]
        return rows

    def dense(self, layer: str, rows: Floats) -> Floats:
        scale = np.abs(rows).max(axis=1, keepdims=True).clip(min=1e-9) / LARGEST
        result: Floats = np.rint(rows / scale) @ self._weights[layer].T.astype(np.float32)
        result *= scale
        result *= self._weights[f"{layer}.scale"]
        result += self._weights[f"{layer}.bias"]
        return result

    def states(self, passages: Passages, added: Floats | float = 0) -> Floats:
        """A row for each token, which has seen its neighbours and the mean of its text."""
        states = self.look_up("context", passages.tokens) + added
        for layer, reach in enumerate(REACHES):
            before, own, after = np.split(self.dense(f"near.{layer}", states), 3, axis=1)
            whole = self.dense(f"whole.{layer}", passages.means(states))
            change = own + before[passages.beside(-reach)]
            change += after[passages.beside(reach)]
            change += whole[passages.owners]
            states += np.maximum(change, 0)
        return evened(states)

    def head(self, rows: Floats) -> Floats:
        return self.dense("logits", np.maximum(self.dense("hidden", rows), 0))


@cache
def shipped(name: str) -> Skimmer:
    return Skimmer(SHIPPED / f"{name}.safetensors")
