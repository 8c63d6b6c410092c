"""Streams: collections of posts that are kept apart, each with the settings that it remembers."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

from psycopg.rows import class_row
from psycopg.types.json import Jsonb

from burstmap.database import places
from burstmap.database.connection import Connection
from burstmap.database.queries import scalar
from burstmap.errors import BurstmapError
from burstmap.gazetteer.finder import Finder
from burstmap.vocabulary import FILTERS

# Raised whenever terms, filters or the prefilter change, so that stored posts are prepared again.
TEXT_VERSION = "5"
LONGEST_NAME = 100

DEFAULTS = {
    "window_length": "1 day",
    "time_zone": "UTC",
    "history": 10,
    "filters": FILTERS,
    "stopwords": [],
    "focus": [],
    "languages": [],
}


@dataclass(frozen=True)
class Preparation:
    """All that a post's terms, filter and mentions depend on."""

    filters: tuple[str, ...]
    stopwords: tuple[str, ...]
    focus: tuple[str, ...]
    text_version: str
    gazetteer_version: str
    languages: tuple[str, ...]  # empty means all that are supported


@dataclass(frozen=True)
class Stream:
    stream_id: int
    name: str
    history: int
    preparation: Preparation


@dataclass(frozen=True)
class Changes:
    """Settings to change. None leaves one as the stream remembers it."""

    window_length: timedelta | None = None
    time_zone: str | None = None
    history: int | None = None
    filters: Sequence[str] | None = None
    stopwords: Sequence[str] | None = None
    focus: Sequence[str] | None = None
    languages: Sequence[str] | None = None


@dataclass(frozen=True)
class Detector:
    """A method's settings in one stream."""

    terms: int
    level: str
    speed: float | None
    model: str | None
    version: str
    voices: int | None = None
    prefer_language: str | None = None


def _stream(row: dict[str, Any]) -> Stream:
    filters, stopwords, focus = (tuple(row[name]) for name in ("filters", "stopwords", "focus"))
    preparation = Preparation(
        filters, stopwords, focus, row["text_version"], row["gazetteer_version"], tuple(row["languages"])
    )
    return Stream(row["stream_id"], row["name"], row["history"], preparation)


def named(conn: Connection, name: str) -> Stream:
    return _stream(scalar(conn, "SELECT to_jsonb(stream_named(%s))", name))


def chosen(conn: Connection, name: str | None) -> list[Stream]:
    """The stream of this name, or without a name every stream."""
    if name is not None:
        return [named(conn, name)]
    return [_stream(row) for (row,) in conn.execute("SELECT to_jsonb(stream) FROM stream ORDER BY name")]


def configure(conn: Connection, name: str, changes: Changes, keep_frozen: bool = False) -> Stream:
    """The stream with these changes, made if it is new. What they outdate is queued to be done again."""
    if not (name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
        raise BurstmapError(f"A stream's name is 1 to {LONGEST_NAME} printable characters.")
    given = {setting: value for setting, value in asdict(changes).items() if value is not None}
    if changes.window_length:
        given["window_length"] = f"{changes.window_length.days} days {changes.window_length.seconds} seconds"
    if changes.time_zone is not None:
        given["time_zone"] = _time_zone(conn, changes.time_zone)
    if changes.focus:
        places.finder(conn, changes.focus)  # refuses an unknown place before the stream remembers it
    given |= {"text_version": TEXT_VERSION, "gazetteer_version": places.version(conn)}
    query = "SELECT to_jsonb(configure_stream(%s, %s, %s, %s))"
    return _stream(scalar(conn, query, name, Jsonb(DEFAULTS), Jsonb(given), keep_frozen))


def check_versions(conn: Connection, preparation: Preparation) -> None:
    """Refuse to work on posts that were prepared otherwise than this program would prepare them."""
    if (preparation.text_version, preparation.gazetteer_version) != (TEXT_VERSION, places.version(conn)):
        raise BurstmapError(
            "The stream's posts were prepared with another gazetteer or another Burstmap. "
            "`burstmap detect` prepares them again with this one."
        )


_finders: dict[Preparation, Finder] = {}


def finder_for(conn: Connection, preparation: Preparation) -> Finder:
    """A process keeps the last one, with all that it has looked up, for loading and detection alike."""
    if (finder := _finders.get(preparation)) is None:
        _finders.clear()
        finder = _finders[preparation] = places.finder(conn, preparation.focus)
    return finder


def _time_zone(conn: Connection, given: str) -> str:
    # Only names: PostgreSQL would read the offset in "UTC+2" as west of Greenwich.
    name: str | None = scalar(
        conn, "SELECT min(name) FROM pg_timezone_names WHERE lower(name) = lower(%s)", given
    )
    if name is None:
        raise BurstmapError(f'"{given}" is not the name of a time zone, such as Europe/Paris or UTC.')
    return name


def detector(conn: Connection, stream_id: int, method: str) -> Detector | None:
    query = """
        SELECT terms, level, speed, model, version, voices, prefer_language
        FROM detector WHERE stream_id = %s AND method = %s
    """
    return conn.cursor(row_factory=class_row(Detector)).execute(query, (stream_id, method)).fetchone()


def drop(conn: Connection, stream: Stream) -> None:
    conn.execute("SELECT drop_stream(%s)", (stream.stream_id,))
