"""Tables made by Hydrator, and by the json2csv script of twarc."""

from burstmap.ingest.readers.collector import Collector, Original
from burstmap.ingest.readers.columns import Header, Row
from burstmap.ingest.readers.values import filled, lon_lat


def recognises(header: Header) -> bool:
    return header.has("id", "created_at", "text", "tweet_url", "user_screen_name", "coordinates")


def read(row: Row, into: Collector) -> None:
    retweet = row["tweet_type"] == "retweet" if row["tweet_type"] else filled(row["retweet_id"])
    parts = (
        row[f"retweet_{part}"] or row[f"retweet_or_quote_{part}"] for part in ("id", "screen_name", "user_id")
    )
    into.post(
        "twitter",
        post_id=row["id"],
        created_at=row["created_at"],
        text=row["text"],
        author=row["user_screen_name"],
        url=row["tweet_url"],
        language=row["lang"],
        author_id=row["user_id"],
        original=Original(*parts) if retweet else None,
        point=lon_lat(row["coordinates"]),
    )
