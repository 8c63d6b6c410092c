"""The texts that the student learns from, as tokens. They need no labels.

python -m training.student.corpus DATA NEW_FILE.npz
"""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from burstmap.claims.bert.checkpoint import MINILM, is_english
from burstmap.claims.bert.runtime import base_tokenizer
from burstmap.claims.passage import passage_of
from burstmap.gazetteer.finder import Finder
from burstmap.ingest.text.languages import language_of
from training.claims.examples import written
from training.labels import examples
from training.labels.examples import gist, records

WHOLE_FILES = [
    *(f"streams/{name}" for name in ("headlines-train", "shootings-train", "crises", "congress", "sample")),
    *("types/wikipedia", "types/crisislex", "roles/train", "roles/halterman", "roles/band", "roles/muc4"),
    *(f"toponyms/{name}" for name in ("idrisi_re", "idrisi_d", "btc", "wnut17")),
]
FIRST_TEST_DAY = {"streams/ukraine": "2022-03-02", "streams/events2012": "2012-10-23"}


def texts(data: Path) -> Iterator[str]:
    """Each English text once, and none that is kept for testing."""
    every = [example.text for example in (*written(), *examples.written())]
    every += [record["text"] for name in WHOLE_FILES for record in records(data, name)]
    for name, day in FIRST_TEST_DAY.items():
        every += [post["text"] for post in records(data, name) if post["created_at"] < day]
    seen = {
        gist(record["text"]) for name in ("roles/languages", "roles/dev") for record in records(data, name)
    }
    for text in every:
        if (key := gist(text)) not in seen and is_english(language_of(text)):
            seen.add(key)
            yield text


def tokenised(every: Iterable[str]) -> dict[str, np.ndarray]:
    """The passages end to end. `mentions` numbers the place names in each, and is 0 outside them."""
    finder, tokenizer = Finder(), base_tokenizer(MINILM)
    tokens, features, mentions, lengths = [], [], [], []
    for text in every:
        context = passage_of(text, "en", [found[:2] for found in finder.find(text)], tokenizer).context
        numbers = [0] * len(context.tokens)
        for number, (first, last) in enumerate(context.spans, 1):
            numbers[first:last] = [number] * (last - first)
        tokens += context.tokens
        features += context.features
        mentions += numbers
        lengths.append(len(numbers))
    return {
        "tokens": np.array(tokens, np.int16),
        "features": np.array(features, np.uint8),
        "mentions": np.array(mentions, np.uint8),
        "lengths": np.array(lengths, np.int16),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("file", type=Path)
    args = parser.parse_args()
    np.savez_compressed(args.file, **tokenised(texts(args.data)))


if __name__ == "__main__":
    main()
