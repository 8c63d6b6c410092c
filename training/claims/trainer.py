"""Fine-tunes one BERT for all of the reader's answers, while its vector is held to the base model's."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from burstmap.claims.bert.checkpoint import untuned
from burstmap.claims.bert.encoder import encode_all
from burstmap.claims.bert.runtime import open_encoder
from burstmap.claims.network import DIMENSIONS, TAGS
from burstmap.claims.passage import passage_of
from burstmap.claims.roles.contexts import Context, contexts
from burstmap.claims.roles.examples import Label
from burstmap.claims.roles.model import WEIGHTS
from burstmap.claims.roles.training import Options, Trainer, role_loss
from burstmap.vocabulary import TYPES
from training.claims.examples import CODES, Example

# The maps from each base model's unit vectors into the one space. Stored vectors lie in it, so it stays.
# The multilingual model's were centred and spread, and the English model's rotated onto those.
SPACES = Path(__file__).with_name("spaces.safetensors")
BATCH_TOKENS = 900
# The weights of the losses, beside that of the stance.
TYPE_WEIGHT, TAG_WEIGHT, ROLE_WEIGHT, VECTOR_WEIGHT = 0.6, 1.0, 0.8, 8.0
LOWER_CASED, UPPER_CASED = 0.08, 0.04  # shares of the texts
UNLABELLED = -100


class Item(NamedTuple):
    context: Context
    roles: list[Label]
    stances: str = ""
    type: str | None = None
    tags: list[int] | None = None


class ReaderTrainer(Trainer):
    def __init__(self, options: Options, side: str, start: Path | None = None) -> None:
        super().__init__(options)
        network, spaces = self.network, load_file(SPACES)
        network.stance, network.kind = (
            nn.Linear(2 * DIMENSIONS, len(CODES)),
            nn.Linear(2 * DIMENSIONS, len(TYPES)),
        )
        network.tags, network.space = nn.Linear(DIMENSIONS, len(TAGS)), nn.Linear(DIMENSIONS, DIMENSIONS)
        network.space.load_state_dict({part: spaces[f"{side}.{part}"] for part in ("weight", "bias")})
        network.space.requires_grad_(False)
        if start:
            network.load_state_dict(load_file(start / WEIGHTS), strict=False)
        # On a CPU, fused attention and its dropout would double the time.
        network.bert.set_attn_implementation("eager")
        for layer in network.bert.encoder.layer:
            layer.attention.self.dropout.p = 0
        self._means: dict[tuple[int, ...], np.ndarray] = {}

    def fit_claims(self, epochs: Sequence[Sequence[Example]]) -> None:
        batches: list[list[Item]] = []
        for examples in epochs:
            items = [item for example in examples for item in self._items(example)]
            self.random.shuffle(items)
            epoch: list[list[Item]] = [[]]
            for item in sorted(items, key=lambda item: len(item.context.tokens)):
                if len(epoch[-1]) * len(item.context.tokens) >= BATCH_TOKENS:
                    epoch.append([])
                epoch[-1].append(item)
            batches += self.random.sample(epoch, len(epoch))
        encoder = open_encoder(untuned(self.base), torch.get_num_threads())
        every = (item.context.tokens for batch in batches for item in batch)
        encode_all(encoder, every, len, lambda texts: _Means(texts, encoder.depth, self._means))
        self.optimise(batches, self._loss)
        self.network.space.requires_grad_(True)  # what needs no gradient is not saved

    def _items(self, example: Example) -> list[Item]:
        draw, text = self.random.random(), example.text
        cased = text.lower() if draw < LOWER_CASED else text.upper() if draw > 1 - UPPER_CASED else text
        text = cased if len(cased) == len(text) else text
        mentions, marks = [label[:2] for label in example.roles], example.tags or ()
        if not example.stances:  # labelled for its roles alone, and read as `locate` reads
            found = contexts(text, mentions, self.tokenizer, self.options.window)
            return [Item(context, [example.roles[at] for at in members]) for context, members in found]
        passage = passage_of(text, example.language, mentions, self.tokenizer, [mark[:2] for mark in marks])
        tags = [0] * len(passage.context.tokens)
        roles = [example.roles[at] for at in passage.held if at < len(mentions)]
        for at, (first, last) in list(zip(passage.held, passage.context.spans, strict=True))[len(roles) :]:
            tags[first:last] = [TAGS.index(marks[at - len(mentions)].role)] * (last - first)
        context = passage.context._replace(spans=passage.context.spans[: len(roles)])
        return [Item(context, roles, example.stances, example.type, None if example.tags is None else tags)]

    def _loss(self, batch: list[Item]) -> Tensor:
        network, read = self.network, [item.context for item in batch]
        labels = [label for item in batch for label in item.roles]
        with self.half_precision():
            layers, real = network.encode(read)
            loss = ROLE_WEIGHT * role_loss(network.roles(read, layers, real), labels) if labels else 0
        states = layers[-1].float()
        mean = (states * real[..., None]).sum(1) / real.sum(1, keepdim=True)
        whole = torch.cat([states[:, 0], mean], dim=1)

        allowed = torch.tensor([[code in (item.stances or CODES) for code in CODES] for item in batch])
        stances = network.stance(whole).log_softmax(-1).masked_fill(~allowed, -1e4).logsumexp(-1)
        types = torch.tensor([TYPES.index(item.type) if item.type else UNLABELLED for item in batch])
        tags = torch.full(real.shape, UNLABELLED)
        for row, item in enumerate(batch):
            if item.tags:
                tags[row, : len(item.tags)] = torch.tensor(item.tags)
        base = torch.from_numpy(np.array([self._means[context.tokens] for context in read]))
        own, wanted = (normalize(network.space(normalize(vectors))) for vectors in (mean, base))
        # An article has more to teach than a headline, though not in proportion to its length.
        texts = (len(batch) * BATCH_TOKENS / 25) ** 0.5
        summed = (
            TYPE_WEIGHT * cross_entropy(network.kind(whole), types, reduction="sum")
            + TAG_WEIGHT
            * cross_entropy(network.tags(states).flatten(0, 1), tags.flatten(), reduction="sum")
            / 2
            + VECTOR_WEIGHT * (1 - (own * wanted).sum(1)).sum()
            - stances.sum()
        )
        return loss + summed / texts


class _Means:
    """A batch for the base model, of which the mean of the last layer is wanted."""

    added = None

    def __init__(
        self, texts: list[tuple[int, ...]], depth: int, means: dict[tuple[int, ...], np.ndarray]
    ) -> None:
        self._texts, self._depth, self._means, self.tokens = texts, depth, means, np.array(texts)

    def inspect(self, layer: int, states: np.ndarray) -> list[int]:
        if layer == self._depth - 1:
            self._means.update(zip(self._texts, states.mean(axis=1), strict=True))
        return list(range(len(states)))
