"""python -m training.gazetteer NATURAL_EARTH DATA

Counts how English uses each name, fits the filter's weights, and writes the names again with them.
"""

from pathlib import Path
from typing import Annotated

import typer

from tools.gazetteer import naming, output
from tools.gazetteer.assembly import assemble
from training.gazetteer import fitting, usage


def learn(
    natural_earth: Annotated[
        Path, typer.Argument(help="A folder that holds the 10m shapefiles.", exists=True)
    ],
    data: Annotated[Path, typer.Argument(help="The reference data.", exists=True)],
) -> None:
    claims = naming.claims(assemble(natural_earth))
    usage.measure(data, claims)
    output.write_names(claims)
    fitting.fit(data, claims)
    output.write_names(claims)


typer.run(learn)
