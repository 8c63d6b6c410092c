"""Statuses of the Mastodon API."""

import re

from burstmap.ingest.readers.collector import Collector, Record
from burstmap.ingest.readers.values import dig

_HOST = re.compile(r"(?:https?://|tag:)([\w.-]{1,253})")
_BREAK = re.compile(r"<br\s*/?>|</(?:li|blockquote|pre|h\d)>")
# The API sends sanitised HTML, in which a "<" that is no tag is always escaped.
_TAG = re.compile(r"<[^<>]*>")


def recognises(keys: frozenset[str]) -> bool:
    return keys >= {"account", "content", "created_at"} and bool(keys & {"uri", "reblog", "visibility"})


def read(record: Record, into: Collector) -> None:
    if record.get("visibility") == "direct":
        into.notice()  # a private message is no post
        return
    boosted = record.get("reblog")
    status = boosted or record
    # Each server numbers statuses for itself, so the server is part of the source.
    match = _HOST.match(record.get("uri") or record.get("url") or "")
    host = match[1].lower() if match else None
    author = dig(record, "account", "acct") or dig(record, "account", "username")
    content = _TAG.sub("", _BREAK.sub("\n", status["content"]).replace("</p>", "\n\n")).strip()
    into.post(
        f"mastodon:{host}" if host else "mastodon",
        post_id=record.get("id"),
        created_at=record["created_at"],
        text="\n\n".join(filter(None, [status.get("spoiler_text"), content])),
        author=f"{author}@{host}" if author and host and "@" not in author else author,
        url=record.get("url") or status.get("url"),
        language=status.get("language"),
        retweet=bool(boosted),
    )
