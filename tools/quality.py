"""Runs slices of the reference data through the commands, and fails if a score has left its bounds.

python -m tools.quality DATA

Each bound lies a little short of what was measured. Raise it when a change does better.
"""

import csv
import gzip
import json
import sys
import tempfile
from pathlib import Path

from tools.benchmarks.quality import RUNS, file_of, run
from tools.benchmarks.scoring import scorer
from tools.benchmarks.setting import data_folder, database

# For some of the benchmark's runs: the first day, the day after the last, and each score's floor, or else its
# floor and its ceiling.
SLICES = {
    "cases": ("", "9", {"right": 0.89}),
    "incidents": (
        "2015-10-25",
        "2015-12-01",
        {
            "found": 0.9,
            "grave_right": 0.61,
            "deadliest_right": 0.57,
            "deaths": (0.85, 2.05),
            "stance_right": 0.81,
            "stale_tolls": (0, 0.05),
        },
    ),
    "shootings": (
        "",
        "9",
        {"found": 0.95, "all_right": 0.82, "day_right": 0.88, "site_right": 0.85, "injured_right": 0.81},
    ),
    "articles": (
        "",
        "9",
        {
            "found": 0.88,
            "all_right": 0.59,
            "day_right": 0.77,
            "false_tolls": (0, 0.35),
            "deaths": (0.59, 1.15),
        },
    ),
    "ukraine": (
        "2022-03-02",
        "2022-03-04",
        {"found": 0.31, "pure": 0.57, "ari": 0.19, "story_pure": 0.69, "place_wrong": (0, 0.15)},
    ),
    "events2012": ("2012-10-23", "2012-10-28", {"ari": 0.7, "story_ari": 0.33}),
    "events2018": ("2018-07-23", "2018-07-27", {"found": 0.72, "ari": 0.26}),
}


def sliced(data, stream, since, until, folder):
    """The posts of these days, beside the part of the truth that is on them."""
    score, whole = scorer(data), file_of(data, stream)
    if (since, until) == ("", "9"):
        return whole
    posts = [post for post in score.records(whole) if since <= post["created_at"] < until]
    ids, part = {post["id"] for post in posts}, folder / whole.name
    part.write_bytes(gzip.compress("".join(json.dumps(post) + "\n" for post in posts).encode(), 1))
    for kind, is_on_them in {
        "truth": lambda row: True,
        "claims": lambda row: row["post_id"] in ids,
        "incidents": lambda row: ids.issuperset(row["posts"].split()),
    }.items():
        if rows := score.truth_of(whole, kind):
            with (folder / f"{stream}.{kind}.csv").open("w", newline="", encoding="utf-8") as file:
                table = csv.DictWriter(file, rows[0])
                table.writeheader()
                table.writerows(filter(is_on_them, rows))
    return part


def main():
    data, failures = data_folder(__doc__), 0
    with database(), tempfile.TemporaryDirectory() as scratch:
        for name, (since, until, bounds) in SLICES.items():
            posts = sliced(data, RUNS[name][0], since, until, Path(scratch))
            scores = run(data, name, "stories", Path(scratch), posts)
            for measure, bound in bounds.items():
                least, most = bound if isinstance(bound, tuple) else (bound, 1)
                holds = least <= scores[measure] <= most
                failures += not holds
                print(
                    f"{'ok' if holds else 'WORSE':5} {name} {measure} {scores[measure]} ({least} to {most})"
                )
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
