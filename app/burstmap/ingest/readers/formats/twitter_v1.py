"""Twitter's API v1.1, whose tweets are also those of the account archive."""

from typing import Any

from burstmap.ingest.readers.collector import Collector, Original, Record
from burstmap.ingest.readers.formats.twitter_notices import supersede
from burstmap.ingest.readers.values import Point, centre, dig, lat_lon, lon_lat, true


def recognises(keys: frozenset[str]) -> bool:
    marks = {"entities", "retweeted_status", "extended_tweet", "truncated", "in_reply_to_status_id"}
    is_tweet = keys >= {"id_str", "user"} or bool(keys & marks and keys & {"id_str", "user"})
    return is_tweet and "created_at" in keys and bool(keys & {"text", "full_text"})


def read(record: Record, into: Collector) -> None:
    post_id, user, original = _id(record), record.get("user"), record.get("retweeted_status")
    if true(dig(user, "protected")) or true(dig(original, "user", "protected")):
        into.private("twitter", post_id)
    elif supersede(_versions(record), post_id, into):
        into.notice()
    else:
        into.post(
            "twitter",
            post_id=post_id,
            created_at=record["created_at"],
            text=_full_text(record),
            author=user.get("screen_name") or _id(user) if isinstance(user, dict) else user,
            author_id=_id(user),
            language=record.get("lang"),
            original=_original(original) if isinstance(original, dict) else None,
            point=point(record),
        )


def point(tweet: Record) -> Point | None:
    return (
        lon_lat(dig(tweet, "coordinates", "coordinates"))
        or lat_lon(dig(tweet, "geo", "coordinates"))
        or place_point(dig(tweet, "place", "place_type"), dig(tweet, "place", "bounding_box", "coordinates"))
    )


def place_point(kind: object, corners: object) -> Point | None:
    """However small a country or a region is, the town in its middle is not where a post came from."""
    return None if is_area(kind) else centre(corners)


def is_area(kind: object) -> bool:
    return kind in ("country", "admin")


def _original(tweet: Record) -> Original:
    return Original(_id(tweet), dig(tweet, "user", "screen_name"), _id(tweet.get("user")), _full_text(tweet))


def _versions(tweet: Record) -> object:
    archived = dig(tweet, "edit_info", "initial") or dig(tweet, "edit_info", "edit", "editControlInitial")
    return dig(tweet, "edit_history", "edit_tweet_ids") or dig(archived, "editTweetIds")


def _id(holder: object) -> object:
    return dig(holder, "id_str") or dig(holder, "id")


def _full_text(tweet: Any) -> Any:
    return dig(tweet, "extended_tweet", "full_text") or dig(tweet, "full_text") or dig(tweet, "text")
