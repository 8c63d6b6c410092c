"""The tables of docs/quality.md: every method on the same streams, and `stories` without each of its parts.

python -m tools.benchmarks.quality DATA [methods|parts]
"""

import argparse
import csv
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from burstmap.api import pipeline
from burstmap.database import streams
from burstmap.database.vocabulary import Method
from burstmap.detection.stories import method
from burstmap.detection.stories.window import Embeddings, read_window
from tools.benchmarks.ablations import ABLATIONS
from tools.benchmarks.baselines import BASELINES, read_stream
from tools.benchmarks.scoring import scorer
from tools.benchmarks.setting import database

MEASURES = {
    "headlines": ["major_found", "confirmed", "place_named", "repeats"],
    "crises": ["found", "country_right", "region_right", "in_main_story", "mixed_stories"],
}
COLUMNS = ["window_start", "rank", "synopsis_post_id", "country_code", "region_code", "story_id"]


def scores(data, stream, rows):
    score = scorer(data).crises if stream == "crises" else scorer(data).events
    with tempfile.NamedTemporaryFile("w", newline="", suffix=".csv") as file:
        table = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        table.writeheader()
        table.writerows(rows)
        file.flush()
        return score(data / f"streams/{stream}.jsonl.gz", file.name)


def print_table(data, makers, measures):
    """`makers` gives, for each row's name, a function from a stream's name to its events."""
    names = [name for each in measures.values() for name in each]
    print("| | " + " | ".join(names) + " |\n|" + "---|" * (len(names) + 1))
    for title, make in makers.items():
        scored = {stream: scores(data, stream, make(stream)) for stream in measures}
        cells = [str(scored[stream][name]) for stream, each in measures.items() for name in each]
        print(f"| {title} | {' | '.join(cells)} |", flush=True)


def by_command(name, stream):
    command = [sys.executable, "-m", "burstmap"]
    options = ["--stream", stream, "--method", name]
    subprocess.run([*command, "detect", *options], check=True)
    listed = subprocess.check_output([*command, "events", *options, "--format", "csv"], text=True)
    rows = csv.DictReader(listed.splitlines(keepends=True))
    # Without a story, an event is one of its own, as in the baselines.
    return (row | {"story_id": row["story_id"] or row["event_id"]} for row in rows)


def methods(conn, data):
    days = {stream: read_stream(conn, stream) for stream in MEASURES}
    makers = {name: lambda stream, each=each: each(days[stream]) for name, each in BASELINES.items()}
    makers |= {f"`{name}`": partial(by_command, name) for name in ("paper", "stories")}
    print_table(data, makers, MEASURES)


def parts(conn, data):
    """Events are not stored here, so there are no stories to score."""
    query = "SELECT place_id, country_code, region_code FROM burstmap.places"
    codes = {place_id: rest for place_id, *rest in conn.execute(query)}
    windows, embed = {stream: list(_windows(conn, stream)) for stream in MEASURES}, Embeddings()

    def without(patches, stream):
        rows = []
        with ExitStack() as stack:
            for patch in patches:
                stack.enter_context(patch)
            for start, detector, (corpus, roles) in windows[stream]:
                events = method.detect(corpus, roles.judge, embed, detector.terms, detector.level)
                for rank, event in enumerate(events, 1):
                    cells = start.isoformat(), rank, event.synopsis.post_id, *codes[event.place_id], len(rows)
                    rows.append(dict(zip(COLUMNS, cells, strict=True)))
        return rows

    makers = {name: partial(without, patches) for name, patches in ABLATIONS.items()}
    print_table(data, makers, MEASURES | {"crises": MEASURES["crises"][:3]})


def _windows(conn, name):
    pipeline.run(pipeline.Job(name, method=Method.STORIES))
    stream = streams.named(conn, name)
    detector = streams.detector(conn, stream.stream_id, Method.STORIES)
    query = "SELECT number, window_start AT TIME ZONE 'UTC' FROM time_window WHERE stream_id = %s ORDER BY 1"
    for number, start in conn.execute(query, [stream.stream_id]).fetchall():
        if read := read_window(conn, stream, number, detector):
            yield start, detector, read


def main():
    tables = {table.__name__: table for table in (methods, parts)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("table", nargs="?", choices=list(tables))
    args = parser.parse_args()
    with database() as conn:
        for stream in MEASURES:
            pipeline.run(pipeline.Job(stream, files=[args.data / f"streams/{stream}.jsonl.gz"]))
        for name, table in tables.items():
            if args.table in (None, name):
                table(conn, args.data)


if __name__ == "__main__":
    main()
