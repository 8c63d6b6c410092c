"""Any table or flat JSON record whose columns can be recognised, or are named by --map."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, time, timedelta

from burstmap.ingest.readers import values
from burstmap.ingest.readers.collector import Collector, Record
from burstmap.ingest.readers.columns import Header, cell
from burstmap.ingest.readers.read_options import RecordError
from burstmap.ingest.readers.times import Clock

_HANDLE_KEYS = ("screen_name", "username", "handle", "acct", "name", "id")
_PRINTED_HANDLE = re.compile(r"""['"](?:screen_name|username)['"]: ['"](\w+)""")
_TIME_OF_DAY = re.compile(r"\s*\d\d?(:\d\d|\.\d\d(\.\d\d)?\s*$|\s*[AaPp]\.?[Mm])")


class Plain:
    def __init__(self, header: Header, mapped: Mapping[str, str]) -> None:
        self.fields = header.fields(mapped)
        self.source = "twitter" if header.holds_tweets() else "plain"

    def __call__(self, record: Record, into: Collector) -> None:
        get = {field: cell(record, column) for field, column in self.fields.items()}.get
        if isinstance(get("text"), dict) and isinstance(get("created_at"), dict):
            # By default pandas writes a whole table as one object of columns.
            for row in record[self.fields["text"]]:
                into.attempt(self, {name: values.dig(column, row) for name, column in record.items()})
            return
        into.post(
            self.source,
            post_id=get("id"),
            created_at=_with_time(get("created_at"), get("time"), into.clock),
            text=get("text"),
            author=_handle(get("author")),
            url=get("url"),
            language=get("language"),
            retweet=values.true(get("retweet")),
            point=values.point(get("lon"), get("lat")),
        )


def _with_time(day: object, when: object, clock: Clock) -> object:
    """Complete a bare date from a second column, which holds the time of day or the whole moment."""
    if isinstance(day, datetime) and day.time() == time.min and day.tzinfo is None:  # a spreadsheet's date
        day = day.date()
    if not values.filled(when) or not values.filled(day) or ":" in str(day):
        return day
    if _TIME_OF_DAY.match(str(when)):
        return f"{day} {when}"
    with suppress(RecordError):
        # A moment on another day is something else, such as when the post was collected.
        if abs(clock.read(when) - clock.read(day)) < timedelta(hours=36):
            return when
    return day


def _handle(author: object) -> object:
    """Take the handle from a whole account, be it an object or one that pandas has printed into a cell."""
    if isinstance(author, dict):
        return next(filter(None, map(author.get, _HANDLE_KEYS)), None)
    if isinstance(author, list):
        return _handle(author[0]) if author else None
    if isinstance(author, str) and author.startswith("{") and (match := _PRINTED_HANDLE.search(author)):
        return match[1]
    return author
