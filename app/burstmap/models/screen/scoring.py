"""Scores posts with the shipped weights, which training/screen/fit.py makes."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from burstmap.models.screen.features import (
    SHAPES,
    UNKNOWN,
    Seen,
    damping,
    first_token,
    of_token,
    opening,
    shape,
)

SHIPPED = Path(__file__).parent / "shipped"
UNIT = 100  # weights are whole hundredths, so that their sums are exact
_REMEMBERED = 300_000


class _Lexicon(dict[str, complex]):
    """One language's weights, summed once for each token.

    A complex number holds the weights for a report and for an incident, so that one `sum` adds up both.
    """

    def __init__(self, path: Path) -> None:
        super().__init__()
        with np.load(path) as stored:
            names = stored["names"].tobytes().decode().split("\n")
            self._weights = dict(zip(names, (stored["weights"] @ [1, 1j]).tolist(), strict=True))
            self.shapes: NDArray[np.complex128] = stored["shapes"] @ [1, 1j]
        self.opening = lru_cache(_REMEMBERED)(lambda token: self._weights.get(opening(token), 0j))

    def __missing__(self, token: str) -> complex:
        weights = self._weights
        unknown = weights[UNKNOWN]
        total = sum((weights.get(name, unknown if name.isalpha() else 0) for name in of_token(token)), 0j)
        if len(self) >= _REMEMBERED:
            self.clear()
        self[token] = total
        return total


class Screen:
    """It loads a language's weights when it first meets the language. One without any is read as English."""

    def __init__(self, folder: Path = SHIPPED) -> None:
        self._folder = folder
        self._lexicons: dict[str | None, _Lexicon] = {}

    def scores(self, posts: Sequence[Seen]) -> NDArray[np.float64]:
        """For each post, the probabilities that it is a report, and that it is one of an incident."""
        lexicons = [self._lexicon(post.language) for post in posts]
        words, openings, lengths, shapes = [], [], [], []
        for post, lexicon in zip(posts, lexicons, strict=True):
            tokens = post.said.split()
            words.append(sum(map(lexicon.__getitem__, tokens)))
            openings.append(lexicon.opening(first_token(tokens)))
            lengths.append(len(tokens))
            shapes.append(shape(post, tokens))
        weights = np.array([lexicon.shapes for lexicon in lexicons]).reshape(-1, len(SHAPES))
        total = np.array(words) * damping(np.array(lengths)) + openings
        total = total + (np.array(shapes).reshape(weights.shape) * weights).sum(axis=1)
        odds = np.column_stack([total.real, total.imag]) / UNIT
        return np.round(0.5 + 0.5 * np.tanh(odds / 2), 4)

    def _lexicon(self, language: str | None) -> _Lexicon:
        if language not in self._lexicons:
            known = language and language.isalpha() and (self._folder / f"{language}.npz").exists()
            self._lexicons[language] = (
                _Lexicon(self._folder / f"{language}.npz") if known else self._lexicon("en")
            )
        return self._lexicons[language]
