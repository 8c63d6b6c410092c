"""Stores one batch of records in one transaction."""

from collections import Counter
from dataclasses import asdict

from psycopg.types.json import Jsonb

from burstmap.database.connection import Connection
from burstmap.database.queries import records, scalar
from burstmap.database.streams import Stream
from burstmap.ingest.loading.staging import stage
from burstmap.ingest.loading.summary import Summary
from burstmap.ingest.post import Post, Records

POSTS_AT_A_TIME = 10_000


def store_batch(conn: Connection, stream: Stream, batch: Records) -> Summary:
    summary = Summary(notices=batch.notices, derived_ids=batch.derived_ids)
    with conn.transaction():
        if batch.posts:
            stage(conn, stream.preparation, batch.posts)
            prepared_by = Jsonb(asdict(stream.preparation))
            [merged] = records(conn, "SELECT * FROM merge_incoming(%s, %s)", stream.stream_id, prepared_by)
            summary += Summary(set_aside=Counter(merged.pop("set_aside")), **merged)
        for source in sorted({notice.source for notice in batch.deletions}):
            notices = [notice for notice in batch.deletions if notice.source == source]
            ids = [notice.post_id for notice in notices if notice.post_id]
            authors = [notice.author for notice in notices if notice.author and not notice.post_id]
            summary.deleted += scalar(
                conn, "SELECT forget(%s, %s, %s, %s)", stream.stream_id, source, ids, authors
            )
        if batch.rejects:
            first = batch.rejects[0]
            summary.reject_reasons[f"{batch.file}, line {first.line}: {first.reason}"] = len(batch.rejects)
            columns = map(list, zip(*batch.rejects, strict=True))
            conn.execute("SELECT store_rejects(%s, %s, %s, %s, %s)", (stream.stream_id, batch.file, *columns))
    return summary


def prepare_again(conn: Connection, stream: Stream, window: int) -> None:
    """Give a window's stored posts the terms, filters and mentions of the stream's present settings."""
    with conn.cursor("stored_posts", binary=True) as stored:
        stored.execute("SELECT * FROM stored_posts(%s, %s)", (stream.stream_id, window))
        while rows := stored.fetchmany(POSTS_AT_A_TIME):
            stage(conn, stream.preparation, [Post(*row) for row in rows])
            conn.execute("SELECT replace_with_incoming(%s)", (stream.stream_id,))
