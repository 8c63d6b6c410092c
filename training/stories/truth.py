"""What the reference data says of each post."""

import csv
import math
from collections import Counter, defaultdict
from datetime import timedelta
from pathlib import Path

from tools.benchmarks.scoring import scorer

CHATTER = "-"
MOST_REPORTS = 8
SAMPLE = Path(__file__).parents[1] / "labels/sample.happenings.tsv"
INCIDENTS = Path(__file__).parents[1] / "labels/headlines-train.incidents.csv"


def incidents():
    with INCIDENTS.open(newline="", encoding="utf-8") as table:
        return list(csv.DictReader(table))


def happenings(data, stream):
    """The happening of each post that has a label. On headlines, only deadly incidents have one."""
    if stream == "headlines-train":
        return {post: row["label"] for row in incidents() for post in row["posts"].split()}
    posts = scorer(data).records(data / f"streams/{stream}.jsonl.gz")
    if stream == "sample":  # the groups that looked most like happenings were read; the rest count as chatter
        with SAMPLE.open(newline="", encoding="utf-8") as table:
            told = {row["id"]: row["happening"] for row in csv.DictReader(table, delimiter="\t")}
        return {post["id"]: told.get(post["id"], CHATTER) for post in posts}
    return {post["id"]: post["label"] for post in posts if "label" in post}


def confirmations(data, stream):
    """The Wikipedia items that each post confirms by the scorer's rule, each with its `reports`."""
    score, path = scorer(data), data / f"streams/{stream}.jsonl.gz"
    posts = [
        (post["id"], score.day(post["created_at"]), score.words(post["text"])) for post in score.records(path)
    ]
    frequency = Counter(word for *_, words in posts for word in words)
    items_on, found = defaultdict(list), defaultdict(list)
    for item in score.truth_of(path):
        items_on[score.day(item["start"])].append(
            item | {"words": score.words(item["description"]), "reports": 0}
        )

    def weight(words):
        return sum(math.log(len(posts) / (1 + frequency[word])) for word in words)

    for post_id, day, words in posts:
        for offset in (-1, 0, 1):
            for item in items_on[day + timedelta(offset)]:
                common = words & item["words"]
                if len(common) >= score.SHARED_WORDS and weight(common) >= score.SHARED_WEIGHT * weight(
                    words
                ):
                    found[post_id].append(item)
                    item["reports"] = min(item["reports"] + (offset == 0), MOST_REPORTS)
    return found
