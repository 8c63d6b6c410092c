"""The teacher and the student: a plain BERT under the reader's heads."""

import shutil
from pathlib import Path
from typing import NamedTuple

import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, normalize
from transformers import BertConfig, BertModel

from burstmap.claims.roles import model
from burstmap.claims.roles.contexts import FEATURES
from burstmap.claims.roles.examples import ROLES
from burstmap.claims.roles.network import HEAD_WIDTH
from training.student.batches import Batch

HEADS = {"stance": 2, "kind": 2, "tags": 1, "space": 1}  # each takes so many of the BERT's widths
ATTENTION_WIDTH = 64  # of one head. Fewer and wider heads are faster on a CPU
MAX_POSITIONS = 320
WORDS = "embeddings.word_embeddings.weight"
UNCLIPPED = 0.999  # the share of the words whose vectors fit a byte whole


class Answers(NamedTuple):
    """Logits, but for the vector. Each token of a mention has the mention's role."""

    stances: Tensor
    types: Tensor
    tags: Tensor
    roles: Tensor
    vector: Tensor


class Headed(nn.Module):
    def __init__(self, bert: BertModel, outputs: dict[str, int]) -> None:
        super().__init__()
        self.bert, self.outputs, width = bert, outputs, bert.config.hidden_size
        self.features = nn.Embedding(FEATURES, width)
        nn.init.zeros_(self.features.weight)
        for name, widths in HEADS.items():
            self.add_module(name, nn.Linear(widths * width, outputs[name]))
        roles = nn.Sequential(nn.Linear(2 * width, HEAD_WIDTH), nn.ReLU(), nn.Linear(HEAD_WIDTH, len(ROLES)))
        self.heads = nn.ModuleList([roles])

    def words(self) -> Tensor:
        return self.bert.get_input_embeddings().weight

    def forward(self, batch: Batch) -> Answers:
        vectors = embedding(batch.tokens, self.words()) + self.features(batch.features)
        states = self.bert(inputs_embeds=vectors).last_hidden_state
        mean = states.mean(1)
        whole = torch.cat([states[:, 0], mean], dim=1)
        same = (batch.mentions[:, :, None] == batch.mentions[:, None]).to(states.dtype)
        own = same @ states / same.sum(-1, keepdim=True)
        roles = self.heads[0](torch.cat([own, mean[:, None].expand_as(own)], dim=-1))
        logits = self.stance(whole), self.kind(whole), self.tags(states), roles
        return Answers(*(each.float() for each in logits), normalize(self.space(normalize(mean)).float()))


def teacher_of(folder: Path, base: BertModel) -> Headed:
    """The reader in `folder`, with its last layer's roles."""
    weights, temperatures = (
        safetensors.torch.load_file(folder / model.WEIGHTS),
        model.read_settings(folder).temperatures,
    )
    teacher = Headed(base, {name: len(weights[f"{name}.bias"]) for name in HEADS})
    for part in ("0.weight", "0.bias", "2.weight", "2.bias"):
        last = weights[f"heads.{len(temperatures) - 1}.{part}"]
        weights[f"heads.0.{part}"] = last / temperatures[-1] if part[0] == "2" else last
    teacher.load_state_dict(weights, strict=False)
    return teacher.eval().requires_grad_(False)


class Student(Headed):
    """A word's vector is the teacher's, projected so that rare words learn too, plus a part of its own."""

    def __init__(self, teacher: Headed, layers: int, width: int, inner_width: int) -> None:
        config = BertConfig(
            vocab_size=len(teacher.words()),
            hidden_size=width,
            num_hidden_layers=layers,
            num_attention_heads=width // ATTENTION_WIDTH,
            intermediate_size=inner_width,
            max_position_embeddings=MAX_POSITIONS,
            hidden_dropout_prob=0,
            attention_probs_dropout_prob=0,
        )
        super().__init__(BertModel(config, add_pooling_layer=False), teacher.outputs)
        self._taught = teacher.words() - teacher.words().mean(0)
        self.projection = nn.Parameter(
            torch.linalg.svd(self._taught, full_matrices=False)[2][:width].T.clone()
        )
        nn.init.zeros_(super().words())

    def words(self) -> Tensor:
        return self._taught @ self.projection + super().words()

    def save(self, folder: Path) -> None:
        weights = self.state_dict() | {f"bert.{WORDS}": self.words()}
        del weights["projection"]
        save(folder, weights, self.bert.config)


def save(folder: Path, weights: dict[str, Tensor], config: BertConfig) -> None:
    """A base model of its own, beside the heads. Word vectors take a byte a number.

    All that is added to them is scaled alike, and the normalisation that follows undoes it.
    """
    folder.mkdir()
    last = config.num_hidden_layers - 1
    scale = 127 / weights[f"bert.{WORDS}"].detach().abs().amax(1).quantile(UNCLIPPED)
    files: dict[str, dict[str, Tensor]] = {"model.safetensors": {}, model.WEIGHTS: {}}
    for name, value in weights.items():
        value = value.detach() * (scale if name.endswith(("_embeddings.weight", "features.weight")) else 1)
        value = value.round().clamp(-127, 127).char() if name.endswith(WORDS) else value.half()
        file = files["model.safetensors" if name.startswith("bert.") else model.WEIGHTS]
        file[name.removeprefix("bert.").replace("heads.0.", f"heads.{last}.")] = value.cpu().contiguous()
    for name, tensors in files.items():
        (folder / name).write_bytes(safetensors.torch.save(tensors))
    config.to_json_file(folder / "config.json")
    shutil.copyfile(model.SHIPPED / model.TOKENIZER, folder / model.TOKENIZER)
    temperatures = [1.0] * config.num_hidden_layers
    model.write_settings(
        folder, model.Settings(model.OWN_BASE, None, model.WindowStyle.SENTENCE, temperatures)
    )
