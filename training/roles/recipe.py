"""Trains the shipped role model, then scores it on the held-out examples.

python -m training.roles.recipe DATA NEW_FOLDER
"""

import argparse
import random
from pathlib import Path

from burstmap.models.roles.classifier import Classifier
from burstmap.models.roles.examples import Example
from burstmap.models.roles.scoring import evaluate
from burstmap.models.roles.training import Options, train_epochs
from training.roles import sources

EPOCHS = 3
SPEEDS = [0, 0.2, 0.3, 0.4, 0.5, 0.6]


def epochs(data: Path, held_out: list[Example]) -> list[list[Example]]:
    """Each epoch has all the fully labelled texts, and a fresh sample of the others."""
    chance = random.Random(0)
    own = sources.labelled(data, "train") + sources.written()
    whole = sources.reference(data)[0] + own
    known = {example.text for example in whole + held_out}
    sampled = [
        (sources.toponyms(data, "btc") + sources.toponyms(data, "wnut17"), 600),
        (sources.toponyms(data, "idrisi_re"), 150),
        (sources.event_sentences(data, "halterman") + sources.event_sentences(data, "band"), 250),
    ]
    pools = [([example for example in pool if example.text not in known], size) for pool, size in sampled]
    return [
        whole
        + sources.swapped(own, 450, chance)
        + [example for pool, size in pools for example in chance.sample(pool, size)]
        for _ in range(EPOCHS)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    parts = {"headlines": sources.labelled(args.data, "held-out"), "mixed": sources.reference(args.data)[1]}
    held_out = parts["headlines"] + parts["mixed"]
    train_epochs(epochs(args.data, held_out), held_out, args.folder, Options())
    for speed in SPEEDS:
        for name, examples in parts.items():
            print(speed, name, evaluate(Classifier(args.folder, speed), examples))


if __name__ == "__main__":
    main()
