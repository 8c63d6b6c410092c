"""The benchmark's parts. Each yields rows of the table."""

import statistics
import sys
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from tools.benchmarks import live_replay
from tools.benchmarks.setting import database
from tools.benchmarks.speed import queries
from tools.benchmarks.speed.commands import BURSTMAP, Cost, run, seconds_of, settle, stored_bytes, warm_up
from tools.benchmarks.speed.features import on_a_stream
from tools.benchmarks.speed.floor import floor_seconds
from tools.benchmarks.speed.inputs import Inputs, uncompressed_bytes
from tools.benchmarks.speed.merging import time_batches

METHODS = ("paper", "stories")
CROWD, SMALL_WINDOWS = 120_000, 2000
NEW_DAYS = 5
STARTS = 11
REPLAY_SECONDS, REPLAY_RATE = 60, 150


class Row(NamedTuple):
    work: str
    measured: str
    ratio: float | None = None
    to: str = ""

    def __str__(self):
        ratio = "" if self.ratio is None else f"{self.ratio:.1f} × {self.to}"
        return f"| {self.work} | {self.measured} | {ratio} |"


class Outcome(NamedTuple):
    cost: Cost
    stored: int  # what the run added to the database
    events: int

    def __str__(self):
        return f"{self.cost}; {self.events:,} events; {self.cost.memory / 1e9:.2f} GB of memory"


@dataclass
class Bench:
    inputs: Inputs
    peer: list[str] | None
    _outcomes: dict[tuple[Path, str], Outcome] = field(default_factory=dict)

    def outcome(self, file, method):
        """Of a run on a new database. What several parts compare with is measured once."""
        if (file, method) not in self._outcomes:
            with database() as conn:
                self._outcomes[file, method] = _first_run(conn, file, method)
        return self._outcomes[file, method]


def _first_run(conn, file, method):
    warm_up(conn, method)
    before = stored_bytes(conn)
    cost = run(file, method)
    [(events,)] = conn.execute("SELECT count(*) FROM burstmap.events WHERE stream = 'default'")
    return Outcome(cost, stored_bytes(conn) - before, events)


def _storage(work, file, outcome):
    given = uncompressed_bytes(file)
    measured = f"{outcome.stored / 1e6:,.0f} MB for {given / 1e6:,.0f} MB"
    return Row(f"Storage, {work}", measured, outcome.stored / given, "the input")


def _against_floor(bench, name, methods, peer=None):
    file = bench.inputs.real(name)
    with database() as conn:
        before = floor_seconds(conn, file)
        outcomes = {method: bench.outcome(file, method) for method in methods}
        peers = seconds_of(peer) if peer else None
        after = floor_seconds(conn, file)
    floor = (before + after) / 2
    yield Row(f"The floor on {name}", f"{before:.2f} s before, {after:.2f} s after")
    for method, outcome in outcomes.items():
        yield Row(f"`{method}` on {name}", str(outcome), outcome.cost.seconds / floor, "the floor")
    if peer:
        yield Row("The peer's command", f"{peers:.1f} s", peers / floor, "the floor")
    yield _storage(name, file, outcomes["stories"])


def wire(bench):
    return _against_floor(bench, "wire", METHODS, bench.peer)


def congress(bench):
    return _against_floor(bench, "congress", ["stories"])


def listing(_):
    commands = [*BURSTMAP, "events", "--stream", "warm-up"], [sys.executable, "-c", "import psycopg, typer"]
    with database() as conn:
        warm_up(conn, "stories")
        turns = [list(map(seconds_of, commands)) for _ in range(STARTS)]
    ours, bare = map(statistics.median, zip(*turns, strict=True))
    yield Row("`burstmap events`", f"{ours:.2f} s against {bare:.2f} s", ours / bare, "the two imports")


def crowd(bench):
    """Ten times the posts in a window would take a hundred times as long if any step were all-pairs."""
    size = round(CROWD * bench.inputs.scale)
    few, many = (bench.outcome(bench.inputs.crowd(posts), "stories") for posts in (size // 10, size))
    yield Row(f"{size // 10:,} posts of a hashtag stream in one window", str(few))
    yield Row(f"{size:,} such posts", str(many), many.cost.seconds / few.cost.seconds, "a tenth of them")


def merge(bench):
    with database() as conn:
        for after_removal, work in (False, "Loading new posts"), (True, "Loading after a removal"):
            posts, whole, locked = time_batches(conn, bench.inputs.real("wire"), after_removal)
            if posts:
                share = f"{locked / whole:.0%} of a batch's time under the stream's lock"
                yield Row(work, f"{share}, which allows {posts / locked:,.0f} posts a second")


def follow(bench):
    seconds = REPLAY_SECONDS * bench.inputs.scale
    yield Row("`follow --window 1h`", f"{seconds:g} s of ukraine at {REPLAY_RATE} posts a second")
    yield from (Row(*each) for each in live_replay.measure(bench.inputs.data, seconds, REPLAY_RATE))


def ukraine(bench):
    return _against_floor(bench, "ukraine", ["stories"])


def small_windows(bench):
    windows = round(SMALL_WINDOWS * bench.inputs.scale)
    with database() as conn:
        warm_up(conn, "stories")
        command = [*BURSTMAP, "run", bench.inputs.pairs(windows), "--window", "1h"]
        for voices in 2, 1:
            seconds = seconds_of([*command, f"--voices={voices}", f"--stream={voices}"])
            yield Row(
                f"{windows:,} windows of two posts, `--voices {voices}`",
                f"{1000 * seconds / windows:.1f} ms each",
            )


def genres(bench):
    """Ten times the posts should take no more than ten times as long."""
    for name in "articles", "events2018":
        tenth = replace(bench, inputs=bench.inputs.scaled(0.1))
        few, many = (each.outcome(each.inputs.real(name), "stories") for each in (tenth, bench))
        yield Row(f"A tenth of {name}", str(few))
        yield Row(f"All of {name}", str(many), many.cost.seconds / few.cost.seconds, "a tenth")


def features(bench):
    timings = []
    for inputs in bench.inputs.scaled(0.01), bench.inputs:
        with database() as conn, tempfile.TemporaryDirectory() as folder:
            warm_up(conn, "stories")
            timings.append(list(on_a_stream(inputs.real("wire"), Path(folder))))
    for (name, *few), (_, *many) in zip(*timings, strict=True):
        both = [
            f"{large:.2f} s against {small:.2f} s" for small, large in zip(few, many, strict=True) if small
        ]
        yield Row(f"{name}, on the wire", "; in Python ".join(both), many[0] / few[0], "on a hundredth")


def _tenfold(work, file, outcome, on_wire):
    yield Row(work.capitalize(), str(outcome), outcome.cost.seconds / on_wire.cost.seconds, "the wire")
    yield _storage(work, file, outcome)


def long(bench):
    inputs = bench.inputs
    file, month, days = inputs.long(), inputs.month(), [inputs.next_day(day) for day in range(NEW_DAYS)]

    def new_day(conn, method):
        settle(conn)
        return statistics.median(run(day, method).seconds for day in days)

    for method in METHODS:
        on_wire = bench.outcome(inputs.real("wire"), method)
        with database() as conn:
            outcome = _first_run(conn, file, method)
            on_all = new_day(conn, method)
        yield from _tenfold(f"ten times the days, `{method}`", file, outcome, on_wire)
        with database() as conn:
            _first_run(conn, month, method)
            on_month = new_day(conn, method)
        measured = f"{on_all:.2f} s against {on_month:.2f} s"
        yield Row(f"One new day on those, `{method}`", measured, on_all / on_month, "one on a month")


def dense(bench):
    file = bench.inputs.dense()
    for method in METHODS:
        on_wire, outcome = (bench.outcome(each, method) for each in (bench.inputs.real("wire"), file))
        yield from _tenfold(f"ten times the posts at 250,000 a day, `{method}`", file, outcome, on_wire)


def map_queries(bench):
    size, timings = round(100_000 * bench.inputs.scale), {work: [] for work in queries.QUERIES}
    for count in size // 10, size:
        with database() as conn:
            queries.invent_events(conn, count)
            for work, query in queries.QUERIES.items():
                timings[work].append(queries.time_query(conn, query, count))
    for work, (few, many) in timings.items():
        measured = (
            f"{1000 * many.seconds:.2f} ms against {1000 * few.seconds:.2f} ms; {many.rows:.0f} rows; "
            f"{many.whole_scans:g} tables read whole"
        )
        yield Row(f"{work} among {size:,}", measured, many.seconds / few.seconds, "among a tenth")


USUAL = wire, congress, ukraine, small_windows, listing, crowd, merge, follow
USUAL_PARTS = [part.__name__ for part in USUAL]
PARTS = {part.__name__: part for part in (*USUAL, genres, features, long, dense)}
PARTS["queries"] = map_queries
