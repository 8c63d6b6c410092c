"""Places beside the hierarchy: islands, seas, ranges, lakes, rivers, and the listed landmarks and areas."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import shapely
from shapely import Geometry

from burstmap.gazetteer.spelling import key_of
from tools.gazetteer.draft import Draft, Form, derived_id, listed, outline
from tools.gazetteer.shapes import inner_point, layer

KINDS = {"Island": "island", "Island group": "island", "Range/mtn": "mountain"}
_SHORT = {"I.": "Island", "Is.": "Islands", "Mts.": "Mountains", "Pen.": "Peninsula", "Ra.": "Range"}
_WELL_KNOWN_SEA = re.compile(
    r"^((?:North |South )?(?:Atlantic|Pacific)|Mediterranean|Aegean|Adriatic|Baltic) "
)


class Directory:
    """Looks up what the lists write: "GB-SCT", "Paris, FR" or "Europe"."""

    def __init__(self, places: list[Draft]) -> None:
        self._coded = {place.code: place for place in places if place.code}
        self._named: dict[str, list[Draft]] = {}
        for place in places:
            self.add(place)

    def add(self, place: Draft) -> None:
        for key in place.names:
            self._named.setdefault(key, []).append(place)

    def __getitem__(self, written: str) -> Draft:
        if written in self._coded:
            return self._coded[written]
        name, _, code = written.partition(", ")
        key = key_of(name)
        found = [p for p in self._named[key] if (self._coded[code] in p.path if code else not p.code)]
        if not code:
            return max(found, key=lambda p: (p.level == "other", key_of(p.name) == key, p.population))
        return max(found, key=lambda p: (p.level == "city", p.population))


def listed_places(directory: Directory) -> Iterator[Draft]:
    for written, kind, holder, point in listed("places"):
        names = written.split("; ")
        place = Draft(derived_id(kind, names[0]), "other", kind, names[0], fame=500_000)
        place.parent = directory[holder] if holder else None
        place.lon, place.lat = map(float, point.split())
        place.call([name for name in names if not name.isupper()], Form.LISTED)
        place.call([name for name in names if name.isupper()], Form.CAPITALS)
        yield place


def natural_features(
    folder: Path, nations: list[Draft], regions: list[Draft], taken: set[str]
) -> list[Draft]:
    """Natural Earth's named features, except those whose name is `taken` by a country or a listed place."""
    drawn = [region for region in regions if region.area] + [nation for nation in nations if nation.area]
    tree = shapely.STRtree([unit.area for unit in drawn])
    found: dict[str, Draft] = {}
    for kind, names, shape, rank in sorted(_named_shapes(folder), key=lambda row: (row[3], -row[2].area)):
        key = key_of(names[0])
        if key in taken or key in found or shape.is_empty or shape.bounds[3] < -60:
            continue
        place = Draft(derived_id(kind, names[0]), "other", kind, names[0], fame=2_000_000 / 2 ** min(rank, 6))
        place.lon, place.lat = inner_point(shape) if shape.area else shape.representative_point().coords[0]
        if kind != "sea":
            place.parent = _holder(shape, [drawn[n] for n in sorted(tree.query(shape))])
        if place.parent and key in place.parent.names:
            continue  # Sicily the island is Sicily the region
        if kind in ("island", "area", "mountain"):
            place.area = outline(shape)
        place.call(names[:1], Form.PRIMARY)
        place.call(names[1:], Form.ALTERNATE)
        if kind == "sea" and (short := _WELL_KNOWN_SEA.match(names[0])):
            place.call([short[1]], Form.PRIMARY)
        found[key] = place
    return list(found.values())


def _named_shapes(folder: Path) -> Iterator[tuple[str, list[str], Geometry, int]]:
    layers = {"geography_marine_polys": "sea", "geography_regions_polys": "area", "lakes": "lake"}
    for name, default in (layers | {"rivers_lake_centerlines": "river"}).items():
        for feature in layer(folder, name):
            if not feature["name"] or feature["featurecla"] in (
                "Continent",
                "Dragons-be-here",
                "Lake Centerline",
            ):
                continue
            kind = KINDS.get(feature["featurecla"], default)
            local = " ".join(_SHORT.get(word, word) for word in feature["name"].title().split())
            names = [feature["name_en"] or local, local]
            if kind == "river":
                stem = names[0].removesuffix(" River")
                names = [f"{stem} River", f"River {stem}", *([stem] if feature["scalerank"] <= 4 else [])]
            elif kind == "lake" and " " not in names[0]:
                names = [f"Lake {names[0]}"]
            elif kind == "lake":
                names = [local if "Lake" in local else names[0]]
            elif kind != "sea" and " " in local and " " not in names[0]:
                names.reverse()
            yield kind, names, feature["shape"], int(feature["scalerank"])


def _holder(shape: Geometry, nearby: list[Draft]) -> Draft | None:
    """The region, or else the country, that has nine tenths of the feature's land or length."""
    shape = shape if shape.area else shape.buffer(0.05, quad_segs=1)
    shares = Counter({unit: shape.intersection(unit.area).area for unit in nearby})
    land = sum(share for unit, share in shares.items() if unit.level == "country")
    return next((unit for unit in nearby if shares[unit] > 0.9 * land > 0), None)
