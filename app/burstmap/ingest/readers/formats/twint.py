"""Tables and JSON made by twint."""

import re
from collections.abc import Sequence

from burstmap.ingest.readers.collector import Collector, Original
from burstmap.ingest.readers.columns import Header, Row
from burstmap.ingest.readers.read_options import RecordError
from burstmap.ingest.readers.values import lat_lon, true

_COLUMNS = (
    "id conversation_id created_at date time timezone user_id username name place tweet language mentions "
    "urls photos replies_count retweets_count likes_count hashtags cashtags link retweet quote_url video "
    "thumbnail near geo source user_rt_id user_rt retweet_id reply_to retweet_date translate trans_src "
    "trans_dest"
)


def recognises(header: Header) -> bool:
    return header.has("id", "conversation_id", "date", "time", "timezone", "tweet")


def missing_header(cells: Sequence[object]) -> list[str] | None:
    """twint writes no header into a file that already exists. Give one if this is a row of such a file."""
    names = _COLUMNS.split()
    fits = len(cells) >= len(names) and re.search(
        r"twitter\.com/\w+/status/", str(cells[names.index("link")])
    )
    return names if fits else None


def read(row: Row, into: Collector) -> None:
    into.post(
        "twitter",
        post_id=row["id"],
        created_at=_time(row, into),
        text=row["tweet"],
        author=row["username"],
        url=row["link"],
        language=row["language"],
        author_id=row["user_id"],
        original=_original(row) if true(row["retweet"]) else None,
        point=lat_lon(row["place"]) if "Point" in str(row["place"]) else None,
    )


def _original(row: Row) -> Original:
    """Early versions wrote the original under its own id, and the retweeter in these columns."""
    if not str(row["tweet"]).startswith("RT @"):
        return Original()
    return Original(row["retweet_id"], author_id=row["user_rt_id"], text=row["user_rt"])


def _time(row: Row, into: Collector) -> object:
    """Prefer the zone's name: the offset is that of the day of scraping, and may be an hour out."""
    if re.fullmatch(r"\d{13}|.* ([A-Z]{3,4}|[+-]\d+)", str(row["created_at"])):
        try:
            return into.clock.read(row["created_at"])
        except RecordError:
            pass
    zone = str(row["timezone"])
    if re.fullmatch(r"[+-]?\d{1,4}", zone):  # a spreadsheet turns +0300 into 300
        zone = f"{int(zone):+05}"
    return f"{str(row['date']).removesuffix(' 00:00:00')} {row['time']} {zone}"
