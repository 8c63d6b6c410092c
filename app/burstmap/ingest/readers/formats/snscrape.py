"""Tweets as snscrape writes them with --jsonl."""

from typing import Any

from burstmap.ingest.readers.collector import Collector, Record
from burstmap.ingest.readers.values import dig, point


def recognises(keys: frozenset[str]) -> bool:
    return keys >= {"date", "user", "retweetedTweet"}


def read(record: Record, into: Collector) -> None:
    text = _text(record)
    original = record["retweetedTweet"]
    if (whole := _text(original)) and (handle := dig(original, "user", "username")):
        text = f"RT @{handle}: {whole}"
    into.post(
        "twitter",
        post_id=record.get("id"),
        created_at=record["date"],
        text=text,
        author=dig(record, "user", "username"),
        url=record.get("url"),
        language=record.get("lang"),
        retweet=isinstance(original, dict),
        point=point(dig(record, "coordinates", "longitude"), dig(record, "coordinates", "latitude")),
    )


def _text(tweet: Any) -> Any:
    return dig(tweet, "rawContent") or dig(tweet, "content")
