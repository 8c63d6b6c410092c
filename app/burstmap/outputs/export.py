"""Events as a file for other programs: GeoPackage, GeoJSON, JSON or CSV."""

import shutil
import struct
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from burstmap.database.session import Connection
from burstmap.errors import BurstmapError
from burstmap.files import replacing
from burstmap.outputs import writers
from burstmap.outputs.event_rows import selected_events
from burstmap.outputs.results import Column, Result, Row
from burstmap.outputs.selection import Selection

FORMATS = ("gpkg", "geojson", "csv", "json")
LAYER = "events"

_ARROW_TYPES = {"integer": "int32", "bigint": "int64", "double precision": "float64", "boolean": "bool"}


def format_of(target: Path, asked: str | None) -> str:
    suffix = target.suffix.lower().removeprefix(".")
    if str(target) == "-":
        raise BurstmapError("export writes a file. To print, use `burstmap events --format`.")
    if asked == "gpkg" != suffix:
        raise BurstmapError(f"A GeoPackage's name must end in .gpkg: {target}")
    if not (asked or suffix in FORMATS):
        raise BurstmapError(f"Cannot tell the format of {target}. End its name in .gpkg, .geojson or .csv.")
    return asked or suffix


def export(conn: Connection, selection: Selection, target: Path, file_format: str) -> int:
    """Write the file whole or not at all, and give the number of events in it."""
    written = 0

    def counted(result: Result) -> Iterator[Row]:
        nonlocal written
        for row in result.rows:
            written += 1
            yield row

    with replacing(target) as draft, selected_events(conn, selection) as events:
        result = replace(events, rows=counted(events))
        if file_format == "gpkg":
            _keep_other_layers(target, draft)
            _write_geopackage(result, draft)
        else:
            # Without the byte order mark, Excel garbles every accent.
            encoding = "utf-8-sig" if file_format == "csv" else "utf-8"
            with draft.open("w", encoding=encoding, newline="") as file:
                file.writelines(writers.WRITERS[file_format](result))
    return written


def _keep_other_layers(target: Path, draft: Path) -> None:
    """People keep their own layers and styles in a GeoPackage, so only ours is replaced."""
    log = Path(f"{target.resolve()}-wal")
    if log.exists() and log.stat().st_size:
        raise BurstmapError(f"Another program is editing {target}. Close it there, or choose another name.")
    if target.is_file():
        shutil.copyfile(target, draft)


def _write_geopackage(result: Result, path: Path) -> None:
    import pyarrow
    import pyogrio

    rows = list(result.rows)
    table = {c.name: _arrow_array(c, [row[i] for row in rows]) for i, c in enumerate(result.columns)}
    try:
        pyogrio.write_arrow(
            pyarrow.table(table),
            path,
            layer=LAYER,
            driver="GPKG",
            geometry_name="geom",
            geometry_type="Point",
            crs="EPSG:4326",
            dataset_options={"VERSION": "1.2"},  # older releases of QGIS warn about a newer one
        )
    except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError) as error:
        raise OSError(" ".join(str(error).split())) from error


def _arrow_array(column: Column, values: list[Any]) -> Any:
    import pyarrow

    if column.is_point:
        points = [struct.pack("<BIdd", 1, 1, *shape.geojson["coordinates"]) for shape in values]
        return pyarrow.array(points, pyarrow.binary())
    if column.type.startswith("timestamp"):
        instants = [value and datetime.fromisoformat(value).replace(tzinfo=UTC) for value in values]
        return pyarrow.array(instants, pyarrow.timestamp("ms", "UTC"))
    if column.type in _ARROW_TYPES:
        return pyarrow.array(values, pyarrow.type_for_alias(_ARROW_TYPES[column.type]))
    return pyarrow.array(
        [None if value is None else writers.as_text(value) for value in values], pyarrow.string()
    )
