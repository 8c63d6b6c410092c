"""What the database holds, in lines for people."""

from datetime import timedelta
from typing import Any

from burstmap.database.connection import Connection
from burstmap.database.queries import records
from burstmap.progress import printable

_OVERVIEW = """
    SELECT
        pg_size_pretty(pg_database_size(current_database())) AS size,
        split_part(current_setting('server_version'), ' ', 1) AS server,
        string_agg(extname || ' ' || extversion, ', ' ORDER BY extname) AS extensions,
        (SELECT count(*) FROM burstmap.places) AS places
    FROM pg_extension WHERE extname IN ('postgis', 'vector', 'citus')
"""


def database(conn: Connection) -> list[str]:
    [held] = records(conn, _OVERVIEW)
    return [
        f"Database {conn.info.dbname} at {conn.info.host}, {held['size']}",
        f"  PostgreSQL {held['server']}; {held['extensions']}; {held['places']:,} places",
    ]


def streams(conn: Connection) -> list[str]:
    held = records(conn, "SELECT * FROM burstmap.streams ORDER BY stream")
    lines = [printable(line) for stream in held for line in _describe(stream)]
    return lines or ["No streams yet. Try `burstmap demo` or `burstmap run FILE`."]


def _describe(s: dict[str, Any]) -> list[str]:
    lines = [f"Stream {s['stream']}: {s['post_count']:,} posts, {s['event_count']:,} events"]
    if s["windows"]:
        span = f"{s['first_window']:%Y-%m-%d %H:%M} to {s['last_window']:%Y-%m-%d %H:%M} UTC"
        lines.append(
            f"  {s['windows']:,} windows of {_length(s['window_length'])} in {s['time_zone']}, {span}"
        )
    lists = (f"{name}: {', '.join(s[name]) or 'none'}" for name in ("filters", "stopwords", "focus"))
    lines.append(f"  history: {s['history']}; {'; '.join(lists)}")
    for method, settings in s["methods"].items():
        lines.append(
            f"  {method}: " + ", ".join(f"{k} {v}" for k, v in sorted(settings.items()) if v is not None)
        )
    if s["frozen_before"]:
        lines.append(f"  pruned before {s['frozen_before']:%Y-%m-%d %H:%M} UTC")
    if s["pending_windows"] or not s["methods"]:
        lines.append(f"  {s['pending_windows'] or s['windows']:,} windows wait for `burstmap detect`")
    return lines


def _length(length: timedelta) -> str:
    return str(length).removesuffix(", 0:00:00")
