"""How well languages are told apart, and reports from chatter, on streams that nothing was trained on.

python -m training.prefilter.evaluate DATA
"""

import csv
from collections import Counter

import numpy as np
from sklearn.metrics import roc_auc_score

from burstmap.database.streams import Preparation
from burstmap.detection.grouping.settings import WIRE_INCIDENT
from burstmap.ingest.post import Post
from burstmap.ingest.text.languages import language_of
from burstmap.ingest.text.preparing import Preparer
from burstmap.vocabulary import FILTERS
from tools.benchmarks.setting import data_folder
from training.labels.examples import records, written

STREAMS = {"headlines": "en", "events2012": "en", "quakes": "es", "events2018": "fr"}
HELD_OUT = "2022-03-02"  # the design was chosen on the days of `ukraine` before this one


def prepare(posts):
    preparer = Preparer(Preparation(FILTERS, (), (), "", "", ()))
    return preparer.prepare([Post("plain", post["id"], None, post["text"]) for post in posts])


def identification(data):
    total, right = Counter(), Counter()
    for example in written():
        total[example.language] += 1
        right[example.language] += language_of(example.text) == example.language
    for language, count in total.items():
        print(f"written\t{language}\t{right[language]} of {count}")
    for stream, language in STREAMS.items():
        found = [language_of(post["text"]) for post in records(data, f"streams/{stream}")[::5]]
        print(f"{stream}\t{language}\t{found.count(language) / len(found):.2%}")


def reports(data):
    posts = [
        post
        for post in records(data, "streams/ukraine")
        if post.get("label") and post["created_at"] >= HELD_OUT
    ]
    truth = np.array([post["label"] != "-" for post in posts])
    p = np.array([post.p_report for post in prepare(posts)])
    print(f"ukraine: AUC {roc_auc_score(truth, p):.3f} on {len(posts)} posts")
    for bar in (0.2, 0.5):
        print(f"  over {bar}: {(p[truth] > bar).mean():.0%} labelled, {(p[~truth] > bar).mean():.0%} chatter")


def incidents(data):
    posts = records(data, "streams/headlines")
    over = {
        post["id"]
        for post, read in zip(posts, prepare(posts), strict=True)
        if read.p_incident >= WIRE_INCIDENT
    }
    with (data / "streams/headlines.incidents.csv").open(newline="", encoding="utf-8") as table:
        kept = [not over.isdisjoint(row["posts"].split()) for row in csv.DictReader(table)]
    print(f"headlines: {sum(kept)} of {len(kept)} incidents, {len(over) / len(posts):.0%} of the posts")


if __name__ == "__main__":
    folder = data_folder(__doc__)
    identification(folder)
    reports(folder)
    incidents(folder)
