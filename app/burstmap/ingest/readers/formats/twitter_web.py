"""Tweets as Twitter's own web pages receive them, which is what Zeeschuimer saves."""

from typing import Any

from burstmap.ingest.readers.collector import Collector, Original, Record
from burstmap.ingest.readers.formats import twitter_notices, twitter_v1
from burstmap.ingest.readers.values import dig


def recognises(keys: frozenset[str]) -> bool:
    return "legacy" in keys and bool(keys & {"rest_id", "core"})


def read(record: Record, into: Collector) -> None:
    legacy = record["legacy"]
    post_id = record.get("rest_id") or legacy.get("id_str")
    original = dig(legacy, "retweeted_status_result", "result")
    original = dig(original, "tweet") or original  # a tweet with a visibility label is wrapped once more
    edits = dig(record, "edit_control", "edit_control_initial") or record.get("edit_control")
    if _is_protected(record) or _is_protected(original):
        into.private("twitter", post_id)
    elif twitter_notices.supersede(dig(edits, "edit_tweet_ids"), post_id, into):
        into.notice()
    else:
        into.post(
            "twitter",
            post_id=post_id,
            created_at=legacy.get("created_at"),
            text=_full_text(record),
            author=_handle(record) or _author_id(record),
            author_id=_author_id(record),
            language=legacy.get("lang"),
            original=Original(
                original.get("rest_id"), _handle(original), _author_id(original), _full_text(original)
            )
            if original
            else None,
            point=twitter_v1.point(legacy),
        )


def _full_text(tweet: Any) -> Any:
    return dig(tweet, "note_tweet", "note_tweet_results", "result", "text") or dig(
        tweet, "legacy", "full_text"
    )


def _user(tweet: Any, *keys: str) -> Any:
    return dig(tweet, "core", "user_results", "result", *keys)


def _handle(tweet: Any) -> Any:
    return _user(tweet, "core", "screen_name") or _user(tweet, "legacy", "screen_name")


def _author_id(tweet: Any) -> Any:
    return dig(tweet, "legacy", "user_id_str") or _user(tweet, "rest_id")


def _is_protected(tweet: Any) -> bool:
    return bool(_user(tweet, "privacy", "protected") or _user(tweet, "legacy", "protected"))
