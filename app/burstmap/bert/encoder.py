"""What a runtime offers, the choice between the two, and batches that need no padding."""

import os
import shutil
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from burstmap.bert.checkpoint import Checkpoint

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]
Item = TypeVar("Item")
Result = TypeVar("Result")

# Is given a layer's number and its states (texts, tokens, width). Gives the positions of the texts that go on.
Inspector = Callable[[int, Floats], list[int]]


class Encoder(Protocol):
    depth: int
    threads: int  # how many batches may run at once

    def batch_size(self, length: int) -> int: ...

    def encode(self, tokens: Integers, added: Floats | None, inspect: Inspector) -> None:
        """Run texts of one length through the layers. `added` is added to their word vectors."""


def open_encoder(checkpoint: Checkpoint, threads: int | None) -> Encoder:
    """ONNX Runtime for a plain BERT on a CPU; torch on a GPU, and for other architectures."""
    from burstmap.bert.compiled import compiled

    if not has_gpu() and (folder := compiled(checkpoint)):
        from burstmap.bert.onnx_encoder import OnnxEncoder

        return OnnxEncoder(folder, threads or _cores())
    from burstmap.bert.torch_encoder import TorchEncoder

    return TorchEncoder(checkpoint)


def has_gpu() -> bool:
    # Importing torch takes seconds, so ask it only where NVIDIA's driver is installed.
    if not shutil.which("nvidia-smi"):
        return False
    import torch

    return torch.cuda.is_available()


def in_batches(
    encoder: Encoder,
    items: Sequence[Item],
    length: Callable[[Item], int],
    run: Callable[[list[Item]], Sequence[Result]],
) -> list[Result]:
    """Each item's result. A batch has items of one length, and a repeated item is run once."""
    by_length = defaultdict(list)
    for item in dict.fromkeys(items):
        by_length[length(item)].append(item)
    batches = []
    for tokens, alike in by_length.items():
        size = encoder.batch_size(tokens)
        batches += [alike[start : start + size] for start in range(0, len(alike), size)]
    # Threads share out whole batches. None splits a sum, so their number cannot change a result.
    if encoder.threads == 1:
        outputs = list(map(run, batches))
    else:
        with ThreadPoolExecutor(encoder.threads) as pool:
            outputs = list(pool.map(run, batches))
    results: dict[Item, Result] = {}
    for batch, output in zip(batches, outputs, strict=True):
        results.update(zip(batch, output, strict=True))
    return [results[item] for item in items]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
