"""How well tolls are read, on the model-labelled texts that the word lists were developed on.

python -m tools.benchmarks.tolls DATA
"""

import csv
import gzip
import json
import re
import time
from collections import defaultdict
from pathlib import Path

from burstmap.detection.tolls import Toll, read_toll
from tools.benchmarks.setting import data_folder

LABELS = Path(__file__).parents[2] / "training" / "labels"


def written():
    """Each language's texts and tolls."""
    cases = defaultdict(list)
    for name in ("west", "east"):
        with (LABELS / f"written-{name}.tsv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                toll = Toll(*(int(row[fate] or 0) or None for fate in Toll._fields))
                cases[row["language"]].append((re.sub(r"\[\[(.*?)\|.\]\]", r"\1", row["text"]), toll))
    return cases


def languages():
    print("language\tboth figures right\tfalse tolls")
    for language, cases in written().items():
        read = [(read_toll(text, language), toll) for text, toll in cases]
        right = [got == toll for got, toll in read if any(toll)]
        false = [any(got) for got, toll in read if not any(toll)]
        print(f"{language}\t{sum(right)} of {len(right)}\t{sum(false)} of {len(false)}")


def headlines(data):
    with gzip.open(data / "streams/headlines-train.jsonl.gz", "rt", encoding="utf-8") as file:
        posts = sorted(map(json.loads, file), key=lambda post: post["created_at"])
    start = time.process_time()
    killed = {post["id"]: read_toll(post["text"]).killed for post in posts}
    print(f"{len(posts) / (time.process_time() - start):,.0f} headlines a second")
    order = {post_id: at for at, post_id in enumerate(killed)}
    right = []
    with (LABELS / "headlines-train.incidents.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if toll := int(row["toll"] or 0):
                told = [killed[post] for post in sorted(row["posts"].split(), key=order.get) if killed[post]]
                right.append(bool(told) and 10 * abs(told[-1] - toll) <= toll)
    print(f"incidents whose last figure is within a tenth of the toll: {sum(right)} of {len(right)}")


if __name__ == "__main__":
    folder = data_folder(__doc__)
    languages()
    headlines(folder)
