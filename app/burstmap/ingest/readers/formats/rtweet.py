"""Tables made by the R package rtweet."""

from burstmap.ingest.readers.collector import Collector, Original
from burstmap.ingest.readers.columns import Header, Row
from burstmap.ingest.readers.formats.twitter_v1 import place_point
from burstmap.ingest.readers.values import lat_lon, lon_lat, numbers, true


def recognises(header: Header) -> bool:
    return header.has("status_id", "created_at", "screen_name", "text")


def read(row: Row, into: Collector) -> None:
    if true(row["protected"]):
        into.private("twitter", row["status_id"])
        return
    original = Original(*(row[f"retweet_{part}"] for part in ("status_id", "screen_name", "user_id", "text")))
    box = numbers(row["bbox_coords"])  # four longitudes, then four latitudes
    corners = list(zip(box[:4], box[4:], strict=False))
    into.post(
        "twitter",
        post_id=row["status_id"],
        created_at=row["created_at"],
        text=row["text"],
        author=row["screen_name"],
        url=row["status_url"],
        language=row["lang"],
        author_id=row["user_id"],
        original=original if true(row["is_retweet"]) else None,
        point=lon_lat(row["coords_coords"])
        or lat_lon(row["geo_coords"])
        or place_point(row["place_type"], corners),
    )
