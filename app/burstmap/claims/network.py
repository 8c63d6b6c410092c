"""What a reader's network answers for a passage, before any rule has parsed it."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from burstmap.claims.bert.encoder import Floats, dense, encode_all
from burstmap.claims.roles.classifier import Opened
from burstmap.claims.roles.contexts import Context
from burstmap.claims.roles.exits import Prediction, pooled
from burstmap.vocabulary import STANCES

DIMENSIONS = 384
# The network tells a report of an incident from other news, which it gives last. Both are reports.
NEWS = len(STANCES)
ON_INCIDENTS = [STANCES.index(stance) for stance in ("report", "update", "aftermath", "denial")]
TAGS = ("nothing", "killed", "injured", "day")


class Outputs(NamedTuple):
    stances: list[float]
    p_incident: float
    types: Floats
    tags: Floats  # by token
    peaks: list[float]  # each tag's highest chance
    roles: list[Prediction]
    vector: Floats


def outputs_of(network: Opened, contexts: Iterable[Context]) -> dict[Context, Outputs]:
    outputs: dict[Context, Outputs] = {}
    encode_all(
        network.encoder, contexts, lambda context: len(context.tokens), partial(_Batch, network, outputs)
    )
    return outputs


class _Batch:
    """Passages of one length. The vector needs the last layer, so none leaves early."""

    def __init__(self, network: Opened, outputs: dict[Context, Outputs], contexts: list[Context]) -> None:
        self._network, self._outputs, self._contexts = network, outputs, contexts
        self.tokens = np.array([context.tokens for context in contexts])
        self.added = network.exits.added(contexts)

    def inspect(self, layer: int, states: Floats) -> list[int]:
        if layer < self._network.encoder.depth - 1:
            return list(range(len(states)))
        exits, mean = self._network.exits, states.mean(axis=1)
        whole = np.concatenate([states[:, 0], mean], axis=1)
        stances, types = (_chances(dense(whole, exits.weights, head)) for head in ("stance", "kind"))
        p_incidents = stances[:, ON_INCIDENTS].sum(axis=1)
        stances[:, STANCES.index("report")] += stances[:, NEWS]
        tags = _chances(dense(states, exits.weights, "tags"))
        spans = [(row, span) for row, context in enumerate(self._contexts) for span in context.spans]
        predictions = iter(exits.predictions(layer, pooled(states, spans)) if spans else ())
        roles = [[role for _ in context.spans if (role := next(predictions))] for context in self._contexts]
        vectors = _unit(dense(_unit(mean), exits.weights, "space"))
        columns = stances[:, :NEWS].tolist(), p_incidents.tolist(), types, tags, tags.max(axis=1).tolist()
        self._outputs.update(zip(self._contexts, map(Outputs, *columns, roles, vectors), strict=True))
        return []


def _chances(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    chances: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return chances


def _unit(rows: Floats) -> Floats:
    scaled: Floats = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return scaled
