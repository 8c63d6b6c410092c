"""The benchmark's parts. Each yields rows of the table, with their targets for two cores."""

import statistics
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tools.benchmarks.setting import database
from tools.benchmarks.speed import queries
from tools.benchmarks.speed.commands import Cost, run, settle, stored_bytes, warm_up
from tools.benchmarks.speed.floor import floor_seconds
from tools.benchmarks.speed.inputs import Inputs, uncompressed_bytes

FLOORS = {"paper": 8, "stories": 23}
NEW_DAYS = 5


class Row(NamedTuple):
    work: str
    measured: str
    figure: float
    unit: str
    target: float | None = None
    at_least: bool = False

    def __str__(self):
        target = verdict = ""
        if self.target is not None:
            target = f"at {'least' if self.at_least else 'most'} {self.target:g}"
            met = self.figure >= self.target if self.at_least else self.figure <= self.target
            verdict = "met" if met else "missed"
        return f"| {self.work} | {self.measured} | {self.figure:.2f} {self.unit} | {target} | {verdict} |"


class Outcome(NamedTuple):
    cost: Cost
    stored: int  # the whole database, with the gazetteer
    stored_before: int
    events: int


@dataclass
class Bench:
    """What several parts compare with is measured once."""

    inputs: Inputs
    methods: list[str]
    _on_wire: dict[str, Outcome] = field(default_factory=dict)

    @cached_property
    def floor(self):
        with database() as conn:
            return floor_seconds(conn, self.inputs.wire())

    def on_wire(self, method):
        if method not in self._on_wire:
            with database() as conn:
                self._on_wire[method] = _first_run(conn, self.inputs.wire(), method)
        return self._on_wire[method]


def _first_run(conn, file, method):
    warm_up(conn, method)
    before = stored_bytes(conn)
    cost = run(file, method)
    [(events,)] = conn.execute("SELECT count(*) FROM burstmap.events WHERE stream = 'default'")
    return Outcome(cost, stored_bytes(conn), before, events)


def _space(work, file, outcome):
    given = uncompressed_bytes(file)
    after, before = outcome.stored / 1e6, outcome.stored_before / 1e6
    sizes = f"{after:,.0f} MB ({before:,.0f} before the run) for {given / 1e6:,.0f} MB"
    yield Row(f"{work}: memory", "", outcome.cost.memory / 1e9, "GB", 2)
    yield Row(f"{work}: storage", sizes, outcome.stored / given, "× the input", 5)


def _tenfold(work, file, outcome, on_wire):
    measured = f"{outcome.cost}; {outcome.events:,} events"
    yield Row(work, measured, outcome.cost.seconds / on_wire.cost.seconds, "× the wire", 12)
    yield from _space(work, file, outcome)


def wire(bench):
    yield Row("The floor", f"{bench.floor:.2f} s", 1, "× the floor")
    for method in bench.methods:
        outcome, work = bench.on_wire(method), f"Wire, {method}"
        measured = f"{outcome.cost}; {outcome.events:,} events"
        yield Row(work, measured, outcome.cost.seconds / bench.floor, "× the floor", FLOORS[method])
        yield from _space(work, bench.inputs.wire(), outcome)


def long(bench):
    inputs = bench.inputs
    file, month, days = inputs.long(), inputs.month(), [inputs.next_day(day) for day in range(NEW_DAYS)]

    def new_day(conn, method):
        settle(conn)
        return statistics.median(run(day, method).seconds for day in days)

    for method in bench.methods:
        on_wire = bench.on_wire(method)
        with database() as conn:
            outcome = _first_run(conn, file, method)
            on_all = new_day(conn, method)
        yield from _tenfold(f"Ten times the days, {method}", file, outcome, on_wire)
        with database() as conn:
            _first_run(conn, month, method)
            on_month = new_day(conn, method)
        measured = f"{on_all:.2f} s against {on_month:.2f} s"
        yield Row(f"One new day on those, {method}", measured, on_all / on_month, "× on a month", 1.5)


def dense(bench):
    file = bench.inputs.dense()
    for method in bench.methods:
        on_wire = bench.on_wire(method)
        with database() as conn:
            outcome = _first_run(conn, file, method)
        yield from _tenfold(f"Ten times the posts at 250,000 a day, {method}", file, outcome, on_wire)


def crowd(bench):
    """Ten times the posts on one place would take a hundred times as long if any step were all-pairs."""
    size = round(100_000 * bench.inputs.scale)
    for method in bench.methods:
        with database() as conn:
            warm_up(conn, method)
            # With no history, the paper's method would find nothing bursty and stop there.
            few, many = (
                run(bench.inputs.crowd(n), method, str(n), "--history=1") for n in (size // 10, size)
            )
        measured = f"{many.seconds:.1f} s against {few.seconds:.1f} s; {many.memory / 1e9:.2f} GB"
        work = f"{size:,} posts on one place in a window, {method}"
        yield Row(work, measured, many.seconds / few.seconds, "× a tenth of them", 12)


def map_queries(bench):
    size, timings = round(100_000 * bench.inputs.scale), {work: [] for work in queries.QUERIES}
    for count in size // 10, size:
        with database() as conn:
            queries.invent_events(conn, count)
            for work, query in queries.QUERIES.items():
                timings[work].append(queries.time_query(conn, query, count))
    for work, (few, many) in timings.items():
        measured = f"{1000 * many.seconds:.2f} ms against {1000 * few.seconds:.2f} ms; {many.rows:.0f} rows"
        yield Row(f"{work} among {size:,}", measured, many.seconds / few.seconds, "× among a tenth", 2)
        yield Row(f"{work}: tables read whole", "", many.whole_scans, "a query", 0)


def locate(bench):
    from tools.benchmarks import locate_speed  # it imports transformers, which takes seconds

    path = bench.inputs.data / "toponyms/geocorpora.jsonl.gz"
    (ours, _), (theirs, _) = locate_speed.ours(path), locate_speed.theirs(path)
    measured = f"{ours:,.0f} posts a second against {theirs:.1f}"
    yield Row("`locate` on GeoCorpora", measured, ours / theirs, f"× {locate_speed.RIVAL}", 30, at_least=True)


PARTS = {"wire": wire, "long": long, "dense": dense, "crowd": crowd, "queries": map_queries, "locate": locate}
