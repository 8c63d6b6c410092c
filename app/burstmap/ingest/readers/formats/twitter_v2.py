"""Twitter's API v2: pages and stream messages, bare tweets, and tweets as twarc flattens them."""

from functools import partial
from typing import Any

from burstmap.ingest.readers.collector import Collector, Original, Record
from burstmap.ingest.readers.formats import twitter_notices
from burstmap.ingest.readers.formats.twitter_v1 import place_point
from burstmap.ingest.readers.values import dig, lon_lat, true

Includes = dict[tuple[str, str], Record]  # by kind and id

_PAGE_KEYS = {"data", "includes", "meta", "errors", "matching_rules", "__twarc"}
# X now says "post" in some names that had "tweet".
_MARKS = {
    *("edit_history_tweet_ids", "referenced_tweets", "note_tweet", "public_metrics", "reply_settings"),
    *("edit_history_post_ids", "referenced_posts", "note_post", "__twarc"),
}
_INCLUDED = {"users": "users", "tweets": "tweets", "posts": "tweets", "places": "places"}


def recognises(keys: frozenset[str]) -> bool:
    if "data" in keys:
        return bool(keys & {"includes", "matching_rules", "__twarc"})
    if keys >= {"id", "text"}:
        weak_marks = keys & {"conversation_id", "entities", "possibly_sensitive", "geo", "lang"}
        return bool(keys & _MARKS or ("author_id" in keys and weak_marks))
    return bool(keys & {"meta", "errors"}) and keys <= _PAGE_KEYS


def read(record: Record, into: Collector) -> None:
    if "text" in record:
        _read_tweet({}, record, into)
    elif data := record.get("data"):
        includes = {
            (kind, item.get("id")): item
            for key, kind in _INCLUDED.items()
            for item in dig(record, "includes", key) or ()
        }
        for tweet in data if isinstance(data, list) else [data]:
            into.attempt(partial(_read_tweet, includes), tweet)
    else:
        into.notice()  # a page without results, or a stream's word that it is closing


def _read_tweet(includes: Includes, tweet: Record, into: Collector) -> None:
    if twitter_notices.recognises(frozenset(tweet)):
        twitter_notices.read(tweet, into)
        return
    references = tweet.get("referenced_tweets") or tweet.get("referenced_posts") or ()
    retweeted = next((other for other in references if dig(other, "type") in ("retweeted", "reposted")), None)
    original = retweeted and includes.get(("tweets", retweeted.get("id")), retweeted)
    author, first_author = _author(includes, tweet), _author(includes, original or {})
    versions = tweet.get("edit_history_tweet_ids") or tweet.get("edit_history_post_ids")
    if true(author.get("protected")) or true(first_author.get("protected")):
        into.private("twitter", tweet.get("id"))
        return
    if twitter_notices.supersede(versions, tweet.get("id"), into):
        into.notice()
        return
    geo = tweet.get("geo")
    place = includes.get(("places", dig(geo, "place_id")), geo)
    into.post(
        "twitter",
        post_id=tweet.get("id"),
        created_at=tweet.get("created_at"),
        text=_full_text(tweet),
        author=author["username"] or author["id"],
        author_id=author["id"],
        language=tweet.get("lang"),
        original=Original(
            original.get("id"), first_author["username"], first_author["id"], _full_text(original)
        )
        if original
        else None,
        point=lon_lat(dig(geo, "coordinates", "coordinates"))
        or place_point(dig(place, "place_type"), dig(place, "geo", "bbox")),
    )


def _author(includes: Includes, tweet: Record) -> Record:
    user = tweet.get("author") or includes.get(("users", tweet.get("author_id", "")))
    return {
        "id": tweet.get("author_id") or dig(user, "id"),
        "username": dig(user, "username") or tweet.get("username"),
        "protected": dig(user, "protected"),
    }


def _full_text(tweet: Record) -> Any:
    return dig(tweet, "note_tweet", "text") or dig(tweet, "note_post", "text") or tweet.get("text")
