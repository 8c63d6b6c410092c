"""The options that choose events, shared by `events`, `search`, `export` and `map`."""

from typing import Annotated

import typer

LARGEST = 2**31 - 1  # of the database's integers
_PANEL = "Filters"


def _filter(name: str, metavar: str, description: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        name, metavar=metavar, help=description, rich_help_panel=_PANEL
    )
    return option


Top = Annotated[
    int | None,
    typer.Option(
        "--top",
        min=1,
        max=LARGEST,
        metavar="N",
        help="Keep each window's best N of those that pass the filters. Default: 5 in a table, else all.",
        rich_help_panel=_PANEL,
    ),
]
Near = Annotated[
    str | None, _filter("--near", "PLACE", 'Around a place ("Paris, Texas") or a point LON,LAT.')
]
Within = Annotated[
    str | None,
    _filter(
        "--within",
        "AREA",
        "In a place and all below it, a GeoJSON file's polygons, or a box WEST,SOUTH,EAST,NORTH. "
        "With --near, a distance.",
    ),
]
Radius = Annotated[
    str | None, _filter("--radius", "DISTANCE", "How far from --near, such as 30mi or 500m. Default: 50km.")
]
Since = Annotated[str | None, _filter("--since", "DATE", "From this date or time on, such as 2015-11-13.")]
Until = Annotated[str | None, _filter("--until", "DATE", "Up to this time, or to the end of this date.")]
