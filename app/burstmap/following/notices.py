"""Honours a whole network's delete notices, while storing only those that concern the stream."""

from collections import OrderedDict
from dataclasses import replace

from burstmap.database.connection import Connection
from burstmap.database.queries import scalar
from burstmap.post import Deletion, Records

REMEMBERED = 200_000  # for a notice that overtakes its post

_STORED_POSTS = "SELECT ARRAY(SELECT post_id FROM post WHERE stream_id = %s AND post_id = ANY(%s))"
# An account's posts are one range of the primary key, since "0" follows "/".
_STORED_ACCOUNTS = """
    SELECT ARRAY(
        SELECT did FROM unnest(%s::text[]) AS did
        WHERE EXISTS (
            SELECT FROM post
            WHERE stream_id = %s AND post_id > 'at://' || did || '/' AND post_id < 'at://' || did || '0'
        )
    )
"""


class NoticeSieve:
    def __init__(self) -> None:
        self._recent: OrderedDict[Deletion, None] = OrderedDict()

    def sift(self, conn: Connection, stream_id: int, records: Records) -> Records:
        """Keep the notices that hit a stored post, and add recent ones that hit a post of these records."""
        self._recent.update(dict.fromkeys(records.deletions))
        kept = {
            notice
            for post in records.posts
            for notice in (Deletion(post.source, post.post_id), Deletion(post.source, author=post.author))
            if notice in self._recent
        }
        if records.deletions:
            ids = [notice.post_id for notice in records.deletions if notice.post_id]
            accounts = [notice.author for notice in records.deletions if notice.author]
            stored = {*scalar(conn, _STORED_POSTS, stream_id, ids)}
            stored |= {*scalar(conn, _STORED_ACCOUNTS, accounts, stream_id)}
            kept |= {notice for notice in records.deletions if (notice.post_id or notice.author) in stored}
        while len(self._recent) > REMEMBERED:
            self._recent.popitem(last=False)
        return replace(records, deletions=list(kept))
