"""All the sources, put together into one list of places."""

from pathlib import Path

from tools.gazetteer import features, hierarchy, naming, shapes
from tools.gazetteer.draft import Draft


def assemble(natural_earth: Path) -> list[Draft]:
    nations = hierarchy.countries()
    units = hierarchy.units(nations)
    towns = hierarchy.towns(nations, units)
    regions = [unit for unit in units.values() if unit.level == "region"]
    shapes.draw(natural_earth, nations, regions, towns)
    districts = hierarchy.useful_districts([u for u in units.values() if u.level != "region"], towns)
    places = [*hierarchy.continents(nations), *nations.values(), *regions, *districts]
    places += filter(hierarchy.is_notable, towns)

    directory = features.Directory(places)
    others = list(features.listed_places(directory))
    taken = {key for place in [*nations.values(), *others] for key in place.names}
    others += features.natural_features(natural_earth, list(nations.values()), regions, taken)
    for place in others:
        directory.add(place)
    naming.add_listed_names(directory, places)
    naming.add_capital_phrases(places)
    naming.add_province_phrases(places)
    naming.add_compass_towns(places)
    return places + others
