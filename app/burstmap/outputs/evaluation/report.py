"""An evaluation from the file to the measures."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from datetime import timedelta
from pathlib import Path

from burstmap.database.release import require_owner
from burstmap.database.session import Connection
from burstmap.ingest.readers import ReadOptions
from burstmap.outputs.evaluation.comparison import Comparison, compare
from burstmap.outputs.evaluation.measures import Measures, measure
from burstmap.outputs.evaluation.truth import read_truth
from burstmap.outputs.results import Column, Result, Row
from burstmap.outputs.selection import Selection
from burstmap.outputs.window_labels import window_labels

_DETAILS = "outcome window event_id line similarity place_type place_name synopsis description"


@dataclass(frozen=True)
class Evaluation:
    measures: Measures
    details: Result  # a row for each match, unlisted event and miss

    def figures(self) -> Result:
        figures = asdict(self.measures)
        return Result([Column(name) for name in figures], [list(figures.values())])


def evaluate(
    conn: Connection,
    selection: Selection,
    file: Path,
    reading: ReadOptions,
    tolerance: timedelta,
    similarity: float,
) -> Evaluation:
    require_owner(conn)  # for the finder of places
    truth = read_truth(file, replace(reading, timezone=selection.time_zone))
    compared = compare(conn, selection, truth, tolerance, similarity)
    details = Result(
        [Column(name) for name in _DETAILS.split()], list(_details(compared, selection.time_zone))
    )
    return Evaluation(measure(compared.events, compared.items, compared.matches), details)


def _details(compared: Comparison, zone: str) -> Iterator[Row]:
    matches = {one.event.event_id: one for one in compared.matches}
    windows = window_labels([event.window_start for event in compared.events], zone)
    for event, window in zip(compared.events, windows, strict=True):
        if one := matches.get(event.event_id):
            verdict = one.item.line, round(one.similarity, 3), one.place_type
            yield (
                "matched",
                window,
                event.event_id,
                *verdict,
                event.place_name,
                event.synopsis,
                one.item.description,
            )
        else:
            yield "unlisted", window, event.event_id, None, None, None, event.place_name, event.synopsis, None
    found = {id(one.item) for one in compared.matches}
    for item in compared.items:
        if id(item) not in found:
            [when] = window_labels([item.start], zone) if item.start else [""]
            yield "missed", when or None, None, item.line, None, None, None, None, item.description
