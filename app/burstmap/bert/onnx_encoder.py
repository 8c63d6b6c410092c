"""The CPU's runtime: one int8 ONNX graph a layer, so that a text can leave after any of them."""

from pathlib import Path

import numpy as np
import onnxruntime

from burstmap.bert.encoder import Floats, Inspector, Integers

BATCH_TOKENS = 192  # a larger batch falls out of the processor's cache


class OnnxEncoder:
    def __init__(self, folder: Path, threads: int) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it is planned anew for every shape
        self._layers = [
            onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
            for path in sorted(folder.glob("layer-*.onnx"))
        ]
        self._words = np.asarray(np.load(folder / "words.npy", mmap_mode="r"))  # shared between processes
        self._positions = np.load(folder / "positions.npy")
        self.depth = len(self._layers)
        self.threads = threads

    def batch_size(self, length: int) -> int:
        return max(1, BATCH_TOKENS // length)

    def encode(self, tokens: Integers, added: Floats | None, inspect: Inspector) -> None:
        states = self._words[tokens] + self._positions[: tokens.shape[1]]
        if added is not None:
            states += added
        for number, layer in enumerate(self._layers):
            (states,) = layer.run(None, {"input": states})
            if not (staying := inspect(number, states)):
                break
            states = states[staying]
