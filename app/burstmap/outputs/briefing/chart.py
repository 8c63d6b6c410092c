"""Lays out a briefing's small map: outlines, and each story's number by its place."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from burstmap.database.session import Connection
from burstmap.outputs.briefing.phrasing import Entry

WIDTH, HEIGHT = 600, 300
NARROWEST_DEGREES = 9.0  # from south to north, so that a lone story has its surroundings
_MOST_NUMBERS = 3  # in one label

_OUTLINES = """
    SELECT place_id, name, ST_AsSVG(drawn, 1, 1), ST_X(inner_circle.center), -ST_Y(inner_circle.center),
        inner_circle.radius
    FROM burstmap.country_outlines(%(west)s, %(south)s, %(east)s, %(north)s, 0.6 / %(y_scale)s),
        ST_TransScale(outline, -%(west)s::float8, -%(north)s::float8, %(x_scale)s, %(y_scale)s) AS drawn,
        ST_MaximumInscribedCircle(ST_MakeValid(drawn)) AS inner_circle
    ORDER BY place_id
"""


class Box(NamedTuple):
    """A label, by its middle."""

    text: str
    x: float
    y: float
    width: float
    height: float

    def meets(self, other: "Box") -> bool:
        return (
            2 * abs(self.x - other.x) < self.width + other.width
            and 2 * abs(self.y - other.y) < self.height + other.height
        )

    def fits(self, taken: Sequence["Box"]) -> bool:
        inside = self.width <= 2 * min(self.x, WIDTH - self.x) and self.height <= 2 * min(
            self.y, HEIGHT - self.y
        )
        return inside and not any(map(self.meets, taken))


class Marker(NamedTuple):
    label: Box
    x: float
    y: float
    is_spot: bool  # and not a whole country
    is_new: bool


class Chart(NamedTuple):
    countries: list[tuple[str, bool]]  # each path, and whether a story lies somewhere in it
    names: list[Box]
    markers: list[Marker]
    width: int = WIDTH
    height: int = HEIGHT


def lay_out(conn: Connection, entries: Sequence[Entry]) -> Chart | None:
    """None if no story has a place."""
    by_place: dict[tuple[int, bool], list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.facts["lon"] is not None:
            by_place[entry.facts["place_id"], entry.facts["is_new"]].append(entry)
    if not by_place:
        return None
    sites = [there[0].facts for there in by_place.values()]
    frame = frame_round([site["lon"] for site in sites], [site["lat"] for site in sites])
    points = [
        (
            (site["lon"] - frame["west"]) % 360 * frame["x_scale"],
            (frame["north"] - site["lat"]) * frame["y_scale"],
        )
        for site in sites
    ]
    spots = [site["place_level"] != "country" for site in sites]
    taken = [Box("", x, y, 8, 8) for (x, y), is_spot in zip(points, spots, strict=True) if is_spot]
    markers = []
    for there, (x, y), is_spot in zip(by_place.values(), points, spots, strict=True):
        numbers = ", ".join(str(entry.number) for entry in there[:_MOST_NUMBERS])
        taken.append(_placed(numbers + ", …" * (len(there) > _MOST_NUMBERS), x, y, taken))
        markers.append(Marker(taken[-1], x, y, is_spot, there[0].facts["is_new"]))

    countries, names = [], []
    for place_id, name, path, x, y, room in conn.execute(_OUTLINES, frame):
        countries.append((path, any(site["place_id"] == place_id for site in sites)))
        if (room or 0) > 2.2 * len(name) + 6:
            tried = (Box(name, x, y + shift * room, 7 * len(name), 14) for shift in (0, 0.5, -0.5))
            if box := next((box for box in tried if box.fits(taken)), None):
                names.append(box)
                taken.append(box)
    return Chart(countries, names, markers)


def frame_round(lons: Sequence[float], lats: Sequence[float]) -> dict[str, float]:
    """The box round these points, which lies the short way round the globe."""
    around = [*sorted(lons), min(lons) + 360]
    gap, first = max((east - west, east) for west, east in pairwise(around))
    lon, lat = (first + (360 - gap) / 2 + 180) % 360 - 180, (min(lats) + max(lats)) / 2
    squeeze = max(math.cos(math.radians(lat)), 0.3)
    tall = max(1.3 * (max(lats) - min(lats)), NARROWEST_DEGREES)
    wide = min(360.0, max(1.2 * (360 - gap), tall * WIDTH / HEIGHT / squeeze))
    tall = max(tall, wide * squeeze * HEIGHT / WIDTH)
    return {
        "west": lon - wide / 2, "east": lon + wide / 2, "south": lat - tall / 2, "north": lat + tall / 2,
        "x_scale": WIDTH / wide, "y_scale": HEIGHT / tall,
    }  # fmt: skip


def _placed(text: str, x: float, y: float, taken: Sequence[Box]) -> Box:
    """A label as near to a point as there is room."""
    at = Box(text, x, y, 14 + 8 * len(text) - 6 * text.count(","), 22)
    for distance in range(0, 200, 6):
        for turn in range(12):
            angle = turn * math.tau / 12 - 1
            moved = at._replace(x=x + distance * math.cos(angle), y=y + distance * math.sin(angle))
            if moved.fits(taken):
                return moved
    return at
