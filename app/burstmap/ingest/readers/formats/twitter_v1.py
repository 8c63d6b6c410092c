"""Twitter's API v1.1, whose tweets are also those of the account archive."""

from typing import Any

from burstmap.ingest.readers.collector import Collector, Record
from burstmap.ingest.readers.values import Point, centre, dig, lat_lon, lon_lat


def recognises(keys: frozenset[str]) -> bool:
    marks = {"entities", "retweeted_status", "extended_tweet", "truncated", "in_reply_to_status_id"}
    is_tweet = keys >= {"id_str", "user"} or bool(keys & marks and keys & {"id_str", "user"})
    return is_tweet and "created_at" in keys and bool(keys & {"text", "full_text"})


def read(record: Record, into: Collector) -> None:
    text = _full_text(record)
    original = record.get("retweeted_status")
    if (whole := _full_text(original)) and (handle := dig(original, "user", "screen_name")):
        text = f"RT @{handle}: {whole}"  # a retweet's own text is cut short
    user = record.get("user")
    if isinstance(user, dict):
        user = user.get("screen_name") or user.get("id_str") or user.get("id")
    into.post(
        "twitter",
        post_id=record.get("id_str") or record.get("id"),
        created_at=record["created_at"],
        text=text,
        author=user,
        language=record.get("lang"),
        retweet=isinstance(original, dict),
        point=point(record),
    )


def point(tweet: Record) -> Point | None:
    return (
        lon_lat(dig(tweet, "coordinates", "coordinates"))
        or lat_lon(dig(tweet, "geo", "coordinates"))
        or centre(dig(tweet, "place", "bounding_box", "coordinates"))
    )


def _full_text(tweet: Any) -> Any:
    return dig(tweet, "extended_tweet", "full_text") or dig(tweet, "full_text") or dig(tweet, "text")
