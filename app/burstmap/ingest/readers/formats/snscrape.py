"""Tweets as snscrape writes them with --jsonl."""

from typing import Any

from burstmap.ingest.readers.collector import Collector, Original, Record
from burstmap.ingest.readers.formats.twitter_v1 import is_area
from burstmap.ingest.readers.values import dig, point


def recognises(keys: frozenset[str]) -> bool:
    return keys >= {"date", "user", "retweetedTweet"}


def read(record: Record, into: Collector) -> None:
    if dig(record, "user", "protected"):
        into.private("twitter", record.get("id"))
        return
    original = record["retweetedTweet"]
    # snscrape gives a corner of the place's box to a tweet that has no coordinates.
    where = None if is_area(dig(record, "place", "type")) else record.get("coordinates")
    into.post(
        "twitter",
        post_id=record.get("id"),
        created_at=record["date"],
        text=_text(record),
        author=dig(record, "user", "username"),
        author_id=dig(record, "user", "id"),
        url=record.get("url"),
        language=record.get("lang"),
        original=_original(original) if isinstance(original, dict) else None,
        point=point(dig(where, "longitude"), dig(where, "latitude")),
    )


def _original(tweet: Record) -> Original:
    return Original(tweet.get("id"), dig(tweet, "user", "username"), dig(tweet, "user", "id"), _text(tweet))


def _text(tweet: Any) -> Any:
    return dig(tweet, "rawContent") or dig(tweet, "content")
