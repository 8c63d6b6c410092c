"""Trains the shipped role model for the languages other than English, then scores it on held-out examples.

python -m training.roles.multilingual DATA NEW_FOLDER

Most of its examples are English. The lower layers stay frozen, so that what it learns carries over.
"""

import argparse
import random
from pathlib import Path

from burstmap.models.bert.checkpoint import MULTILINGUAL
from burstmap.models.roles.classifier import DEFAULT_SPEED, Classifier
from burstmap.models.roles.examples import Example
from burstmap.models.roles.scoring import evaluate
from burstmap.models.roles.training import Options, train_epochs
from training.labels.examples import gist
from training.roles import sources

EPOCHS = 3
OPTIONS = Options(MULTILINGUAL.name, learning_rate=2.5e-4, layers=range(5, 8))


def epochs(data: Path, foreign: list[Example]) -> list[list[Example]]:
    """Each epoch has all the texts in other languages, and a fresh sample of the English ones."""
    chance = random.Random(0)
    tests = {gist(record["text"]) for record in sources.records(data, "roles/languages")}
    own = sources.labelled(data, "train") + sources.written()
    sampled = [
        (sources.reference(data)[0], 1500),
        (own, 2600),
        (sources.swapped(own, 450, chance), 300),
        (sources.toponyms(data, "btc") + sources.toponyms(data, "wnut17"), 200),
    ]
    pools = [
        ([example for example in pool if gist(example.text) not in tests], size) for pool, size in sampled
    ]
    return [
        foreign + [example for pool, size in pools for example in chance.sample(pool, size)]
        for _ in range(EPOCHS)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    foreign = sources.written_posts() + sources.written("written-languages.txt")
    parts = {"other languages": foreign[::8], "English": sources.reference(args.data)[1]}
    kept = [example for i, example in enumerate(foreign) if i % 8]
    train_epochs(epochs(args.data, kept), parts["other languages"] + parts["English"], args.folder, OPTIONS)
    for speed in (0, DEFAULT_SPEED):
        for name, examples in parts.items():
            print(speed, name, evaluate(Classifier(args.folder, speed), examples))


if __name__ == "__main__":
    main()
