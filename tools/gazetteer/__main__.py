"""python -m tools.gazetteer NATURAL_EARTH [--learn DATA]"""

from pathlib import Path
from typing import Annotated

import typer

from tools.gazetteer import naming, output
from tools.gazetteer.assembly import assemble


def build(
    natural_earth: Annotated[
        Path, typer.Argument(help="A folder that holds the 10m shapefiles.", exists=True)
    ],
    learn: Annotated[Path | None, typer.Option(help="Fit the filter again on this reference data.")] = None,
) -> None:
    places = assemble(natural_earth)
    claims = naming.claims(places)
    output.write_places(places)
    if learn:
        from tools.gazetteer import fitting, usage

        usage.measure(learn, claims)
        output.write_names(claims)
        fitting.fit(learn, claims)
    output.write_names(claims)


typer.run(build)
