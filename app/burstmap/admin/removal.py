"""`forget` and `prune`. The work is in db/33_removal.sql."""

from collections.abc import Sequence
from datetime import datetime

from burstmap.database import streams
from burstmap.database.connection import Connection
from burstmap.database.crew import Crew
from burstmap.database.queries import scalar
from burstmap.database.streams import Stream
from burstmap.detection import runner
from burstmap.errors import BurstmapError
from burstmap.progress import log

EVERY_STREAM = 0


def forget(
    conn: Connection, post_ids: Sequence[str], authors: Sequence[str], stream: str | None, source: str | None
) -> int:
    """Remove posts for good, then count and detect their windows again. Returns how many were stored."""
    # A blank would match every rejected record that has an empty field.
    if not all(name.strip("@ ") for name in [*post_ids, *authors]):
        raise BurstmapError("--post and --author cannot be empty.")
    chosen = streams.chosen(conn, stream)
    scope = chosen[0].stream_id if stream is not None else EVERY_STREAM
    removed: int = scalar(conn, "SELECT forget(%s, %s, %s, %s)", scope, source or "", post_ids, authors)
    with Crew(conn) as crew:
        for each in chosen:
            try:
                runner.detect(crew, each)
            except BurstmapError as error:  # another model must not keep the other streams from forgetting
                log.info(f'Stream "{each.name}" waits to be detected again. {error}')
    return removed


def prune(conn: Connection, stream: Stream, before: datetime) -> int:
    deleted: int = scalar(conn, "SELECT prune(%s, %s)", stream.stream_id, before)
    return deleted
