"""The heads' training texts, and what each source's labels say. `data` is the folder of reference data."""

import csv
import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from burstmap.ingest.text.sentences import said
from burstmap.ingest.text.supported import LANGUAGES
from training.labels import examples as labels
from training.meaning.heads import Target

POSTS_OF_AN_INCIDENT = 4
COMMENTED = 1800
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
SMALL_TALK = ("other", "sport", "politics", "business")  # so that it is never typed as a disaster
HARMLESS = ("business", "arts", "sport", "science")


class Text(NamedTuple):
    text: str
    language: str
    source: str
    target: Target


def texts(data: Path) -> list[Text]:
    chance = random.Random(0)
    own = labels.trainable(data, labels.examples(data) + _incidents(data) + _written())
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
    if example.label == labels.CHATTER and example.source == "sample":
        types = SMALL_TALK
    weight = 0.5 if example.source == "crisislex" else 1.5 if example.source.startswith("written") else 1
    return Target(example.label != labels.CHATTER, example.incident, types, weight)


def _written() -> list[labels.Example]:
    """Examples of the kinds that the heads confused most."""
    with Path(__file__).with_name("written.tsv").open(newline="", encoding="utf-8") as table:
        return [
            labels.Example(row["text"], row["language"], row["label"], row["incident"] == "1", "written")
            for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        ]


def with_comments(texts: list[Text]) -> list[Text]:
    """Written reports beside a line of chatter. People wrap news in feelings, and it is news all the same."""
    chance = random.Random(0)
    written = [text for text in texts if text.source.startswith("written")]
    comments = defaultdict(list)
    for text in written:
        if not text.target.report:
            comments[text.language].append(text)
    made = []
    for text in chance.sample(written, COMMENTED):
        # Chatter gets its second line too, or length would tell.
        parts = chance.sample([text.text, chance.choice(comments[text.language]).text], 2)
        joined = ". ".join(part.rstrip(". ") for part in parts)
        made.append(text._replace(text=joined, source="commented", target=text.target._replace(weight=0.7)))
    return made


def words() -> list[Text]:
    """Bare words and phrases, which teach a type and nothing else."""
    found = []
    for line in Path(__file__).with_name("words.txt").read_text(encoding="utf-8").splitlines()[1:]:
        language, kind, listed = line.split(maxsplit=2)
        target = Target(None, None, (kind.removesuffix(":"),), 1.5)
        found += [Text(word, language, "words", target) for word in listed.split("; ")]
    return found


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
