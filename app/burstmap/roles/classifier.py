"""Judges mentions with a trained model. Each takes the verdict of the first layer that is sure enough."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from burstmap.bert.checkpoint import Base, Checkpoint
from burstmap.bert.encoder import Floats, in_batches, open_encoder
from burstmap.errors import BurstmapError
from burstmap.roles import model
from burstmap.roles.examples import ROLES, Role
from burstmap.roles.model import model_version
from burstmap.roles.windows import Span, Window, WindowStyle, windows

__all__ = ["DEFAULT_SPEED", "Classifier", "Verdict", "model_version"]

DEFAULT_SPEED = 0.2


class Verdict(NamedTuple):
    role: Role
    p_main: float
    p_place: float  # that it is main or secondary


class Classifier:
    def __init__(
        self, folder: Path | None = None, speed: float = DEFAULT_SPEED, threads: int | None = None
    ) -> None:
        """`speed` is the uncertainty, 0 to 1, under which a mention exits early. At 0 none does."""
        if not 0 <= speed <= 1:
            raise BurstmapError(f"The speed must be between 0 and 1, not {speed}.")
        folder = folder or model.SHIPPED
        settings = model.read_settings(folder)
        base = Base(settings.base, settings.revision)
        checkpoint = Checkpoint(base, model_version(folder), folder / model.WEIGHTS)
        self._speed = speed
        self._style = WindowStyle(settings.window)
        self._temperatures = settings.temperatures
        self._weights = _added_weights(folder / model.WEIGHTS)
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / model.TOKENIZER))
        except Exception as error:  # tokenizers raises nothing narrower
            raise BurstmapError(f"{folder / model.TOKENIZER} is damaged.") from error
        self._encoder = open_encoder(checkpoint, threads)

    def classify(self, texts: Sequence[tuple[str, Sequence[Span]]]) -> list[list[Verdict]]:
        """A verdict for each span of characters in each text."""
        read = [list(windows(text, spans, self._tokenizer, self._style)) for text, spans in texts]
        every = [window for text_windows in read for window, _ in text_windows]
        judged = iter(in_batches(self._encoder, every, lambda window: len(window.tokens), self._judge))
        answers = []
        for text_windows in read:
            verdicts: dict[int, Verdict] = {}
            for _, members in text_windows:
                verdicts.update(zip(members, next(judged), strict=True))
            answers.append([verdicts[i] for i in range(len(verdicts))])
        return answers

    def _judge(self, batch: list[Window]) -> list[list[Verdict]]:
        verdicts: list[dict[Span, Verdict]] = [{} for _ in batch]
        running = list(zip(batch, verdicts, strict=True))

        def inspect(layer: int, states: Floats) -> list[int]:
            undecided = [
                (row, span)
                for row, (window, decided) in enumerate(running)
                for span in window.spans
                if span not in decided
            ]
            staying = set()
            for (row, span), p in zip(undecided, self._probabilities(layer, states, undecided), strict=True):
                if layer == self._encoder.depth - 1 or uncertainty(p) < self._speed:
                    running[row][1][span] = _verdict(*p)
                else:
                    staying.add(row)
            running[:] = [running[row] for row in sorted(staying)]
            return sorted(staying)

        added = self._weights["features.weight"][np.array([window.features for window in batch])]
        self._encoder.encode(np.array([window.tokens for window in batch]), added, inspect)
        return [[found[span] for span in window.spans] for window, found in zip(batch, verdicts, strict=True)]

    def _probabilities(self, layer: int, states: Floats, spans: list[tuple[int, Span]]) -> list[list[float]]:
        def dense(rows: Floats, name: str) -> Floats:
            # Unlike BLAS, einsum sums a row in the same order whatever the number of rows.
            product: Floats = np.einsum("mi,oi->mo", rows, self._weights[f"heads.{layer}.{name}.weight"])
            return product + self._weights[f"heads.{layer}.{name}.bias"]

        own = [states[row, first:last].sum(axis=0) / (last - first) for row, (first, last) in spans]
        whole = states.sum(axis=1)[[row for row, _ in spans]] / states.shape[1]
        logits = dense(np.maximum(dense(np.concatenate([own, whole], axis=1), "0"), 0), "2")
        return [_softmax(row) for row in (logits / self._temperatures[layer]).tolist()]


def uncertainty(probabilities: Sequence[float]) -> float:
    """FastBERT's measure: entropy, scaled to run from 0 to 1."""
    return -sum(p * math.log(p) for p in probabilities if p) / math.log(len(ROLES))


def _softmax(logits: list[float]) -> list[float]:
    powers = [math.exp(logit - max(logits)) for logit in logits]
    return [power / sum(powers) for power in powers]


def _verdict(main: float, secondary: float, none: float) -> Verdict:
    role: Role = "none" if none > 0.5 else "main" if main > secondary else "secondary"
    return Verdict(role, main, 1 - none)


def _added_weights(path: Path) -> dict[str, Floats]:
    """The weights that are not BERT's own."""
    try:
        with safe_open(path, "numpy") as file:
            names = [name for name in file.keys() if not name.startswith("bert.")]  # noqa: SIM118
            return {name: file.get_tensor(name).astype(np.float32) for name in names}
    except SafetensorError as error:
        raise BurstmapError(f"{path} is damaged.") from error
