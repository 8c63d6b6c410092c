"""Sentence vectors, by which events are linked into stories and found by meaning."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from burstmap.models.bert.checkpoint import MINILM, Checkpoint, download
from burstmap.models.bert.compiled import compiled
from burstmap.models.bert.encoder import Floats, encode_all
from burstmap.models.bert.runtime import open_encoder

DIMENSIONS = 384
CHECKPOINT = Checkpoint(MINILM, f"minilm-{MINILM.revision}")
PASSAGE_TOKENS = 254

Passage = tuple[int, ...]


class Embedder:
    def __init__(self, threads: int | None = None) -> None:
        self._encoder = open_encoder(CHECKPOINT, threads)
        folder = compiled(CHECKPOINT) or download(MINILM)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit row for each text: the mean of all its tokens' states, however long it is."""
        passages = [(row, passage) for row, text in enumerate(texts) for passage in self._passages(text)]
        sums: dict[Passage, Floats] = {}
        encoder = self._encoder
        encode_all(encoder, (passage for _, passage in passages), len, partial(_Sum, sums, encoder.depth))
        vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
        for row, passage in passages:
            vectors[row] += sums[passage]
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def _passages(self, text: str) -> list[Passage]:
        opening, *tokens, closing = self._tokenizer.encode(text.encode(errors="replace").decode()).ids
        starts = range(0, len(tokens) or 1, PASSAGE_TOKENS)
        return [(opening, *tokens[start : start + PASSAGE_TOKENS], closing) for start in starts]


class _Sum:
    """A batch that stores the sum of each passage's last states."""

    def __init__(self, sums: dict[Passage, Floats], depth: int, passages: list[Passage]) -> None:
        self._sums, self._depth, self._passages = sums, depth, passages
        self.tokens = np.array(passages)
        self.added: Floats | None = None

    def inspect(self, layer: int, states: Floats) -> list[int]:
        if layer < self._depth - 1:
            return list(range(len(states)))
        self._sums.update(zip(self._passages, states.sum(axis=1), strict=True))
        return []
