"""Twitter's API v2: pages and stream messages, bare tweets, and tweets as twarc flattens them."""

from functools import partial
from typing import Any

from burstmap.ingest.readers.collector import Collector, Record
from burstmap.ingest.readers.formats import twitter_notices
from burstmap.ingest.readers.values import centre, dig, lon_lat

Includes = dict[tuple[str, str], Record]  # by kind and id

_PAGE_KEYS = {"data", "includes", "meta", "errors", "matching_rules", "__twarc"}
_MARKS = {"edit_history_tweet_ids", "public_metrics", "referenced_tweets", "reply_settings", "__twarc"}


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
            for kind in ("users", "tweets", "places")
            for item in dig(record, "includes", kind) or ()
        }
        for tweet in data if isinstance(data, list) else [data]:
            into.attempt(partial(_read_tweet, includes), tweet)
    else:
        into.notice()  # a page without results, or a stream's word that it is closing


def _read_tweet(includes: Includes, tweet: Record, into: Collector) -> None:
    if twitter_notices.recognises(frozenset(tweet)):
        twitter_notices.read(tweet, into)
        return
    text = _full_text(tweet)
    retweeted = [other for other in tweet.get("referenced_tweets") or () if dig(other, "type") == "retweeted"]
    if retweeted:
        original = includes.get(("tweets", retweeted[0].get("id")), retweeted[0])
        if (whole := _full_text(original)) and text.startswith("RT @"):
            text = f"{text.partition(':')[0]}: {whole}"  # a retweet's own text is cut short
    author = tweet.get("author") or includes.get(("users", tweet.get("author_id", "")))
    geo = tweet.get("geo")
    place = includes.get(("places", dig(geo, "place_id")), geo)
    into.post(
        "twitter",
        post_id=tweet.get("id"),
        created_at=tweet.get("created_at"),
        text=text,
        author=dig(author, "username") or tweet.get("username") or tweet.get("author_id"),
        language=tweet.get("lang"),
        retweet=bool(retweeted),
        point=lon_lat(dig(geo, "coordinates", "coordinates")) or centre(dig(place, "geo", "bbox")),
    )


def _full_text(tweet: Record) -> Any:
    return dig(tweet, "note_tweet", "text") or tweet.get("text")
