"""Statuses of the Mastodon API."""

import re

from burstmap.ingest.readers.collector import Collector, Original, Record
from burstmap.ingest.readers.values import dig

_HOST = re.compile(r"(?:https?://|tag:)([\w.-]{1,253})")
_BREAK = re.compile(r"<br\s*/?>|</(?:li|blockquote|pre|h\d)>")
# The API sends sanitised HTML, in which a "<" that is no tag is always escaped.
_TAG = re.compile(r"<[^<>]*>")
_ONLY_LINKS = re.compile(r"(?:https?://\S++\s*+)*+")
_PUBLIC = (None, "public", "unlisted")  # other servers add more kinds of limited audience


def recognises(keys: frozenset[str]) -> bool:
    return keys >= {"account", "content", "created_at"} and bool(keys & {"uri", "reblog", "visibility"})


def read(record: Record, into: Collector) -> None:
    boosted = record.get("reblog")
    status = boosted or record
    # Each server numbers statuses for itself, so the server is part of the source.
    source = f"mastodon:{host}" if (host := _host(record)) else "mastodon"
    if not all(each.get("visibility") in _PUBLIC for each in (record, status)):
        into.private(source, record.get("id"))
        return
    content = _TAG.sub("", _BREAK.sub("\n", status["content"]).replace("</p>", "\n\n")).strip()
    headline = dig(status, "card", "title") if _ONLY_LINKS.fullmatch(content) else None
    into.post(
        source,
        post_id=record.get("id"),
        created_at=record["created_at"],
        text="\n\n".join(filter(None, [status.get("spoiler_text"), headline, content])),
        author=_author(record),
        url=record.get("url") or status.get("url"),
        language=status.get("language"),
        original=Original(boosted.get("id"), _author(boosted)) if boosted else None,
        edited_at=status.get("edited_at"),
    )


def _host(status: Record) -> str | None:
    match = _HOST.match(status.get("uri") or status.get("url") or "")
    return match[1].lower() if match else None


def _author(status: Record) -> object:
    name, host = dig(status, "account", "acct") or dig(status, "account", "username"), _host(status)
    return f"{name}@{host}" if name and host and "@" not in name else name
