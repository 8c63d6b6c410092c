"""Tables made by twarc-csv."""

import re

from burstmap.ingest.readers.collector import Collector, Original
from burstmap.ingest.readers.columns import Header, Row
from burstmap.ingest.readers.formats.twitter_notices import supersede
from burstmap.ingest.readers.formats.twitter_v1 import place_point
from burstmap.ingest.readers.values import filled, lon_lat, true


def recognises(header: Header) -> bool:
    marks = "referenced_tweets.retweeted.id", "__twarc.version", "public_metrics.retweet_count"
    return header.has("id", "created_at", "text") and header.find(*marks) is not None


def read(row: Row, into: Collector) -> None:
    if true(row["author.protected"]):
        into.private("twitter", row["id"])
        return
    versions = re.findall(r"\d+", str(row["edit_history_tweet_ids"] or ""))
    # A spreadsheet may have rounded the id, which is then no version at all.
    if str(row["id"]) in versions and supersede(versions, row["id"], into):
        into.notice()
        return
    text, original_id = row["text"], row["referenced_tweets.retweeted.id"]
    retweet = filled(original_id) or row["type"] == "retweeted"
    into.post(
        "twitter",
        post_id=row["id"],
        created_at=row["created_at"],
        text=text.replace(r"\n", "\n") if isinstance(text, str) else text,
        author=row["author.username"] or row["author_id"],
        author_id=row["author_id"] or row["author.id"],
        language=row["lang"],
        original=Original(original_id, row["retweeted_username"], row["retweeted_user_id"])
        if retweet
        else None,
        point=lon_lat(row["geo.coordinates.coordinates"])
        or place_point(row["geo.place_type"], row["geo.geo.bbox"]),
    )
