"""What a runtime offers, and batches that need no padding."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]
Item = TypeVar("Item")

JOB_TOKENS = 4096  # in one thread's job, whose batches pass through the layers together


class Batch(Protocol):
    """Texts of one length, and what is wanted of them."""

    tokens: Integers
    added: Floats | None  # to the word vectors

    def inspect(self, layer: int, states: Floats) -> list[int]:
        """Read a layer's states (texts, tokens, width). Give the positions of the texts that go on."""


class Encoder(Protocol):
    depth: int
    threads: int  # how many calls of `encode` may run at once

    def batch_size(self, length: int) -> int: ...

    def encode(self, batches: Sequence[Batch]) -> None: ...


def encode_all(
    encoder: Encoder,
    items: Iterable[Item],
    length: Callable[[Item], int],
    batch: Callable[[list[Item]], Batch],
) -> None:
    """Run every distinct item once, in batches of one length, so that none is padded."""
    by_length = defaultdict(list)
    for item in dict.fromkeys(items):
        by_length[length(item)].append(item)
    total = sum(tokens * len(alike) for tokens, alike in by_length.items())
    jobs: list[list[list[Item]]] = []
    room = 0
    for tokens, alike in by_length.items():
        size = encoder.batch_size(tokens)
        for start in range(0, len(alike), size):
            if room <= 0:
                jobs.append([])
                room = min(JOB_TOKENS, total // encoder.threads)
            jobs[-1].append(alike[start : start + size])
            room -= tokens * len(jobs[-1][-1])

    def run(job: list[list[Item]]) -> None:
        encoder.encode([batch(chosen) for chosen in job])

    # Threads share out whole batches. None splits a sum, so their number cannot change a result.
    if encoder.threads == 1:
        list(map(run, jobs))
    else:
        with ThreadPoolExecutor(encoder.threads) as pool:
            list(pool.map(run, jobs))


def dense(rows: Floats, weights: Mapping[str, Floats], name: str) -> Floats:
    """A head's linear layer. Each text has its own product, since BLAS sums in an order set by the shape."""
    products = rows.reshape(len(rows), -1, rows.shape[-1]) @ weights[f"{name}.weight"].T
    result: Floats = products.reshape(*rows.shape[:-1], -1) + weights[f"{name}.bias"]
    return result
