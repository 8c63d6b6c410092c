"""Putting the page together: its data, its scripts, and a policy that lets it load nothing else."""

import base64
import hashlib
from collections.abc import Iterable
from pathlib import Path

import jinja2

from burstmap.database.session import Connection
from burstmap.errors import BurstmapError
from burstmap.files import beginning, protect, replacing
from burstmap.outputs.filters import Filters
from burstmap.outputs.selection import SELECTED, Selection, select, why_empty

MOST_EVENTS = 100_000
_POSTS_IN_ALL = 60_000  # some 12 MB

_FOLDER = Path(__file__).parent
_STYLES = ("vendor/ol.css", "page.css")
_SCRIPTS = ("vendor/ol.js", "chart.js", "timeline.js", "panel.js", "main.js")

_DATA = """
    SELECT json_build_object(
        'zone', %(zone)s::text,
        'windows', mapped_windows(%(ids)s),
        'events', mapped_events(%(ids)s, %(posts)s),
        'base', base_map(%(countries)s)
    )::text
"""


def write_map(conn: Connection, filters: Filters, target: Path, force: bool = False) -> None:
    if target.suffix.lower() not in (".html", ".htm"):
        raise BurstmapError(f"The map is a web page, so its name must end in .html: {target}")
    if not force:
        protect(target, lambda page: " · Burstmap</title>" in beginning(page))
    selection = select(conn, filters)
    # One snapshot, so that a detection meanwhile cannot part the events from their windows.
    with replacing(target) as draft, conn.transaction():
        conn.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        draft.write_bytes(page(selection.stream, _data(conn, selection)).encode())


def _data(conn: Connection, selection: Selection) -> str:
    query = f"SELECT array_agg(event_id), array_agg(DISTINCT country_code) FROM {SELECTED}"
    [(ids, countries)] = conn.execute(query, selection.parameters())
    if not ids:
        raise BurstmapError(why_empty(conn, selection))
    if len(ids) > MOST_EVENTS:
        raise BurstmapError(
            f"One page holds up to {MOST_EVENTS:,} events, and these are {len(ids):,}. "
            "Choose fewer with --top, --since or --within."
        )
    posts = min(max(_POSTS_IN_ALL // len(ids), 3), 25)
    [(data,)] = conn.execute(
        _DATA, {"zone": selection.time_zone, "ids": ids, "posts": posts, "countries": countries}
    )
    return str(data)


def page(stream: str, data: str) -> str:
    """The HTML around `data`, which is JSON."""
    style, script = _joined(_STYLES), _joined(_SCRIPTS)
    template: jinja2.Template = jinja2.Template(_joined(["page.html"]), autoescape=True)
    return template.render(
        stream=stream,
        policy=f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
        "base-uri 'none'; form-action 'none'",
        style=style,
        script=script,
        licences=_joined(["vendor/LICENSE.txt"]),
        data=data.replace("<", "\\u003c"),  # a post cannot then end the script element
    )


def _joined(names: Iterable[str]) -> str:
    return "\n".join((_FOLDER / name).read_text(encoding="utf-8") for name in names)


def _digest(content: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"
