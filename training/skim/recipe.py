"""Distils a skimmer, and writes it to a folder.

python -m training.skim.recipe meaning DATA CACHE app/burstmap/models/skimmers
"""

import argparse
import pickle
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from burstmap.models.skimmer import Passages
from training.skim import lessons, network

EPOCHS, BATCH, RATE = 10, 512, 1.5e-3
HELD_OUT = 4000


def meaning_loss(taught, model, rows):
    """The loss, and how far the student agrees with its teacher."""
    tokens, meanings = taught
    wanted, report, incident, types = (torch.from_numpy(column[rows]) for column in meanings)
    vectors, logits = model(Passages([tokens[row] for row in rows]))
    vectors = functional.normalize(vectors)
    cosine = (vectors * wanted).sum(dim=1).mean()
    # Aiming at the teacher's vector alone would draw texts of one kind closer together than they are.
    pairs = (vectors @ vectors.T - wanted @ wanted.T).square().mean()
    heads = functional.binary_cross_entropy_with_logits(logits[:, :2], torch.stack([report, incident], dim=1))
    heads = 2 * heads + functional.cross_entropy(logits[:, 2:], types)
    same_type = (logits[:, 2:].argmax(dim=1) == types.argmax(dim=1)).float().mean()
    return 1 - cosine + 20 * pairs + 0.2 * heads, {"cosine": cosine, "same type": same_type}


def roles_loss(taught, model, rows):
    windows = [taught[0][row] for row in rows]
    wanted = torch.from_numpy(np.concatenate([taught[1][row] for row in rows]))
    logits = model(
        Passages([window.tokens for window in windows]),
        np.concatenate([window.features for window in windows]),
        np.repeat(np.arange(len(windows)), [len(window.spans) for window in windows]),
        np.concatenate([window.spans for window in windows]),
    )
    same_role = (logits.argmax(dim=1) == wanted.argmax(dim=1)).float().mean()
    return functional.cross_entropy(logits, wanted), {"same role": same_role}


KINDS = {
    "meaning": (lessons.meanings, network.Meaning, meaning_loss),
    "roles": (lessons.roles, network.Roles, roles_loss),
}


def fit(model, loss_of, count):
    chance = np.random.default_rng(0)
    held_out, rows = np.split(chance.permutation(count), [HELD_OUT])
    batches = len(rows) // BATCH
    optimiser = torch.optim.AdamW(model.parameters(), RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, EPOCHS * batches, pct_start=0.1)
    for epoch in range(EPOCHS):
        for batch in np.array_split(chance.permutation(rows), batches):
            optimiser.zero_grad()
            loss_of(model.train(), batch)[0].backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            agreement = loss_of(model.eval(), held_out)[1]
        print(
            f"Epoch {epoch + 1}:", *(f"{name} {share:.3f}" for name, share in agreement.items()), flush=True
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path, help="a folder for the teacher's answers, about 300 MB")
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    teach, student, loss = KINDS[args.kind]
    for folder in args.cache, args.folder:
        folder.mkdir(exist_ok=True)
    if not (kept := args.cache / f"{teach.__name__}.pickle").exists():
        kept.write_bytes(pickle.dumps(teach(args.data)))
    taught = pickle.loads(kept.read_bytes())
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # the moments of rare words decay into these, which are slow
    model = student()
    fit(model, partial(loss, taught), len(taught[0]))
    model.save(args.folder / f"{args.kind}.safetensors")


if __name__ == "__main__":
    main()
