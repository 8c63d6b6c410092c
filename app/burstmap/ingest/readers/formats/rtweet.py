"""Tables made by the R package rtweet."""

from burstmap.ingest.readers.collector import Collector
from burstmap.ingest.readers.columns import Header, Row
from burstmap.ingest.readers.values import centre, lat_lon, lon_lat, numbers, true


def recognises(header: Header) -> bool:
    return header.has("status_id", "created_at", "screen_name", "text")


def read(row: Row, into: Collector) -> None:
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
        retweet=true(row["is_retweet"]),
        point=lon_lat(row["coords_coords"]) or lat_lon(row["geo_coords"]) or centre(corners),
    )
