"""Tweets as Twitter's own web pages receive them, which is what Zeeschuimer saves."""

from typing import Any

from burstmap.ingest.readers.collector import Collector, Record
from burstmap.ingest.readers.formats import twitter_v1
from burstmap.ingest.readers.values import dig


def recognises(keys: frozenset[str]) -> bool:
    return "legacy" in keys and bool(keys & {"rest_id", "core"})


def read(record: Record, into: Collector) -> None:
    legacy = record["legacy"]
    text = _full_text(record)
    original = dig(legacy, "retweeted_status_result", "result")
    original = dig(original, "tweet") or original  # a tweet with a visibility label is wrapped once more
    if (whole := _full_text(original)) and (handle := _handle(original)):
        text = f"RT @{handle}: {whole}"
    into.post(
        "twitter",
        post_id=record.get("rest_id") or legacy.get("id_str"),
        created_at=legacy.get("created_at"),
        text=text,
        author=_handle(record) or legacy.get("user_id_str"),
        language=legacy.get("lang"),
        retweet=bool(original),
        point=twitter_v1.point(legacy),
    )


def _full_text(tweet: Any) -> Any:
    return dig(tweet, "note_tweet", "note_tweet_results", "result", "text") or dig(
        tweet, "legacy", "full_text"
    )


def _handle(tweet: Any) -> Any:
    user = dig(tweet, "core", "user_results", "result")
    return dig(user, "core", "screen_name") or dig(user, "legacy", "screen_name")
