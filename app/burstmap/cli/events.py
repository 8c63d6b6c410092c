"""Reading what was detected: `events`, `search`, `show`, `export` and `sql`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from burstmap.cli.console import say
from burstmap.cli.filters import LARGEST, Near, Radius, Since, Top, Until, Within
from burstmap.cli.options import MethodName, StreamName
from burstmap.database.vocabulary import Method

app = typer.Typer()


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    GEOJSON = "geojson"


class FileFormat(StrEnum):
    GPKG = "gpkg"
    GEOJSON = "geojson"
    CSV = "csv"
    JSON = "json"


class PageFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


FormatName = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the rows.")]


@app.command()
def events(
    stream: StreamName = "default",
    method: MethodName = Method.STORIES,
    output_format: FormatName = Format.TABLE,
    top: Top = None,
    near: Near = None,
    within: Within = None,
    radius: Radius = None,
    since: Since = None,
    until: Until = None,
) -> None:
    """List one method's events, by window and rank."""
    from burstmap.database.connection import connect
    from burstmap.outputs.event_rows import print_events
    from burstmap.outputs.selection import Filters, select

    with connect() as conn:
        selection = select(conn, Filters(stream, method, top, near, within, radius, since, until))
        print_events(conn, selection, output_format)


@app.command()
def search(
    words: Annotated[list[str], typer.Argument(metavar="TEXT...", help="What happened, in any words.")],
    stream: StreamName = "default",
    output_format: FormatName = Format.TABLE,
    limit: Annotated[
        int,
        typer.Option("--top", "--limit", min=1, max=LARGEST, metavar="N", help="How many events to list."),
    ] = 10,
    near: Near = None,
    within: Within = None,
    radius: Radius = None,
    since: Since = None,
    until: Until = None,
) -> None:
    """Find events of the stories method by meaning, the closest first."""
    from burstmap.database.connection import connect
    from burstmap.outputs.search import print_closest
    from burstmap.outputs.selection import Filters, select

    with connect() as conn:
        selection = select(conn, Filters(stream, Method.STORIES, None, near, within, radius, since, until))
        print_closest(conn, selection, " ".join(words), limit, output_format)


@app.command()
def show(
    event_id: Annotated[int, typer.Argument(metavar="ID", help="As `events` lists it.")],
    posts: Annotated[int, typer.Option(min=0, max=LARGEST, metavar="N", help="How many of its posts.")] = 10,
    output_format: Annotated[
        PageFormat, typer.Option("--format", case_sensitive=False, help="How to print it.")
    ] = PageFormat.TEXT,
) -> None:
    """Explain one event: its terms against their history, its places, posts, story and review."""
    from burstmap.database.connection import connect
    from burstmap.outputs.explanation import print_explanation

    with connect() as conn:
        print_explanation(conn, event_id, posts, as_json=output_format == PageFormat.JSON)


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="Such as events.gpkg, events.geojson or events.csv.")],
    stream: StreamName = "default",
    method: MethodName = Method.STORIES,
    file_format: Annotated[
        FileFormat | None, typer.Option("--format", case_sensitive=False, help="Default: by the file's name.")
    ] = None,
    top: Top = None,
    near: Near = None,
    within: Within = None,
    radius: Radius = None,
    since: Since = None,
    until: Until = None,
) -> None:
    """Write events to a GeoPackage, GeoJSON or CSV file."""
    from burstmap.database.connection import connect
    from burstmap.outputs import export as exporting
    from burstmap.outputs.selection import Filters, select

    chosen = exporting.format_of(file, file_format)
    with connect() as conn:
        selection = select(conn, Filters(stream, method, top, near, within, radius, since, until))
        say(f"Events written to {file}: {exporting.export(conn, selection, file, chosen):,}.")


# A query may open with a comment, which looks like an option.
@app.command(context_settings={"ignore_unknown_options": True})
def sql(
    query: Annotated[str, typer.Argument(help="The SQL, or - to read it from standard input.")],
    output_format: FormatName = Format.TABLE,
) -> None:
    """Run SQL as the database's owner. The views and functions of schema burstmap need no prefix."""
    from burstmap.database.connection import connect
    from burstmap.outputs.results import queried_by_user
    from burstmap.outputs.writers import print_result

    text = sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape") if query == "-" else query
    with connect() as conn, queried_by_user(conn, text) as result:
        print_result(result, output_format)
