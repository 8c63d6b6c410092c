"""`map`, `qgis` and `demo`."""

from pathlib import Path
from typing import Annotated

import typer

from burstmap.cli.console import say
from burstmap.cli.filters import Near, Radius, Since, Top, Until, Within
from burstmap.cli.options import MethodName, StreamName
from burstmap.database.vocabulary import Method

app = typer.Typer()

File = Annotated[Path, typer.Argument(help="The file to write.")]


@app.command("map")
def web_map(
    file: File = Path("burstmap.html"),
    stream: StreamName = "default",
    method: MethodName = Method.STORIES,
    top: Top = None,
    near: Near = None,
    within: Within = None,
    radius: Radius = None,
    since: Since = None,
    until: Until = None,
) -> None:
    """Write a map with a time slider as one HTML file, which needs no network and no database."""
    from burstmap.database.connection import connect
    from burstmap.outputs.selection import Filters
    from burstmap.outputs.webmap.page import write_map

    with connect() as conn:
        write_map(conn, Filters(stream, method, top, near, within, radius, since, until), file)
    say(f"Wrote {file}. Open it in a browser.")


@app.command()
def qgis(
    file: File = Path("burstmap.qgz"), stream: StreamName = "default", method: MethodName = Method.STORIES
) -> None:
    """Write a QGIS project on the live database, with styled layers and a time slider."""
    from burstmap.database.connection import connect
    from burstmap.outputs.qgis.project import write_project

    with connect() as conn:
        write_project(conn, stream, method, file)
    say(f"Wrote {file}. Open it in QGIS while the database is running.")


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument(help="Where to write the maps.")] = Path("burstmap-demo"),
    method: MethodName = Method.STORIES,
) -> None:
    """Find the events in a small made-up stream, and write a map and a QGIS project of them."""
    from burstmap.api.demo import tour

    say('Loading stream "demo". Its posts are made up: none of this happened.')
    page, project = tour.run(folder, method)
    say("\nAll of these events are made up. For posts of your own: burstmap run FILE")
    say(f"The map, for a browser: {page}\nThe QGIS project:       {project}")
