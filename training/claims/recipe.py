"""Trains one of the reader's two networks, and scores it on the texts that were held out.

python -m training.claims.recipe english|multilingual DATA NEW_FOLDER
"""

import argparse
import json
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from burstmap.claims.bert.checkpoint import MULTILINGUAL, is_english
from burstmap.claims.network import outputs_of
from burstmap.claims.numerals import find_numerals
from burstmap.claims.passage import passage_of
from burstmap.claims.reader import Text, claim_of
from burstmap.claims.roles import examples as roles
from burstmap.claims.roles.classifier import Opened
from burstmap.claims.roles.training import Options
from burstmap.ingest.text.supported import LANGUAGES
from burstmap.vocabulary import STANCES
from training.claims import examples
from training.claims.examples import CODES, Example
from training.claims.pages import pages
from training.claims.trainer import ReaderTrainer
from training.labels.examples import gist
from training.roles import crises, sources

OPTIONS = {
    "english": Options(),
    # Most of its examples are English. The lower layers stay frozen, so that what it learns carries over.
    "multilingual": Options(MULTILINGUAL.name, layers=range(5, 12)),
}
ARTICLE = 650  # characters. Each epoch takes half of the longer texts, which cost most
HELD_OUT = 25  # one text in so many

Pools = list[tuple[Sequence[Example], int]]  # each with how many an epoch takes from it


def is_held_out(example: Example) -> bool:
    return zlib.crc32(gist(example.text).encode()) % HELD_OUT == 0


def of_roles(labelled: Sequence[roles.Example]) -> list[Example]:
    return [Example(text, None, "", None, None, labels, "roles") for text, labels in labelled]


def pools(data: Path, side: str, claims: Sequence[Example], chance: random.Random) -> Pools:
    english = [example for example in claims if is_english(example.language)]
    known = {gist(example.text) for example in claims}
    partly = [example for example in examples.partly_labelled(data) if gist(example.text) not in known]
    own_roles = sources.labelled(data, "train") + sources.written()
    reference, swapped = (
        of_roles(sources.reference(data)[0]),
        of_roles(sources.swapped(own_roles, 1500, chance)),
    )
    names = of_roles(sources.toponyms(data, "btc") + sources.toponyms(data, "wnut17"))
    if side == "english":
        partly = [example for example in partly if is_english(example.language)]
        short, long = (
            [e for e in english if (len(e.text) > ARTICLE) == is_long] for is_long in (False, True)
        )
        near_misses = [example for example in english if example.source == examples.NEAR_MISSES]
        sentences = sources.event_sentences(data, "halterman") + sources.event_sentences(data, "band")
        return [
            (short, len(short)),
            (near_misses * 3, len(near_misses) * 3),
            (long, len(long) // 2),
            (pages(english, 3000, chance), 500),
            ([example for example in partly if example.source != "wikipedia"], 1500),
            ([example for example in partly if example.source == "wikipedia"], 200),
            (reference, 1500),
            (of_roles(own_roles), 2500),
            (swapped, 700),
            (names, 600),
            (of_roles(sources.toponyms(data, "idrisi_re") + sentences), 300),
        ]
    foreign = [example for example in claims if not is_english(example.language)]
    return [
        (foreign, len(foreign)),
        ([example for example in english if len(example.text) < 300], 3500),
        ([example for example in english if len(example.text) >= 300] + pages(english, 500, chance), 200),
        ([e for e in partly if not is_english(e.language) and e.language in LANGUAGES], 1300),
        (of_roles(sources.written_posts() + sources.written("written-languages.txt")), 900),
        (of_roles(crises.tweets(data, chance)), 600),
        (reference + of_roles(own_roles), 900),
        (swapped + names, 400),
    ]


def scores(network: Opened, held_out: Sequence[Example]) -> dict[str, dict[str, float]]:
    """By source, the shares of the texts whose stance, type and figures are read as they were labelled."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    passages = [passage_of(*example[:2], (), network.tokenizer) for example in held_out]
    outputs = outputs_of(network, [passage.context for passage in passages])
    for example, passage in zip(held_out, passages, strict=True):
        claim, tally = (
            claim_of(Text(*example[:2]), passage, outputs[passage.context]),
            tallies[example.source],
        )
        stance = STANCES[CODES.index(example.stances.replace("N", "R"))]
        tally.update(texts=1, stance=claim.stance == stance, type=claim.type == example.type)
        marked = [example.text[tag.start : tag.end] for tag in example.tags or () if tag.role == "killed"]
        if len(marked) < 2:
            values = [found.value for words in marked for found in find_numerals(words, example.language)]
            tally.update(tolls=1, toll=claim.killed == (values[0] if values else len(marked) or None))
    return {
        source: {"texts": tally["texts"], "toll": round(tally["toll"] / max(tally["tolls"], 1), 3)}
        | {name: round(tally[name] / tally["texts"], 3) for name in ("stance", "type")}
        for source, tally in sorted(tallies.items())
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("side", choices=OPTIONS)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--start", type=Path, help="a folder made by this recipe, to go on from")
    parser.add_argument("--rate", type=float, default=2e-4, help="the learning rate")
    args = parser.parse_args()
    chance = random.Random(args.rate if args.start else 0)
    tests = {gist(record["text"]) for record in sources.records(args.data, "roles/languages")}
    claims = [*examples.labelled(args.data), *examples.written()]
    allowed = [
        ([example for example in pool if gist(example.text) not in tests and not is_held_out(example)], size)
        for pool, size in pools(args.data, args.side, [e for e in claims if not is_held_out(e)], chance)
    ]
    trainer = ReaderTrainer(replace(OPTIONS[args.side], learning_rate=args.rate), args.side, args.start)
    trainer.fit_claims(
        [
            [example for pool, size in allowed for example in chance.sample(pool, min(size, len(pool)))]
            for _ in range(args.epochs)
        ]
    )
    calibration = sources.labelled(args.data, "held-out") + sources.reference(args.data)[1]
    trainer.save(args.folder, trainer.temperatures(calibration))
    held_out = [e for e in claims if is_held_out(e) and is_english(e.language) == (args.side == "english")]
    print(json.dumps(scores(Opened(args.folder, 0, None), held_out), indent=1))


if __name__ == "__main__":
    main()
