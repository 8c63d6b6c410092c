"""From the demo's posts to its events, its map and its QGIS project."""

from pathlib import Path

from burstmap.api import pipeline
from burstmap.api.demo import POSTS, STREAM
from burstmap.database.connection import connect
from burstmap.database.vocabulary import Method
from burstmap.errors import BurstmapError
from burstmap.outputs.filters import Filters
from burstmap.outputs.qgis.project import write_project
from burstmap.outputs.webmap.page import write_map


def run(folder: Path, method: Method) -> tuple[Path, Path]:
    """Detect the events. Returns where the map and the project are."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BurstmapError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    web_map, project = folder.resolve() / "map.html", folder.resolve() / "burstmap.qgz"
    pipeline.run(pipeline.Job(STREAM, files=[POSTS], method=method))
    with connect() as conn:
        write_map(conn, Filters(STREAM, method), web_map)
        write_project(conn, STREAM, method, project)
    return web_map, project
