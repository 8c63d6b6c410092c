"""The heads on a frozen encoder: cues found at each token, pooled, and weighed with the text's vector."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import save_file
from torch import Tensor, nn

from burstmap.database.vocabulary import TYPES
from burstmap.models.bert.encoder import Floats
from burstmap.models.bert.graph import Graph
from burstmap.models.meaning import DIMENSIONS

CUES = 192
EPOCHS = 5
BATCH = 32
RATE = 2e-3

States = NDArray[np.float16]  # of one text: (tokens, the chosen layers side by side)


class Target(NamedTuple):
    """What is known of a text. None, or no types, where nothing is."""

    report: bool | None
    incident: bool | None
    types: tuple[str, ...]  # it is one of these
    weight: float = 1.0


class Heads(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.cues = nn.Linear(width, CUES)
        self.logits = nn.Linear(2 * CUES + DIMENSIONS, 2 + len(TYPES))
        self.dropout = nn.Dropout(0.3)

    def forward(self, texts: Sequence[States]) -> Tensor:
        states = nn.utils.rnn.pad_sequence(
            [torch.from_numpy(text) for text in texts], batch_first=True
        ).float()
        lengths = torch.tensor([len(text) for text in texts])[:, None]
        real = (torch.arange(states.shape[1]) < lengths)[:, :, None]
        meaning = nn.functional.normalize(states[:, :, -DIMENSIONS:].sum(1))
        states = states * self.dropout(torch.ones(len(texts), 1, states.shape[2]))
        with torch.autocast("cpu", torch.bfloat16):
            cues = self.cues(states).relu() * real
        pooled = torch.cat([cues.float().sum(1) / lengths, cues.float().amax(1), meaning], dim=1)
        logits: Tensor = self.logits(self.dropout(pooled))
        return logits

    def save(self, stem: Path, matrix: Floats, offset: Floats) -> None:
        """With the map into the shared space, which takes a text's unit vector v to v @ matrix + offset."""
        weights = {name: value.numpy() for name, value in self.state_dict().items()}
        graph = Graph(weights, 0)
        rows = graph.node("Reshape", "input", [-1, self.cues.in_features])
        cues = graph.node("Add", graph.product(graph.quantise(rows), "cues"), weights["cues.bias"])
        shape = graph.node("Concat", graph.node("Shape", "input", end=2), [CUES], axis=0)
        stem.with_suffix(".onnx").write_bytes(
            graph.serialise(graph.node("Reshape", graph.node("Relu", cues), shape))
        )
        rest = {name: value for name, value in weights.items() if name.startswith("logits.")}
        rest |= {"space.weight": matrix.T, "space.bias": offset}
        halves = {name: np.ascontiguousarray(value, np.float16) for name, value in rest.items()}
        save_file(halves, stem.with_suffix(".safetensors"))
        stem.with_suffix(".safetensors").chmod(
            stem.with_suffix(".onnx").stat().st_mode
        )  # it is saved private


def fit(states: Sequence[States], targets: Sequence[Target]) -> Heads:
    torch.manual_seed(0)
    chance = random.Random(0)
    heads = Heads(states[0].shape[1])
    batches = []
    for _ in range(EPOCHS):
        # Texts of like length, so that little is padding.
        order = sorted(range(len(states)), key=lambda i: len(states[i]) * chance.uniform(0.7, 1.3))
        epoch = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
        batches += chance.sample(epoch, len(epoch))
    optimizer = torch.optim.AdamW(heads.parameters(), RATE, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 100, 1 - step / len(batches))
    )
    for batch in batches:
        loss(heads([states[i] for i in batch]), [targets[i] for i in batch]).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    return heads.eval()


def loss(logits: Tensor, targets: Sequence[Target]) -> Tensor:
    answers = torch.tensor([[np.nan if x is None else float(x) for x in target[:2]] for target in targets])
    binary = nn.functional.binary_cross_entropy_with_logits(
        logits[:, :2], answers.nan_to_num(), reduction="none"
    )
    allowed = torch.tensor(
        [[not target.types or kind in target.types for kind in TYPES] for target in targets]
    )
    typed = -logits[:, 2:].log_softmax(1).masked_fill(~allowed, -torch.inf).logsumexp(1)
    weights = torch.tensor([target.weight for target in targets])
    return (weights * ((binary * ~answers.isnan()).sum(1) + typed)).mean()
