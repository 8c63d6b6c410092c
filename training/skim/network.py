"""The skimmers of models/skimmer.py, as torch trains them."""

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from torch import nn
from torch.nn import functional

from burstmap.database.vocabulary import TYPES
from burstmap.models.bert.checkpoint import MINILM, download
from burstmap.models.meaning import DIMENSIONS
from burstmap.models.roles.contexts import FEATURES
from burstmap.models.roles.examples import ROLES
from burstmap.models.skimmer import LARGEST, REACHES

CONTEXT, WORDS, HIDDEN = 64, 256, 256  # widths


class Table(nn.Module):
    """A row for each token, made from the encoder's own word vector, so that a rare word's is sound too."""

    def __init__(self, width):
        super().__init__()
        words = load_file(download(MINILM) / "model.safetensors")["embeddings.word_embeddings.weight"]
        self.given = torch.from_numpy((words - words.mean(axis=0)) / words.std())
        self.direct = nn.Linear(DIMENSIONS, width)
        self.bent = nn.Sequential(nn.Linear(DIMENSIONS, 2 * width), nn.GELU(), nn.Linear(2 * width, width))
        self.own = nn.Embedding(len(words), width, _weight=torch.zeros(len(words), width))

    def forward(self, tokens):
        distinct, positions = tokens.unique(return_inverse=True)
        given = self.given[distinct]
        return (self.direct(given) + self.bent(given) + self.own(distinct)).index_select(0, positions)


def means(rows, starts, lengths):
    offsets = lengths.cumsum() - lengths
    members = np.arange(lengths.sum()) + np.repeat(starts - offsets, lengths)
    return functional.embedding_bag(torch.from_numpy(members), rows, torch.from_numpy(offsets))


class Network(nn.Module):
    def __init__(self, pooled, outputs):
        super().__init__()
        self.context = Table(CONTEXT)
        self.near = nn.ModuleList(nn.Linear(CONTEXT, 3 * CONTEXT) for _ in REACHES)
        self.whole = nn.ModuleList(nn.Linear(CONTEXT, CONTEXT) for _ in REACHES)
        self.hidden, self.logits = nn.Linear(pooled, HIDDEN), nn.Linear(HIDDEN, outputs)

    def states(self, passages, added=0):
        def rows(table, chosen):
            return table.index_select(0, torch.from_numpy(chosen))

        states = self.context(torch.from_numpy(passages.tokens)) + added
        for near, whole, reach in zip(self.near, self.whole, REACHES, strict=True):
            before, own, after = near(states).chunk(3, dim=1)
            change = own + rows(before, passages.beside(-reach)) + rows(after, passages.beside(reach))
            change += rows(whole(means(states, passages.starts, passages.lengths)), passages.owners)
            states = states + change.relu()
        return functional.normalize(states) * CONTEXT**0.5

    def head(self, rows):
        return self.logits(functional.dropout(self.hidden(rows).relu(), 0.1, self.training))

    @torch.no_grad()
    def save(self, path):
        tensors = {}
        for name, part in self.named_modules():
            if any(name.startswith(f"{table}.") for table in ("context", "words")):
                continue
            if isinstance(part, Table):
                rows = part(torch.arange(len(part.given))).numpy()
            elif isinstance(part, nn.Linear | nn.Embedding):
                rows = part.weight.numpy()
            else:
                continue
            scale = tensors[f"{name}.scale"] = np.abs(rows).max(axis=1).clip(min=1e-9) / LARGEST
            tensors[name] = np.rint(rows / scale[:, None]).astype(np.int8)
            if isinstance(part, nn.Linear):
                tensors[f"{name}.bias"] = part.bias.numpy()
        save_file(tensors, path)


class Meaning(Network):
    def __init__(self):
        super().__init__(WORDS + CONTEXT, 2 + len(TYPES))
        self.words, self.weight = Table(WORDS), nn.Linear(CONTEXT, 1)
        self.space = nn.Linear(WORDS + CONTEXT, DIMENSIONS)
        nn.init.zeros_(self.weight.weight)

    def forward(self, passages):
        states = self.states(passages)
        weighted = self.words(torch.from_numpy(passages.tokens)) * self.weight(states).sigmoid()
        words, context = (means(rows, passages.starts, passages.lengths) for rows in (weighted, states))
        pooled = torch.cat([functional.normalize(words) * WORDS**0.5, context], dim=1)
        return self.space(pooled), self.head(pooled)


class Roles(Network):
    def __init__(self):
        super().__init__(2 * CONTEXT, len(ROLES))
        self.features = nn.Embedding(FEATURES, CONTEXT, _weight=torch.zeros(FEATURES, CONTEXT))

    def forward(self, passages, features, owners, spans):
        states = self.states(passages, self.features(torch.from_numpy(features)))
        own = means(states, passages.starts[owners] + spans[:, 0], spans[:, 1] - spans[:, 0])
        return self.head(torch.cat([own, means(states, passages.starts, passages.lengths)[owners]], dim=1))
