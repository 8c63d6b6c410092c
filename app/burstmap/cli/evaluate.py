"""`evaluate`."""

from datetime import timedelta
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from burstmap.cli import stream_options as s
from burstmap.cli.filters import Since, Until
from burstmap.cli.options import MethodName, StreamName
from burstmap.database.vocabulary import Method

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
    from burstmap.database.connection import connect
    from burstmap.outputs.evaluation.report import Evaluation, print_evaluation
    from burstmap.outputs.selection import Filters, select

    reading = s.read_options(None, dates, None, encoding, None)
    asked = Evaluation(truth, reading, timedelta(days=tolerance), similarity, details, output_format)
    with connect() as conn:
        print_evaluation(conn, select(conn, Filters(stream, method, top, since=since, until=until)), asked)
