"""An evaluation from the file to the printed measures."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from datetime import timedelta
from pathlib import Path

from burstmap.database.session import Connection
from burstmap.ingest.readers import ReadOptions
from burstmap.outputs import terminal
from burstmap.outputs.evaluation.comparison import Comparison, compare
from burstmap.outputs.evaluation.measures import Measures, measure
from burstmap.outputs.evaluation.truth import read_truth
from burstmap.outputs.listing import window_labels
from burstmap.outputs.results import Column, Result, Row
from burstmap.outputs.selection import Selection
from burstmap.outputs.writers import print_result

_DETAILS = "outcome window event_id line similarity place_type place_name synopsis description"


@dataclass(frozen=True)
class Evaluation:
    truth: Path
    reading: ReadOptions
    tolerance: timedelta
    similarity: float
    details: bool
    output_format: str


def print_evaluation(conn: Connection, selection: Selection, asked: Evaluation) -> None:
    truth = read_truth(asked.truth, replace(asked.reading, timezone=selection.time_zone))
    compared = compare(conn, selection, truth, asked.tolerance, asked.similarity)
    measures = measure(compared.events, compared.items, compared.matches)
    if asked.details:
        columns = [Column(name) for name in _DETAILS.split()]
        print_result(Result(columns, _details(compared, selection.time_zone)), asked.output_format)
    elif asked.output_format == "table":
        terminal.write_lines(_summary(measures))
    else:
        figures = asdict(measures)
        print_result(
            Result([Column(name) for name in figures], [list(figures.values())]), asked.output_format
        )


def _summary(m: Measures) -> Iterator[str]:
    rows = [
        ("Precision", m.precision, f"{m.confirmed:,} of {m.detected:,} detected events are on the list"),
        ("Recall", m.recall, f"{m.found:,} of {m.listed:,} listed events were detected"),
        (
            "Type A",
            m.type_a,
            f"of {m.placed:,} matches with a listed place, the share placed where it happened",
        ),
        ("Type B", m.type_b, "the share placed somewhere that is only related to it"),
    ]
    return terminal.aligned(
        [(name, "-" if share is None else f"{share:.3f}", why) for name, share, why in rows]
    )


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
