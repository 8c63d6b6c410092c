"""python -m tools.gazetteer.languages NATURAL_EARTH [LANGUAGE]..."""

from pathlib import Path
from typing import Annotated

import typer

from burstmap.gazetteer.languages.grammar import LANGUAGES
from tools.gazetteer.languages.atlas import Atlas
from tools.gazetteer.languages.sources import Sources
from tools.gazetteer.languages.tables import write_language, write_lookup


def build(
    natural_earth: Annotated[
        Path, typer.Argument(help="A folder that holds the 10m shapefiles.", exists=True)
    ],
    languages: Annotated[list[str] | None, typer.Argument(help="By default, all.")] = None,
) -> None:
    atlas = Atlas()
    sources = Sources(atlas, natural_earth)
    for language in languages or sorted(LANGUAGES):
        write_language(language, atlas, sources)
    write_lookup(atlas)


typer.run(build)
