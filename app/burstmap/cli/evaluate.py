"""`evaluate`."""

from datetime import timedelta
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from burstmap.cli import stream_options as s
from burstmap.cli.filters import Since, Until
from burstmap.cli.options import MethodName, StreamName
from burstmap.database.vocabulary import Method
from burstmap.outputs.filters import Filters

if TYPE_CHECKING:
    from burstmap.outputs.evaluation.measures import Measures

app = typer.Typer()


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


@app.command()
def evaluate(
    truth: Annotated[
        Path, typer.Argument(help="Your list of events, as CSV or xlsx: description, date, and place.")
    ],
    stream: StreamName = "default",
    method: MethodName = Method.STORIES,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="Judge each window's best N.")] = 5,
    tolerance: Annotated[
        float,
        typer.Option(min=0, max=3660, metavar="DAYS", help="How far an event may lie from the listed time."),
    ] = 1,
    similarity: Annotated[
        float,
        typer.Option(min=0, max=1, metavar="COSINE", help="How close a synopsis must be to a description."),
    ] = 0.5,
    details: Annotated[
        bool,
        typer.Option("--details", help="List each match, unlisted event and miss instead of the measures."),
    ] = False,
    output_format: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")
    ] = Format.TABLE,
    since: Since = None,
    until: Until = None,
    dates: s.Dates = None,
    encoding: s.Encoding = None,
) -> None:
    """Measure precision, recall and the accuracy of places against your own list of events."""
    from burstmap.api.database import connect
    from burstmap.cli import terminal
    from burstmap.cli.tables import print_result
    from burstmap.outputs.evaluation import report

    reading = s.read_options(None, dates, None, encoding, None)
    with connect() as db:
        chosen = db.choose(Filters(stream, method, top, since=since, until=until))
        found = report.evaluate(
            db.conn, chosen.selection, truth, reading, timedelta(days=tolerance), similarity
        )
    if details or output_format != Format.TABLE:
        print_result(found.details if details else found.figures(), output_format)
    else:
        terminal.write_lines(terminal.aligned(_summary(found.measures)))


def _summary(m: "Measures") -> list[tuple[str, str, str]]:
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
    return [(name, "-" if share is None else f"{share:.3f}", why) for name, share, why in rows]
