"""Fits the shipped heads and maps, and writes them to a folder.

python -m training.meaning.recipe DATA CACHE app/burstmap/models/heads
"""

import argparse
import shelve
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from burstmap.models.bert.checkpoint import untuned
from burstmap.models.bert.encoder import Floats
from burstmap.models.bert.runtime import open_encoder
from burstmap.models.bert.states import pass_through
from burstmap.models.meaning import DIMENSIONS, ENGLISH, OTHERS, Side
from training.meaning import heads, sources, space
from training.meaning.heads import States
from training.meaning.sources import Text


def is_held_out(text: Text) -> bool:
    return zlib.crc32(text.text.encode()) % 7 == 0


def states(side: Side, texts: Sequence[Text], cache: Path) -> list[States]:
    """The encoders are frozen, so a text's states are kept in the cache for the next fit."""
    tokens = [side.tokens(text.text) for text in texts]
    encoder = open_encoder(untuned(side.base), 1)
    with shelve.open(cache / f"states-{side.base.revision}-{side.layers}") as kept:
        new = [text for text in tokens if str(text) not in kept]
        for text, found in zip(new, pass_through(encoder, side.layers, new, np.asarray), strict=True):
            kept[str(text)] = found.astype(np.float16)
        return [kept[str(text)] for text in tokens]


def vectors(texts: Sequence[States]) -> Floats:
    return space.units(np.array([text[:, -DIMENSIONS:].mean(axis=0, dtype=np.float32) for text in texts]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path, help="a folder for about 2 GB of the encoders' states")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--hold-out", action="store_true", help="leave out a seventh, for the benchmark")
    args = parser.parse_args()
    args.cache.mkdir(exist_ok=True)
    texts = [text for text in sources.texts(args.data) if not (args.hold_out and is_held_out(text))]
    texts += sources.with_comments(texts)
    english = [text for text in texts if text.language == "en"]
    small, large = states(ENGLISH, english, args.cache), states(OTHERS, texts, args.cache)

    every = vectors(large)
    in_english = every[[text.language == "en" for text in texts]]
    # CrisisLex has too few subjects to show where a language's vectors lie.
    in_others = every[[text.language != "en" and text.source != "crisislex" for text in texts]]
    matrix, offset = space.evening(in_english, in_others)
    rotation = space.rotation(vectors(small), in_english @ matrix + offset)

    args.folder.mkdir(exist_ok=True)
    fitted = heads.fit(small, [text.target for text in english])
    fitted.save(args.folder / ENGLISH.name, rotation, np.zeros(DIMENSIONS, np.float32))
    # What was written in other languages is scarce, so it is seen twice.
    more = [text for text in texts if text.language != "en" and text.source.startswith("written")]
    more += 2 * sources.words()
    fitted = heads.fit(large + states(OTHERS, more, args.cache), [text.target for text in texts + more])
    fitted.save(args.folder / OTHERS.name, matrix, offset)


if __name__ == "__main__":
    main()
