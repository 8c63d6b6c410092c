"""Finding events by meaning."""

from psycopg.rows import class_row

from burstmap.database.session import Connection
from burstmap.errors import BurstmapError
from burstmap.models.embedding import Embedder
from burstmap.outputs import listing, terminal, writers
from burstmap.outputs.results import queried
from burstmap.outputs.selection import SELECTED, Selection, why_empty
from burstmap.progress import log

# Every event that passes the filters is compared. The HNSW index gives only a few dozen candidates,
# and the filters might leave none of them.
_CLOSEST = f"""
    SELECT round(-(v.embedding <#> %(meaning)s::vector)::numeric, 4)::float8 AS similarity, e.*
    FROM {SELECTED} AS e
    INNER JOIN burstmap.event_embeddings AS v USING (event_id)
    ORDER BY similarity DESC, e.window_start, e.rank
    LIMIT %(limit)s
"""
_LISTED = f"SELECT {listing.COLUMNS}, similarity FROM ({_CLOSEST}) AS closest"


def print_closest(conn: Connection, selection: Selection, text: str, limit: int, output_format: str) -> None:
    """Print the selected events that are closest in meaning to the text, the closest first."""
    if not text.strip():
        raise BurstmapError('Say what to search for, as in `burstmap search "building collapse"`.')
    parameters = selection.parameters() | {"limit": limit, "meaning": None}
    if conn.execute(f"SELECT FROM {SELECTED} LIMIT 1", parameters).rowcount:
        parameters["meaning"] = str(Embedder().embed([text])[0].tolist())
    else:
        log.info(why_empty(conn, selection))

    if output_format != "table":
        with queried(conn, _CLOSEST, parameters) as result:
            writers.print_result(result, output_format)
    elif found := conn.cursor(row_factory=class_row(listing.Listed)).execute(_LISTED, parameters).fetchall():
        terminal.write_lines(listing.lines(found, selection.time_zone, terminal.width()))
