"""What a text means: its vector, whether it reports a happening, and of what type. One pass gives them all.

There is one vector space, the multilingual encoder's. English goes through a smaller encoder, whose vectors
are turned into that space by a rotation, which leaves the cosine of two English texts as it was.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from burstmap.database.vocabulary import HARMLESS_TYPES, TYPES
from burstmap.models.bert.checkpoint import MINILM, MULTILINGUAL, Base, is_english, untuned
from burstmap.models.bert.encoder import Floats, dense
from burstmap.models.bert.onnx_encoder import open_graph
from burstmap.models.bert.runtime import base_tokenizer, open_encoder
from burstmap.models.bert.states import Tokens, pass_through
from burstmap.models.skimmer import Passages, evened, in_batches, shipped

DIMENSIONS = 384
MAX_TOKENS = 96  # a whole tweet, or the lead of an article
MAX_CHARACTERS = 1500
HEADS = Path(__file__).with_name("heads")
LEAST_HARM = 0.2  # the chance of a report of a type that has a toll, from which skimming is not enough

_HARMFUL = [kind not in HARMLESS_TYPES for kind in TYPES]
_NO_MEANING = re.compile(r"(?<!\w)@\w+|[#\ud800-\udfff]")


class Meanings(NamedTuple):
    vectors: Floats  # (n, DIMENSIONS), of unit length
    p_report: Floats  # (n,): it tells of a happening, and is not chatter
    p_incident: Floats  # (n,): it tells of one attack, accident, disaster or killing
    types: Floats  # (n, 14): the probabilities of vocabulary.TYPES, if it is a report


class Side(NamedTuple):
    """An encoder, and the layers whose states its heads read."""

    name: str
    base: Base
    layers: tuple[int, ...]

    def tokens(self, text: str) -> Tokens:
        words = _NO_MEANING.sub("", text[:MAX_CHARACTERS]).split()
        *tokens, closing = base_tokenizer(self.base).encode(" ".join(words)).ids
        return (*tokens[: MAX_TOKENS - 1], closing)


ENGLISH = Side("english", MINILM, (1, 3, 5))
OTHERS = Side("multilingual", MULTILINGUAL, (7, 11))


class Reader:
    """Opens each encoder when a text first needs it."""

    def __init__(self, threads: int | None = None) -> None:
        self._threads = threads
        self._models: dict[Side, _Model] = {}

    def read(
        self, texts: Sequence[str], languages: Sequence[str | None] | None = None, skim: bool = False
    ) -> Meanings:
        """A text with no language is read as English. Clean posts of links and runs of hashtags first.

        With `skim`, an English text reaches the encoder only if the skimmer finds that it may report harm.
        """
        if languages is None:
            languages = [None] * len(texts)
        sides = [ENGLISH if is_english(language) else OTHERS for language in languages]
        outputs = np.empty((len(texts), DIMENSIONS + 2 + len(TYPES)), np.float32)
        passages = [side.tokens(text) for side, text in zip(sides, texts, strict=True)]
        unread = np.ones(len(texts), bool)
        for rows in in_batches([row for row, side in enumerate(sides) if skim and side is ENGLISH]):
            outputs[rows] = _skimmed(Passages([passages[row] for row in rows]))
            rough = _meanings(outputs[rows])
            unread[rows] = rough.p_report * rough.types[:, _HARMFUL].sum(axis=1) >= LEAST_HARM
        for side in ENGLISH, OTHERS:
            if rows := [row for row, chosen in enumerate(sides) if chosen is side and unread[row]]:
                if side not in self._models:
                    self._models[side] = _Model(side, self._threads)
                outputs[rows] = self._models[side].outputs([passages[row] for row in rows])
        return _meanings(outputs)


def _skimmed(passages: Passages) -> Floats:
    skimmer = shipped("meaning")
    states = skimmer.states(passages)
    weighted = skimmer.look_up("words", passages.tokens)
    weighted /= 1 + np.exp(-skimmer.dense("weight", states))
    pooled = np.hstack([evened(passages.means(weighted)), passages.means(states)])
    return np.hstack([skimmer.dense("space", pooled), skimmer.head(pooled)])


def _meanings(outputs: Floats) -> Meanings:
    vectors, logits = outputs[:, :DIMENSIONS], outputs[:, DIMENSIONS:]
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    odds = np.exp(logits.clip(-30, 30))
    report, incident = (odds[:, :2] / (1 + odds[:, :2])).T
    return Meanings(units, report, incident, odds[:, 2:] / odds[:, 2:].sum(axis=1, keepdims=True))


class _Model:
    """An encoder with its heads, as training/meaning fits them."""

    def __init__(self, side: Side, threads: int | None) -> None:
        self._layers = side.layers
        self._encoder = open_encoder(untuned(side.base), threads)
        self._cues = open_graph(HEADS / f"{side.name}.onnx")
        weights = load_file(HEADS / f"{side.name}.safetensors")
        self._weights = {name: value.astype(np.float32) for name, value in weights.items()}

    def outputs(self, passages: list[Tokens]) -> list[Floats]:
        return pass_through(self._encoder, self._layers, passages, self._heads)

    def _heads(self, states: Floats) -> Floats:
        """For each text, its vector and then its logits. The layers' states lie side by side."""
        (cues,) = self._cues.run(None, {"input": states})
        meaning = states[:, :, -DIMENSIONS:].mean(axis=1)
        meaning /= np.linalg.norm(meaning, axis=1, keepdims=True)
        pooled = np.concatenate([cues.mean(axis=1), cues.max(axis=1), meaning], axis=1)
        return np.hstack([dense(meaning, self._weights, "space"), dense(pooled, self._weights, "logits")])
