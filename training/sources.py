"""The training examples, source by source. `data` is the folder of reference data."""

import csv
import gzip
import json
import random
import re
from functools import cache
from pathlib import Path
from typing import Any

from burstmap.gazetteer.finder import Finder
from burstmap.gazetteer.index import shipped_lines
from burstmap.gazetteer.spelling import words_of
from burstmap.roles.examples import PLACE, ROLES, Example, Label, read_examples

HERE = Path(__file__).parent
ROLE_OF = {role[0]: role for role in ROLES}
MARKED = re.compile(r"\[([^][|]+)\|([msn])\]")


@cache
def records(data: Path, name: str) -> list[dict[str, Any]]:
    with gzip.open(data / f"{name}.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def reference(data: Path) -> tuple[list[Example], list[Example]]:
    """roles/train, as a part to train on and a tenth to hold out."""
    examples = read_examples(data / "roles/train.jsonl.gz")
    return [example for i, example in enumerate(examples) if i % 10], examples[::10]


def labelled(data: Path, split: str) -> list[Example]:
    """labels.tsv names posts by id, since their texts may not be copied."""
    with (HERE / "labels.tsv").open(newline="") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["split"] == split]
    names = {row["file"] for row in rows}
    texts = {(name, record["id"]): record["text"] for name in names for record in records(data, name)}
    examples = []
    for row in rows:
        marks = re.findall(r"(\d+)-(\d+)(\w)", row["mentions"])
        labels = tuple(Label(int(start), int(end), ROLE_OF[role]) for start, end, role in marks)
        examples.append(Example(texts[row["file"], row["id"]], labels))
    return examples


def written() -> list[Example]:
    examples = []
    for line in _lines("written.txt"):
        text, labels = "", []
        *pieces, tail = MARKED.split(line.replace("\\n", "\n"))
        for before, name, role in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            text += before + name
            labels.append(Label(len(text) - len(name), len(text), ROLE_OF[role]))
        examples.append(Example(text + tail, tuple(labels)))
    return examples


def swapped(examples: list[Example], count: int, chance: random.Random) -> list[Example]:
    """The same names as places and as people, so that the context has to decide and not the name."""
    named = [(example, label) for example in examples for label in example.labels]
    doubtful = {example.text[label.start : label.end] for example, label in named if label.role == "none"}
    names = sorted(name for name in doubtful if name.istitle() and name.isalpha() and _is_town(name))
    sites = [
        (example.text, label)
        for example, label in named
        if label.role == "main"
        and len(example.text) < 100
        and example.text[: label.start].endswith((" in ", " near ", " hits ", " outside "))
        and not example.text[label.end :].startswith("'")
    ]
    people = [(f.format(""), Label(f.index("{"), f.index("{"), "none")) for f in _lines("frames.txt")]
    swaps = []
    for text, label in chance.choices(sites, k=count) + chance.choices(people, k=count):
        name = chance.choice(names)
        new = text[: label.start] + name + text[label.end :]
        swaps.append(Example(new, (label._replace(end=label.start + len(name)),)))
    return swaps


def toponyms(data: Path, name: str) -> list[Example]:
    """Partial labels. These corpora miss places, so an unmarked name is none only if the filter agrees."""
    finder, examples = _finder(), []
    for record in records(data, f"toponyms/{name}"):
        text, marks = record["text"], [(m["start"], m["end"]) for m in record["mentions"]]
        labels = [Label(start, end, PLACE) for start, end in marks]
        words = words_of(text)
        for spot in finder.spotter.spots(text, words):
            unmarked = not any(start < spot[1] and spot[0] < end for start, end in marks)
            if unmarked and -4 < finder.judge.odds(text, words, spot) < -1:
                labels.append(Label(spot[0], spot[1], "none"))
        if labels:
            examples.append(Example(text, tuple(labels)))
    return examples


def event_sentences(data: Path, name: str) -> list[Example]:
    """Sentences with a marked main place. Their other names stay unlabelled."""
    examples = []
    for record in records(data, f"roles/{name}"):
        if record["mentions"] and len(record["text"]) < 200:
            labels = tuple(Label(m["start"], m["end"], m["role"]) for m in record["mentions"])
            examples.append(Example(record["text"], labels))
    return examples


def unlabelled(data: Path, name: str, known: set[str]) -> list[Example]:
    """A stream's other posts with the gazetteer's candidates, for a teacher to label."""
    texts = dict.fromkeys(r["text"] for r in records(data, f"streams/{name}") if r["text"] not in known)
    found = ((text, _finder().find(text)) for text in texts)
    return [Example(text, tuple(Label(m.start, m.end, PLACE) for m in ms)) for text, ms in found if ms]


@cache
def _finder() -> Finder:
    return Finder.shipped()


def _is_town(name: str) -> bool:
    """Not a country, which does much that people do: "Malta said", "I told Malta"."""
    found = _finder().find(f"Floods in {name} today")
    return any(not m.demonym and m.place_id not in _countries() for m in found)


@cache
def _countries() -> set[int]:
    rows = (line.split("\t") for line in shipped_lines("places").starting(""))
    return {int(row[0]) for row in rows if "country" in row}


def _lines(name: str) -> list[str]:
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("# ")]
