"""Scores the heads and the vector space on texts that they were not fitted on.

python -m tools.benchmarks.meaning DATA [--held-out FOLDER]

FOLDER holds heads from `training.meaning.recipe --hold-out`, which are scored on what they left out.
"""

import argparse
import csv
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from burstmap.database.vocabulary import TYPES
from burstmap.ingest.text.sentences import said
from burstmap.ingest.text.supported import LANGUAGES
from burstmap.models import meaning
from burstmap.models.meaning import Meanings, Reader
from training.labels.examples import records
from training.meaning import recipe, sources

SAMPLE = 1000  # tweets of each corpus of events


def table(path: Path, delimiter: str = ",") -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def type_accuracy(found: Meanings, types: Sequence[str | None]) -> str:
    right = [TYPES[row.argmax()] == kind for row, kind in zip(found.types, types, strict=True) if kind]
    return f"type {np.mean(right):.3f} ({sum(right)} of {len(right)})"


def auc(scores: Any, answers: Sequence[bool | None]) -> str:
    known = [(answer, score) for answer, score in zip(answers, scores, strict=True) if answer is not None]
    return f"{roc_auc_score(*zip(*known, strict=True)):.3f}" if len({a for a, _ in known}) > 1 else "-"


def cosines(vectors: Any, happenings: Sequence[str], pairs: Any = True) -> str:
    chosen = pairs & ~np.eye(len(vectors), dtype=bool)
    same, values = np.equal.outer(happenings, happenings)[chosen], (vectors @ vectors.T)[chosen]
    return (
        f"same {np.median(values[same]):.2f}, different {np.median(values[~same]):.2f}"
        f" (99%: {np.quantile(values[~same], 0.99):.2f}), AP {average_precision_score(same, values):.2f}"
    )


def space(data: Path, reader: Reader) -> None:
    rows = table(Path(recipe.__file__).with_name("retellings.tsv"), "\t")
    vectors = reader.read([row["text"] for row in rows], [row["language"] for row in rows]).vectors
    english = np.array([row["language"] == "en" for row in rows], int)
    for count, name in enumerate(["other with other", "English with other", "English with English"]):
        pairs = np.add.outer(english, english) == count
        print(f"retellings, {name}:", cosines(vectors, [row["happening"] for row in rows], pairs))
    for name, language in ("events2012", "en"), ("events2018", "fr"):
        posts = random.Random(0).sample(records(data, f"streams/{name}"), SAMPLE)
        vectors = reader.read([said(post["text"]) for post in posts], [language] * SAMPLE).vectors
        print(f"{name}:", cosines(vectors, [post["label"] for post in posts]))


def unseen_subjects(data: Path, reader: Reader) -> None:
    types = {row["label"]: row["type"] for row in table(data / "streams/ukraine.truth.csv")}
    posts = [p for p in records(data, "streams/ukraine") if "label" in p and p["created_at"] >= "2022-03-02"]
    found = reader.read([said(post["text"]) for post in posts])
    print(
        f"ukraine, last two days: report {auc(found.p_report, [post['label'] != '-' for post in posts])},",
        type_accuracy(found, [types.get(post["label"]) for post in posts]),
    )
    texts = {post["id"]: post["text"] for post in records(data, "streams/headlines")}
    incidents = table(data / "streams/headlines.incidents.csv")
    found = reader.read([said(texts[row["posts"].split()[0]]) for row in incidents])
    print(
        f"one headline of each deadly incident: {type_accuracy(found, [row['type'] for row in incidents])},",
        f"taken for an incident {np.mean(found.p_incident > 0.5):.3f}",
    )


def held_out(data: Path, reader: Reader) -> None:
    texts = [text for text in sources.texts(data) if recipe.is_held_out(text)]
    tweets = [text for text in texts if text.source in ("crises", "congress", "sample")]
    parts = {
        "headlines": [text for text in texts if text.source == "headlines-train"],
        "English tweets": [text for text in tweets if text.language == "en"],
        "other tweets": [text for text in tweets if text.language != "en"],
    }
    for language in LANGUAGES:
        parts[f"written, {language}"] = [
            t for t in texts if t.source.startswith("written") and t.language == language
        ]
    for name, part in parts.items():
        found = reader.read([text.text for text in part], [text.language for text in part])
        reports, incidents, types, _ = zip(*(text.target for text in part), strict=True)
        print(
            f"{name} ({len(part)}): report {auc(found.p_report, reports)},",
            f"incident {auc(found.p_incident, incidents)},",
            type_accuracy(
                found, [kinds[0] if told else None for kinds, told in zip(types, reports, strict=True)]
            ),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--held-out", type=Path, metavar="FOLDER")
    args = parser.parse_args()
    if args.held_out:
        meaning.HEADS = args.held_out
        held_out(args.data, Reader(1))
    else:
        reader = Reader(1)
        space(args.data, reader)
        unseen_subjects(args.data, reader)


if __name__ == "__main__":
    main()
