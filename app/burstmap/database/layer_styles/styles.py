"""How each spatial view is drawn, in a project and when it is added by hand."""

from pathlib import Path

import jinja2

from burstmap.database.layer_styles.looks import LOOKS
from burstmap.database.queries import scalar
from burstmap.database.session import Connection

# The template in templates/styles for each view.
STYLES = {
    "events": "events",
    "event_markers": "events",
    "event_areas": "areas",
    "event_flows": "flows",
    "stories": "stories",
    "story_steps": "steps",
    "country_activity": "activity",
    "region_activity": "activity",
    "reviews": "reviews",
    "places": "names",
    "place_areas": "land",
}
SHADES = 5


def class_floors(top: int) -> list[int]:
    """Where each shade of a choropleth begins: round numbers in like ratios, from 1 towards `top`."""
    floors = [1]
    for shade in range(1, SHADES):
        exact = top ** (shade / SHADES)
        rounded = round(exact, 1 - len(str(int(exact))))
        floors.append(max(int(rounded), floors[-1] + 1))
    return floors


templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals |= {"styles": STYLES, "looks": LOOKS, "class_floors": class_floors}


def install(conn: Connection) -> None:
    """Offer our styles in public.layer_styles, if this login may. The user's own are left as they are."""
    with conn.transaction():
        if scalar(conn, "SELECT open_layer_styles()"):
            for view in STYLES:
                qml = templates.get_template("default.qml").render(view=view)
                conn.execute("SELECT offer_layer_style(%s, %s::xml)", (view, qml))


def only_ours(conn: Connection) -> bool:
    """Whether public.layer_styles holds only shipped styles, as their checksums show."""
    query = """
        SELECT count(*) FROM public.layer_styles
        WHERE (right(description, 32) = md5(styleqml::text)) IS NOT TRUE
    """
    return not scalar(conn, query)
