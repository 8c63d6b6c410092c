"""Selected events as rows with the columns of the `events` view."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice

from burstmap.database.session import Connection
from burstmap.outputs import listing, writers
from burstmap.outputs.results import Result, queried
from burstmap.outputs.selection import SELECTED, Selection, why_empty
from burstmap.progress import log


@contextmanager
def selected_events(conn: Connection, selection: Selection) -> Iterator[Result]:
    """If there is none, the user is told why."""
    query = f"SELECT * FROM {SELECTED} ORDER BY window_start, rank"
    with queried(conn, query, selection.parameters()) as result:
        rows = iter(result.rows)
        if not (first := list(islice(rows, 1))):
            log.info(why_empty(conn, selection))
        yield replace(result, rows=chain(first, rows))


def print_events(conn: Connection, selection: Selection, output_format: str) -> None:
    if output_format == "table":
        listing.print_table(conn, selection)
    else:
        with selected_events(conn, selection) as result:
            writers.print_result(result, output_format)
