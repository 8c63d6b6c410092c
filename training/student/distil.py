"""Trains the student to answer as the English reader does. With BURSTMAP_DEVICE=cuda it takes minutes.

python -m training.student.distil CORPUS.npz NEW_FOLDER
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from burstmap.claims.bert.checkpoint import MINILM, download
from burstmap.claims.bert.device import best_device
from burstmap.claims.bert.pretrained import load_bert
from burstmap.claims.roles import model
from training.student.batches import Batch, Batches
from training.student.networks import Answers, Headed, Student, teacher_of

LAYERS, WIDTH, INNER_WIDTH = 2, 384, 384
BATCH_TOKENS = 65_536
RATE, DECAY = 2e-3, 0.02
WARM_UP, COOL_DOWN = 0.02, 0.6  # shares of the steps
# The weights of the losses, beside that of the stance.
TYPE_WEIGHT, TAG_WEIGHT, ROLE_WEIGHT, VECTOR_WEIGHT = 0.6, 0.5, 0.8, 12.0


def losses(own: Answers, taught: Answers, batch: Batch) -> Tensor:
    named = batch.mentions > 0
    return torch.stack(
        [
            _divergence(own.stances, taught.stances).mean(),
            TYPE_WEIGHT * _divergence(own.types, taught.types).mean(),
            TAG_WEIGHT * _divergence(own.tags, taught.tags).sum(1).mean(),
            ROLE_WEIGHT * (_divergence(own.roles, taught.roles) * named).sum() / (named.sum() + 1),
            VECTOR_WEIGHT * (1 - (own.vector * taught.vector).sum(1)).mean(),
        ]
    )


def _divergence(own: Tensor, taught: Tensor) -> Tensor:
    return (taught.softmax(-1) * (taught.log_softmax(-1) - own.log_softmax(-1))).sum(-1)


class Learner:
    """Muon for the layers' matrices, and AdamW for the rest."""

    def __init__(self, student: Student) -> None:
        self.student = student
        weights = dict(student.named_parameters())
        matrices = [
            weights.pop(name) for name in list(weights) if ".layer." in name and weights[name].ndim == 2
        ]
        self._optimisers = [
            torch.optim.Muon(matrices, RATE, DECAY, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(weights.values(), RATE, (0.9, 0.98), weight_decay=DECAY, fused=True),
        ]

    def learn(self, batch: Batch, taught: Answers, done: float) -> Tensor:
        """One step. `done` is the share of the training that is over."""
        each = losses(answers(self.student, batch), taught, batch)
        each.sum().backward()
        torch.nn.utils.clip_grad_norm_(self.student.parameters(), 1.0, foreach=True)
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = RATE * min(done / WARM_UP, 1, (1 - done) / COOL_DOWN)
            optimiser.step()
            optimiser.zero_grad()
        return each.detach()


def answers(network: Headed, batch: Batch) -> Answers:
    with torch.autocast(batch.tokens.device.type, torch.bfloat16):
        return network(batch)


def batches_for(teacher: Headed, corpus: Path) -> Batches:
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every length
    vocabulary = Tokenizer.from_file(str(model.SHIPPED / model.TOKENIZER)).get_vocab()
    begins_word = [token[0].isalpha() for token in sorted(vocabulary, key=vocabulary.get)]
    words = teacher.words()
    return Batches(dict(np.load(corpus)), words, torch.tensor(begins_word, device=words.device))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=18_000)
    args = parser.parse_args()
    torch.manual_seed(0)
    device = best_device()
    teacher = teacher_of(model.SHIPPED, load_bert(download(MINILM))).to(device)
    batches = batches_for(teacher, args.corpus)
    learner = Learner(Student(teacher, LAYERS, WIDTH, INNER_WIDTH).to(device))
    for step in range(1, args.steps + 1):
        batch = batches.draw(BATCH_TOKENS)
        each = learner.learn(batch, answers(teacher, batch), step / args.steps)
        if step % 1000 == 0:
            print(step, *(f"{loss:.3f}" for loss in each.tolist()), flush=True)
    learner.student.save(args.folder)


if __name__ == "__main__":
    main()
