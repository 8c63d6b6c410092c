"""The CPU's runtime: one int8 ONNX graph a layer, so that a text can leave after any of them."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from burstmap.claims.bert.encoder import Batch, Floats

# A larger batch falls out of the processor's cache. In a smaller one, Python's share of the time grows.
BATCH_TOKENS, SHALLOW_BATCH_TOKENS = 256, 1024
SHALLOW = 3  # layers


def open_graph(path: Path) -> Any:
    """A session on one thread."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # only if set before the import does it stop the uploader
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # Windows has a second channel
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # each layer would keep one of its own, 250 MB in all
    options.enable_mem_pattern = False  # it is planned anew for every shape
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class OnnxEncoder:
    def __init__(self, folder: Path, threads: int) -> None:
        self._layers = [open_graph(path) for path in sorted(folder.glob("layer-*.onnx"))]
        self._words = np.asarray(np.load(folder / "words.npy", mmap_mode="r"))  # shared between processes
        self._positions = np.load(folder / "positions.npy")
        self.depth = len(self._layers)
        self.threads = threads

    def batch_size(self, length: int) -> int:
        return max(1, (SHALLOW_BATCH_TOKENS if self.depth <= SHALLOW else BATCH_TOKENS) // length)

    def encode(self, batches: Sequence[Batch]) -> None:
        running = [(batch, self._vectors(batch)) for batch in batches]
        # Layer by layer, so that small batches find the layer's weights in the processor's cache.
        for number, layer in enumerate(self._layers):
            entering, running = running, []
            for batch, before in entering:
                (states,) = layer.run(None, {"input": before})
                if staying := batch.inspect(number, states):
                    running.append((batch, states if len(staying) == len(states) else states[staying]))

    def _vectors(self, batch: Batch) -> Floats:
        vectors: Floats = self._words[batch.tokens] + self._positions[: batch.tokens.shape[1]]
        if batch.added is not None:
            vectors += batch.added
        return vectors
