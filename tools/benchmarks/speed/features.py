"""Times each feature through the command line and the Python API, on a small input and on a large one."""

import time

import pandas

import burstmap
from tools.benchmarks.setting import records
from tools.benchmarks.speed.commands import BURSTMAP, seconds_of

QUERY = "ferry sinks with migrants on board"
EXAMPLES = ["Power cut leaves thousands of homes dark", "Blackout hits the capital"]


def _seconds(call):
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def on_a_stream(file, folder):
    """Loads and detects the file. Yields each feature with its seconds as a command, and as a call."""
    posts = records(file)
    frame, texts = pandas.DataFrame(posts), [post["text"] for post in posts]
    with burstmap.connect() as db:
        stream, copy = db.stream("default"), db.stream("frame")
        yield (
            "`load`; from Python, of a DataFrame",
            seconds_of([*BURSTMAP, "load", file]),
            _seconds(lambda: copy.load(frame)),
        )
        copy.drop()
        stream.detect()
        features = {
            "`locate`": (["locate", file], lambda: burstmap.locate(texts)),
            "`stories`": (["stories", "--format", "csv"], stream.stories),
            "`search`": (["search", QUERY], lambda: stream.search(QUERY)),
            "`brief`": (["brief"], lambda: stream.write_briefing(folder / "call.md", force=True)),
            "`map`": (["map", folder / "map.html"], lambda: stream.write_map(folder / "call.html")),
            "`export` to GeoPackage": (
                ["export", folder / "a.gpkg"],
                lambda: stream.export(folder / "b.gpkg"),
            ),
            "`export --stories` to Excel": (
                ["export", folder / "a.xlsx", "--stories"],
                lambda: stream.export(folder / "b.xlsx", stories=True),
            ),
            "The first `category add`, which reads every post; then a second": (
                ["category", "add", "first", *(f"--example={text}" for text in EXAMPLES)],
                lambda: stream.category("second").add([QUERY]),
            ),
            "`search --posts`": (["search", "--posts", QUERY], lambda: stream.search_posts(QUERY)),
            "`forget` one post": (
                ["forget", "--yes", "--post", posts[len(posts) // 2]["id"]],
                lambda: db.forget(posts=[posts[len(posts) // 3]["id"]]),
            ),
            "`db backup`": (["db", "backup", folder / "backup.dump"], None),
        }
        for name, (command, call) in features.items():
            yield name, seconds_of([*BURSTMAP, *command]), call and _seconds(call)
