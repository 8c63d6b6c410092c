"""Bluesky's API: post views, bare or as items of a feed."""

import re

from burstmap.ingest.readers.collector import Collector, Record
from burstmap.ingest.readers.values import dig

POST = "app.bsky.feed.post"
_URI = re.compile(rf"at://([^/]+)/{re.escape(POST)}/([^/]+)")
_FEED_KEYS = {"post", "uri", "reply", "reason", "feedContext", "reqId", "$type", "parent", "replies"}


def recognises(keys: frozenset[str]) -> bool:
    return keys >= {"uri", "record", "author"} or ("post" in keys and keys <= _FEED_KEYS)


def read(record: Record, into: Collector) -> None:
    view = record.get("post", record)
    reason = record.get("reason") or {}
    if dig(reason, "$type") != "app.bsky.feed.defs#reasonRepost":
        add(into, view["uri"], view["record"], _handle(view["author"]))
        return
    # A repost needs an id of its own, or it would take the place of the original.
    into.post(
        "bluesky",
        post_id=reason.get("uri") or f"{view['uri']}#repost-by-{reason['by']['did']}",
        created_at=reason.get("indexedAt"),
        text=view["record"].get("text"),
        author=_handle(reason["by"]),
        url=_url(view["uri"]),
        language=_language(view["record"]),
        retweet=True,
        escaped=False,
    )


def add(into: Collector, uri: str, post: Record, author: object) -> None:
    into.post(
        "bluesky",
        post_id=uri,
        created_at=post.get("createdAt"),
        text=post.get("text"),
        author=author,
        url=_url(uri),
        language=_language(post),
        escaped=False,
    )


def _handle(account: Record) -> object:
    handle = account.get("handle")
    return account.get("did") if handle in (None, "handle.invalid") else handle


def _url(uri: str) -> str | None:
    match = _URI.fullmatch(uri)
    return f"https://bsky.app/profile/{match[1]}/post/{match[2]}" if match else None


def _language(post: Record) -> object:
    """A post that declares several languages is left for its text to decide."""
    declared = {tag.split("-")[0] for tag in post.get("langs") or ()}
    return declared.pop() if len(declared) == 1 else None
