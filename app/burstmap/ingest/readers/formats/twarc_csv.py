"""Tables made by twarc-csv."""

from burstmap.ingest.readers.collector import Collector
from burstmap.ingest.readers.columns import Header, Row
from burstmap.ingest.readers.values import centre, filled, lon_lat


def recognises(header: Header) -> bool:
    marks = "referenced_tweets.retweeted.id", "__twarc.version", "public_metrics.retweet_count"
    return header.has("id", "created_at", "text") and header.find(*marks) is not None


def read(row: Row, into: Collector) -> None:
    text = row["text"]
    into.post(
        "twitter",
        post_id=row["id"],
        created_at=row["created_at"],
        text=text.replace(r"\n", "\n") if isinstance(text, str) else text,
        author=row["author.username"] or row["author_id"],
        language=row["lang"],
        retweet=filled(row["referenced_tweets.retweeted.id"]) or row["type"] == "retweeted",
        point=lon_lat(row["geo.coordinates.coordinates"]) or centre(row["geo.geo.bbox"]),
    )
