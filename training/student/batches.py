"""Draws batches from the corpus, and varies them so that the student meets every word in many settings."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from burstmap.claims.roles.contexts import CASES

CLOSING, FIRST_MARK, FIRST_WORD = 102, 999, 1996  # in BERT's vocabulary
FEWEST_TO_DRAW_FROM = 4000  # texts. Where a length is rarer, those of the next lengths are cut or run on
NEIGHBOURS = 64
SWAPPED = (0, 0, 0, 0.08, 0.08, 0.2, 0.2, 0.5)  # each text draws one of these shares of its tokens
AT_RANDOM = 0.3  # of the swaps. The others take a word of like meaning
SPLICED, LOWER_CASED, TITLE_CASED = 0.35, 0.06, 0.12  # shares of the texts


class Batch(NamedTuple):
    """Texts of one length."""

    tokens: Tensor
    features: Tensor
    mentions: Tensor


class Batches:
    def __init__(self, corpus: dict[str, np.ndarray], words: Tensor, begins_word: Tensor) -> None:
        """`words` are the teacher's word vectors, on the device to train on."""
        self._device, self._chance, self._begins_word = words.device, np.random.default_rng(0), begins_word
        self._stream = torch.tensor(np.stack([corpus[name] for name in Batch._fields]), device=self._device)
        lengths = corpus["lengths"].astype(np.int64)
        order = lengths.argsort(kind="stable")
        self._lengths = lengths[order]
        self._starts = torch.tensor((lengths.cumsum() - lengths)[order], device=self._device)
        # A batch holds fewer long texts, so they get more batches, though not in proportion.
        self._shares = np.sqrt(self._lengths).cumsum()
        unit = normalize(words.float())
        self._alike = torch.cat(
            [(part @ unit[FIRST_WORD:].T).topk(NEIGHBOURS)[1] for part in unit.split(2000)]
        )
        self._swapped = torch.tensor(SWAPPED, device=self._device)

    def draw(self, size: int) -> Batch:
        """About `size` tokens."""
        length = max(
            4, int(self._lengths[self._shares.searchsorted(self._chance.random() * self._shares[-1])])
        )
        first, last = self._lengths.searchsorted([length, length + 1]).tolist()
        last = min(max(last, first + FEWEST_TO_DRAW_FROM), len(self._lengths))
        count, columns = size // length, torch.arange(length, device=self._device)
        starts = self._starts[self._integers(max(0, min(first, last - FEWEST_TO_DRAW_FROM)), last, count, 1)]
        # A spliced text goes on, from a random token, as the one before it does.
        is_other = (self._random(count, 1) < SPLICED) & (columns >= self._integers(2, length, count, 1))
        at = (starts.roll(1, 0).where(is_other, starts) + columns) % self._stream.shape[1]
        tokens, features, mentions = self._stream[:, at].long()
        tokens = self._with_swaps(tokens)
        tokens[:, -1], features[:, -1], mentions[:, -1] = CLOSING, 0, 0
        return Batch(tokens, self._cased(tokens, features), mentions)

    def _with_swaps(self, tokens: Tensor) -> Tensor:
        share = self._swapped[self._integers(0, len(SWAPPED), len(tokens), 1)]
        alike = FIRST_WORD + self._alike[tokens, self._integers(0, NEIGHBOURS, *tokens.shape)]
        any_word = self._integers(FIRST_MARK, len(self._alike), *tokens.shape)
        other = any_word.where(self._random(*tokens.shape) < AT_RANDOM, alike)
        return other.where((self._random(*tokens.shape) < share) & (tokens >= FIRST_WORD), tokens)

    def _cased(self, tokens: Tensor, features: Tensor) -> Tensor:
        draw, lower = self._random(len(tokens), 1), features // CASES * CASES
        titled = features.maximum(lower + self._begins_word[tokens])
        return lower.where(draw < LOWER_CASED, titled.where(draw > 1 - TITLE_CASED, features))

    def _random(self, *shape: int) -> Tensor:
        return torch.rand(shape, device=self._device)

    def _integers(self, low: int, high: int, *shape: int) -> Tensor:
        return torch.randint(low, high, shape, device=self._device)
