"""Honours a whole network's delete notices, while storing only those that concern the stream."""

from collections import OrderedDict
from dataclasses import replace

from burstmap.database.connection import Connection
from burstmap.post import Deletion, Records

REMEMBERED = 200_000  # for a notice that overtakes its post

# An account's posts are one range of the primary key, since "0" follows "/".
_STORED = """
    SELECT post_id FROM post WHERE stream_id = %(stream)s AND post_id = ANY(%(ids)s)
    UNION
    SELECT did FROM unnest(%(accounts)s::text[]) AS did
    JOIN post ON post_id > 'at://' || did || '/' AND post_id < 'at://' || did || '0'
    WHERE stream_id = %(stream)s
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
            found = conn.execute(_STORED, {"stream": stream_id, "ids": ids, "accounts": accounts})
            stored = {key for (key,) in found}
            kept |= {notice for notice in records.deletions if (notice.post_id or notice.author) in stored}
        while len(self._recent) > REMEMBERED:
            self._recent.popitem(last=False)
        return replace(records, deletions=list(kept))
