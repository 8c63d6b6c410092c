"""The heads' training texts, and what each source's labels say. `data` is the folder of reference data."""

import csv
import random
from pathlib import Path
from typing import NamedTuple

from burstmap.ingest.text.sentences import said
from burstmap.ingest.text.supported import LANGUAGES
from training.labels import examples as labels
from training.meaning.heads import Target

POSTS_OF_AN_INCIDENT = 4
CRISISLEX = 1500  # tweets in English, and as many in other languages
# How many of Wikipedia's items to take from each category, and the types that its items may have.
WIKIPEDIA = {
    "politics": (800, ("politics", "protest")),
    "attacks": (900, ("attack", "protest")),
    "crime": (500, ("crime", "attack", "politics")),
    "disasters": (600, ("accident", "fire", "earthquake", "flood", "storm", "hazard")),
    "health": (150, ("disease", "other", "politics")),
    "business": (350, ("business",)),
    "arts": (250, ("other",)),
    "sport": (250, ("sport",)),
    "science": (150, ("other",)),
}
HARMLESS = ("business", "arts", "sport", "science")


class Text(NamedTuple):
    text: str
    language: str
    source: str
    target: Target


def texts(data: Path) -> list[Text]:
    chance = random.Random(0)
    own = labels.trainable(data, labels.examples(data) + _incidents(data))
    items = _wikipedia(data, chance)
    known = {labels.gist(example.text) for example in own}
    crowd = [example for example in labels.crisislex(data) if example.language in LANGUAGES]
    english = chance.sample([example for example in crowd if example.language == "en"], CRISISLEX)
    others = chance.sample([example for example in crowd if example.language != "en"], CRISISLEX)
    posts = own + [example for example in english + others if labels.gist(example.text) not in known]
    return items + [
        Text(said(post.text), post.language, post.source, _target(post))
        for post in posts
        if post.language and post.language in LANGUAGES
    ]


def _target(example: labels.Example) -> Target:
    types = () if example.label in (labels.CHATTER, labels.REPORT) else (example.label,)
    weight = 0.5 if example.source == "crisislex" else 1.5 if example.source.startswith("written") else 1
    return Target(example.label != labels.CHATTER, example.incident, types, weight)


def _incidents(data: Path) -> list[labels.Example]:
    headlines = {post["id"]: post["text"] for post in labels.records(data, "streams/headlines-train")}
    with (labels.HERE / "headlines-train.incidents.csv").open(newline="", encoding="utf-8") as table:
        return [
            labels.Example(headlines[post], "en", row["type"], True, "incidents")
            for row in csv.DictReader(table)
            for post in row["posts"].split()[:POSTS_OF_AN_INCIDENT]
        ]


def _wikipedia(data: Path, chance: random.Random) -> list[Text]:
    short = [item for item in labels.records(data, "types/wikipedia") if len(item["text"]) < 200]
    return [
        Text(
            item["text"], "en", "wikipedia", Target(True, False if category in HARMLESS else None, types, 0.3)
        )
        for category, (count, types) in WIKIPEDIA.items()
        for item in chance.sample([item for item in short if item["category"] == category], count)
    ]
