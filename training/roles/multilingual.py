"""Trains the shipped role model for the languages other than English.

python -m training.roles.multilingual DATA NEW_FOLDER

Most of its examples are English. The lower layers stay frozen, so that what it learns carries over.
"""

import argparse
import random
from pathlib import Path

from burstmap.models.bert.checkpoint import MULTILINGUAL
from burstmap.models.roles.examples import Example
from burstmap.models.roles.training import Options, train_epochs
from training.labels.examples import gist
from training.roles import crises, sources

EPOCHS = 3
OPTIONS = Options(MULTILINGUAL.name, learning_rate=2.5e-4, layers=range(5, 8))


def written() -> tuple[list[Example], list[Example]]:
    """The posts in other languages, as a part to train on and an eighth to hold out."""
    posts = sources.written_posts() + sources.written("written-languages.txt")
    return [post for i, post in enumerate(posts) if i % 8], posts[::8]


def epochs(data: Path, foreign: list[Example]) -> list[list[Example]]:
    """Each epoch has all the texts in other languages, and a fresh sample of the English ones."""
    chance = random.Random(0)
    tests = {gist(record["text"]) for record in sources.records(data, "roles/languages")}
    own = sources.labelled(data, "train") + sources.written()
    sampled = [
        (sources.reference(data)[0], 1500),
        (own, 2200),
        (crises.tweets(data, chance), 1000),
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
    kept, held_out = written()
    train_epochs(epochs(args.data, kept), held_out + sources.reference(args.data)[1], args.folder, OPTIONS)


if __name__ == "__main__":
    main()
