"""Any table or flat JSON record whose columns can be recognised, or are named by --map."""

import re
from collections.abc import Mapping
from datetime import datetime, time

from burstmap.readers import values
from burstmap.readers.collector import Collector, Record
from burstmap.readers.columns import Header, cell

_HANDLE_KEYS = ("screen_name", "username", "handle", "acct", "name", "id")
_PRINTED_HANDLE = re.compile(r"""['"](?:screen_name|username)['"]: ['"](\w+)""")
_TIME_OF_DAY = re.compile(r"\s*\d\d?([:.]\d\d|\s*[AaPp]\.?[Mm])")


class Plain:
    def __init__(self, header: Header, mapped: Mapping[str, str]) -> None:
        self.fields = header.fields(mapped)
        self.source = "twitter" if header.holds_tweets() else "plain"

    def __call__(self, record: Record, into: Collector) -> None:
        get = {field: cell(record, column) for field, column in self.fields.items()}.get
        into.post(
            self.source,
            post_id=get("id"),
            created_at=_with_time(get("created_at"), get("time")),
            text=get("text"),
            author=_handle(get("author")),
            url=get("url"),
            language=get("language"),
            retweet=values.true(get("retweet")),
            point=values.point(get("lon"), get("lat")),
        )


def _with_time(day: object, time_of_day: object) -> object:
    """Join a column of dates to a column of times."""
    if time_of_day is None or not _TIME_OF_DAY.match(str(time_of_day)):
        return day
    if isinstance(day, datetime) and day.time() == time.min:  # a spreadsheet's date
        day = day.date()
    return day if ":" in str(day) or not values.filled(day) else f"{day} {time_of_day}"


def _handle(author: object) -> object:
    """Take the handle from a whole account, be it an object or one that pandas has printed into a cell."""
    if isinstance(author, dict):
        return next(filter(None, map(author.get, _HANDLE_KEYS)), None)
    if isinstance(author, list):
        return _handle(author[0]) if author else None
    if isinstance(author, str) and author.startswith("{") and (match := _PRINTED_HANDLE.search(author)):
        return match[1]
    return author
