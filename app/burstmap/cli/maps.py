"""`map`, `qgis` and `demo`."""

from pathlib import Path
from typing import Annotated

import typer

from burstmap.cli.console import say
from burstmap.cli.filters import filtered
from burstmap.cli.options import Force, MethodName, StreamName
from burstmap.database.vocabulary import Method
from burstmap.outputs.filters import Filters

app = typer.Typer()

File = Annotated[Path, typer.Argument(help="The file to write.")]


@app.command("map")
@filtered()
def web_map(filters: Filters, file: File = Path("burstmap.html"), force: Force = False) -> None:
    """Write a map with a time slider as one HTML file, which needs no network and no database."""
    from burstmap.database.connection import connect
    from burstmap.outputs.webmap.page import write_map

    with connect() as conn:
        write_map(conn, filters, file, force)
    say(f"Wrote {file}. Open it in a browser.")


@app.command()
def qgis(
    file: File = Path("burstmap.qgz"),
    stream: StreamName = "default",
    method: MethodName = Method.STORIES,
    force: Force = False,
) -> None:
    """Write a QGIS project on the live database, with styled layers and a time slider."""
    from burstmap.database.connection import connect
    from burstmap.outputs.qgis.project import write_project

    with connect() as conn:
        write_project(conn, stream, method, file, force)
    say(f"Wrote {file}. Open it in QGIS while the database is running.")


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument(help="Where to write the maps.")] = Path("burstmap-demo"),
    method: MethodName = Method.STORIES,
) -> None:
    """Find the events in a small made-up stream, and write a map and a QGIS project of them."""
    from burstmap.api.database import connect
    from burstmap.api.demo import STREAM, tour
    from burstmap.cli.listing import print_top_events

    say('Loading stream "demo". Its posts are made up: none of this happened.')
    page, project = tour.run(folder, method)
    with connect() as db:
        print_top_events(db.choose(Filters(STREAM, method)))
    say("\nAll of these events are made up. For posts of your own: burstmap run FILE")
    say(f"The map, for a browser: {page}\nThe QGIS project:       {project}")
