"""Events as a table for people to read."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, time
from typing import Final, NamedTuple
from zoneinfo import ZoneInfo

from psycopg.rows import class_row

from burstmap.database.session import Connection
from burstmap.outputs import terminal
from burstmap.outputs.selection import SELECTED, Filters, Selection, select, why_empty
from burstmap.outputs.terminal import BOLD, CYAN, DIM, one_line, padded, shortened, styled
from burstmap.progress import log

TOP = 5
LATEST_WINDOWS = 7  # about a screenful
_SYNOPSIS_LINES = 3
_NARROWEST_SYNOPSIS = 30

COLUMNS: Final = """
    event_id, window_start, rank, place_name, place_level, country_code, post_count, synopsis, provisional
"""
_LISTED = f"SELECT {COLUMNS} FROM {SELECTED} ORDER BY window_start, rank"


class Listed(NamedTuple):
    event_id: int
    window_start: datetime
    rank: int
    place_name: str
    place_level: str
    country_code: str | None
    post_count: int
    synopsis: str | None
    provisional: bool
    similarity: float | None = None

    def place(self) -> str:
        named_in_full = self.place_level == "country" or not self.country_code
        return one_line(self.place_name if named_in_full else f"{self.place_name}, {self.country_code}")


def print_top_events(conn: Connection, stream_name: str, method: str) -> None:
    """Each window's top five. A terminal gets the latest windows, and is told how to see the rest."""
    selection = select(conn, Filters(stream_name, method, TOP))
    events = _fetch(conn, selection)
    windows = sorted({event.window_start for event in events})
    shown = windows[-LATEST_WINDOWS:] if terminal.width() else windows
    _print(conn, selection, [event for event in events if event.window_start >= shown[0]])
    if len(shown) < len(windows):
        options = [] if stream_name == Filters.stream else ["--stream", stream_name]
        options += [] if method == Filters.method else ["--method", method]
        command = shlex.join(["burstmap", "events", *options])
        log.info(
            f"\nThese are the latest {len(shown)} of {len(windows):,} windows. `{command}` lists them all."
        )


def print_table(conn: Connection, selection: Selection) -> None:
    _print(conn, selection, _fetch(conn, replace(selection, top=selection.top or TOP)))


def _fetch(conn: Connection, selection: Selection) -> list[Listed]:
    return conn.cursor(row_factory=class_row(Listed)).execute(_LISTED, selection.parameters()).fetchall()


def _print(conn: Connection, selection: Selection, events: list[Listed]) -> None:
    if events:
        terminal.write_lines(lines(events, selection.time_zone, terminal.width()))
    else:
        log.info(why_empty(conn, selection))


def window_labels(starts: Sequence[datetime], zone: str) -> list[str]:
    """Dates in the stream's zone, with times only as far as the windows need them."""
    local = [start.astimezone(ZoneInfo(zone)) for start in starts]
    if all(start.time() == time.min for start in local):
        return [f"{start:%Y-%m-%d}" for start in local]
    spelling = "%Y-%m-%d %H:%M:%S" if any(start.second for start in local) else "%Y-%m-%d %H:%M"
    return [start.strftime(spelling) for start in local]


def lines(events: Sequence[Listed], zone: str, width: int | None) -> Iterator[str]:
    """Without a width, each event is one whole line. With one, the events stand under their windows."""
    searched = events[0].similarity is not None
    grouped = width is not None and not searched
    longest_place = max(12, width // 4) if width else None
    rows = [("Window", "Match" if searched else "#", "ID", "Place", "Posts")]
    for event, label in zip(events, window_labels([e.window_start for e in events], zone), strict=True):
        rows.append(
            (
                label + " (provisional)" * event.provisional,
                f"{event.similarity:.2f}" if searched else str(event.rank),
                str(event.event_id),
                shortened(event.place(), longest_place) if longest_place else event.place(),
                f"{event.post_count:,}",
            )
        )
    sizes = terminal.column_widths(rows)
    if grouped:
        sizes[0] = 0
    indent = sum(sizes) + 2 * len(sizes)

    def cells(row: Sequence[str]) -> list[str]:
        shown = ["" if grouped else row[0], *row[1:]]
        return [padded(cell, sizes[i], right=i in (1, 2, 4)) for i, cell in enumerate(shown)]

    yield styled("  ".join([*cells(rows[0]), "Synopsis"]), DIM)
    window = None
    for event, row in zip(events, rows[1:], strict=True):
        if grouped and event.window_start != window:
            window = event.window_start
            yield styled(f"\n{row[0]}  {window.astimezone(ZoneInfo(zone)):%A}", BOLD)
        when, standing, event_id, place, posts = cells(row)
        start = "  ".join([when, standing, styled(event_id, DIM), styled(place, CYAN), posts])
        synopsis = one_line(event.synopsis or "")
        if width is None:
            yield f"{start}  {synopsis}"
        elif width - indent >= _NARROWEST_SYNOPSIS:
            first, *rest = terminal.wrapped(synopsis, width - indent, _SYNOPSIS_LINES)
            yield f"{start}  {first}"
            yield from (" " * indent + line for line in rest)
        else:
            yield start
            yield from (
                "     " + line for line in terminal.wrapped(synopsis, max(width - 5, 10), _SYNOPSIS_LINES)
            )
