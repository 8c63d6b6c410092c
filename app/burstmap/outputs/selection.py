"""Which events a command is about: from filters as people type them to a call of burstmap.find_events."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Final
from zoneinfo import ZoneInfo

from burstmap.database.queries import scalar
from burstmap.database.session import Connection
from burstmap.database.spans import parse_instant
from burstmap.database.vocabulary import Method
from burstmap.errors import BurstmapError
from burstmap.outputs import geography
from burstmap.progress import log

DEFAULT_KM = 50.0

# The selected rows of burstmap.events, for a FROM clause. Its parameters are Selection.parameters().
SELECTED: Final = """burstmap.find_events(
    %(stream)s, %(method)s::text, %(since)s, %(until)s,
    %(near)s::geometry, %(km)s, %(inside)s::geometry, %(place_id)s, %(top)s::integer
)"""

_OFFSET = re.compile(r"[T ].*(Z|[+-][\d:]+)$", re.IGNORECASE)


@dataclass(frozen=True)
class Filters:
    """The options of `burstmap events`, as typed."""

    stream: str = "default"
    method: str = Method.STORIES
    top: int | None = None
    near: str | None = None
    within: str | None = None
    radius: str | None = None
    since: str | None = None
    until: str | None = None


@dataclass(frozen=True)
class Selection:
    """Filters that have been checked and looked up. Geometries are hexadecimal EWKB."""

    stream: str
    method: str
    time_zone: str
    top: int | None = None
    since: datetime | None = None
    until: datetime | None = None
    near: str | None = None
    km: float = DEFAULT_KM
    inside: str | None = None
    place_id: int | None = None

    def parameters(self) -> dict[str, Any]:
        return vars(self) | {"method": str(self.method)}


def select(conn: Connection, filters: Filters) -> Selection:
    """Check the filters. An unknown stream or place, a bad date or a bad file is an error."""
    zone = scalar(conn, "SELECT time_zone FROM stream_named(%s)", filters.stream)
    since = _instant(filters.since, zone)
    until = _instant(filters.until, zone, end_of_day=True)
    if since and until and since > until:
        raise BurstmapError("--since is later than --until.")

    within, km = _radius(filters)
    near = inside = place_id = None
    if filters.near is not None and not (near := geography.point(conn, filters.near)):
        centre = scalar(conn, "SELECT known_place(%s)", filters.near)
        near = scalar(conn, "SELECT coalesce(area, geom) FROM place WHERE place_id = %s", centre)
        _announce(conn, filters.near, centre)
    if within is not None and not (inside := geography.area(conn, within)):
        place_id = scalar(conn, "SELECT holding_place(%s)", within)
        _announce(conn, within, place_id)
    return Selection(
        filters.stream, filters.method, zone, filters.top, since, until, near, km, inside, place_id
    )


def why_empty(conn: Connection, selection: Selection) -> str:
    """What to tell a user whose selection holds no event."""
    stream, method = selection.stream, selection.method
    detected = scalar(conn, "SELECT methods FROM burstmap.streams WHERE stream = %s", stream)
    if method not in detected:
        instead = "".join(f", or add --method {other}" for other in detected)
        return (
            f'Stream "{stream}" has not been through `burstmap detect --method {method}`. Run that{instead}.'
        )
    if scalar(conn, "SELECT EXISTS (SELECT FROM burstmap.find_events(%s, %s))", stream, str(method)):
        return "No event passes these filters."
    if scalar(conn, "SELECT pending_windows FROM burstmap.streams WHERE stream = %s", stream):
        return f'The windows of stream "{stream}" wait to be detected. Run `burstmap detect`.'
    return f'Stream "{stream}" has no events by method {method}.'


def _instant(text: str | None, zone: str, end_of_day: bool = False) -> datetime | None:
    """A time without an offset is in the stream's zone, so that a date means that day's window."""
    if text is None:
        return None
    instant = parse_instant(text, end_of_day=end_of_day)
    return instant if _OFFSET.search(text.strip()) else instant.replace(tzinfo=ZoneInfo(zone))


def _radius(filters: Filters) -> tuple[str | None, float]:
    """What is left of --within, and the radius. Beside --near, `--within 50km` gives the radius."""
    within, radius = filters.within, filters.radius
    # On its own, a bare number is the id of a place.
    is_id = within is not None and within.strip().isdecimal() and filters.near is None
    if within is not None and not is_id and geography.kilometres(within) is not None:
        if radius is not None:
            raise BurstmapError("Give the distance once, with --within or with --radius.")
        within, radius = None, within
    if radius is None:
        return within, DEFAULT_KM
    if filters.near is None:
        raise BurstmapError(f"Within {radius} of what? Add --near PLACE or --near LON,LAT.")
    if (km := geography.kilometres(radius)) is None:
        raise BurstmapError(f'"{radius}" is not a distance such as 50km, 30mi or 500m.')
    return within, km


def _announce(conn: Connection, name: str, place_id: int) -> None:
    """Where several places bear a name, say which one it is taken for."""
    query = "SELECT place_label(%s) FROM burstmap.search_places(%s) WHERE rank = 2"
    if (label := scalar(conn, query, place_id, name)) and label.casefold() != name.strip().casefold():
        log.info(f'Taking "{name}" as {label}.')
