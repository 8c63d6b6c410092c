"""Times as people and programs write them. Nothing here guesses, or looks at the machine's time zone."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from typing import cast
from zoneinfo import ZoneInfo

from burstmap.ingest.post import Post
from burstmap.ingest.readers import limits
from burstmap.ingest.readers.read_options import DateOrder, RecordError

_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_TWITTER = re.compile(rf"\w{{3}} ({'|'.join(_MONTHS)}) (\d\d) (\d\d:\d\d:\d\d) ([+-]\d{{4}}) (\d{{4}})")
_NUMBER = re.compile(r"\d+([.,]\d+)?([eE]\+?0?\d\d?)?")
_COMPACT = re.compile(r"(19|20)\d\d[01]\d[0-3]\d(\d{4}|\d{6})?")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)[.日일]?")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|(?<!-)\d\d)(?![\d:])")
_MONTH_NAME = re.compile("|".join(_MONTHS), re.IGNORECASE)
_DOTTED_TIME = re.compile(r"(?<=[ T])(\d\d?)\.(\d\d)(?:\.(\d\d))?(?![\d.])")
_TIME_OF_DAY = re.compile(r":|\d ?[ap]\.?m|T\d|\d{12}| 0?0\.00", re.IGNORECASE)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")
_TWO_DEFAULTS = datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03")

# Hours east of Greenwich. Names with several meanings, such as CST, IST and BST, are left out.
_ZONES = {
    "Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3,
    "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "HST": -10,
    "WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "MSK": 3, "PKT": 5, "WIB": 7, "HKT": 8, "SGT": 8,
    "JST": 9, "KST": 9, "AWST": 8, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
    "AKST": -9, "AKDT": -8, "BRT": -3, "ART": -3, "COT": -5, "ICT": 7, "MYT": 8, "PHT": 8,
}  # fmt: skip


class Day(datetime):
    """A date that came without a time or a zone. It stands at midnight UTC until it reaches a stream."""


def as_day(moment: datetime) -> Day:
    return Day(moment.year, moment.month, moment.day, tzinfo=UTC)


def on_their_days(posts: Sequence[Post], zone: str) -> list[Post]:
    """Move each post that has only a date to the start of that day in a stream's zone."""
    local = ZoneInfo(zone)
    return [
        post._replace(
            created_at=datetime.combine(post.created_at, time.min, local).astimezone(UTC),
            bare_date=post.created_at.date(),
        )
        if type(post.created_at) is Day
        else post
        for post in posts
    ]


class Clock:
    """Reads times, and notes what dates like 01/02/2024 show about the order of day and month."""

    def __init__(self, zone: str | None = None, order: DateOrder | None = None) -> None:
        self.zone: tzinfo = UTC if zone in (None, "UTC") else ZoneInfo(str(zone))
        self._zone_given = zone is not None
        self.at_midnight: set[bool] = set()  # of the times that came as objects without a zone
        self.order = order
        self.met_year_last = False
        self.orders_shown: set[DateOrder] = set()
        self.ambiguous: str | None = None  # the first date that could be either

    def read(self, value: object) -> datetime:
        if value is None or (isinstance(value, str) and not value.strip()):
            raise RecordError("it has no time")
        try:
            moment = self._parse(value)
        except (ValueError, ArithmeticError):
            raise RecordError(f"cannot read the time {str(value)[:60]!r}") from None
        if moment.year not in limits.YEARS:
            raise RecordError(f"the year {moment.year} is out of range")
        if moment.tzinfo is not None:
            return moment.astimezone(UTC)
        if not self._zone_given:
            if isinstance(value, datetime):
                self.at_midnight.add(moment.time() == time.min)
            elif moment.time() == time.min and not _TIME_OF_DAY.search(str(value)):
                return as_day(moment)
        return datetime.combine(moment, moment.time(), self.zone).astimezone(UTC)

    def _parse(self, value: object) -> datetime:
        if isinstance(value, datetime):
            return value
        if not isinstance(value, str | int | float | date) or len(text := str(value).strip()) > 100:
            raise ValueError(value)
        if not text.isascii():
            text = unicodedata.normalize("NFKC", text).replace("−", "-")
        if _NUMBER.fullmatch(text):
            return _from_number(Decimal(text.replace(",", ".")))
        if match := _TWITTER.fullmatch(text):
            month, day, hour, offset, year = match.groups()
            text = f"{year}-{_MONTHS.index(month) + 1:02}-{day}T{hour}{offset}"
        if "." not in text[10:14]:  # 10.30 would be read as ten o'clock and a fraction
            try:
                return datetime.fromisoformat(text)
            except ValueError:
                pass
        return self._from_spelling(text.replace(" @ ", " "))  # as Kibana joins a date and a time

    def _from_spelling(self, text: str) -> datetime:
        if match := _YEAR_FIRST.match(text):
            day = date(*map(int, match.groups()))
        elif match := _YEAR_LAST.search(text):
            day = self._year_last(match)
        elif _MONTH_NAME.search(text):
            return self._from_words(text)
        else:
            raise ValueError(text)
        rest = f"{text[: match.start()]} {text[match.end() :]}".strip(" ,")
        text = _DOTTED_TIME.sub(lambda dots: ":".join(filter(None, dots.groups())), f"{day} {rest}".strip())
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            return self._from_words(text)

    def _year_last(self, match: re.Match[str]) -> date:
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if len(match[4]) == 2:
            year += 1900 if year >= 69 else 2000
        self.met_year_last = True
        order = self.order
        if max(first, second) > 12:
            shown: DateOrder = "dmy" if first > 12 else "mdy"
            date(year, min(first, second), max(first, second))  # an impossible date shows nothing
            self.orders_shown.add(shown)
            order = order or shown
        elif order is None and first != second:
            self.ambiguous = self.ambiguous or match[0]
            raise RecordError(f"{match[0]} may be day or month first; say --date-order dmy or mdy")
        return date(year, second, first) if order == "dmy" else date(year, first, second)

    def _from_words(self, text: str) -> datetime:
        from dateutil import parser

        # dateutil follows POSIX, where GMT+2 lies west of Greenwich. People mean east.
        text = re.sub(r"(?:GMT|UTC) ?([+-]\d[\d:]*)( \(.*\))?", r"\1", text).replace("·", " ")
        # It also fills in missing parts from a default, which two different defaults bring to light.
        one, other = (parser.parse(text, default=day, tzinfos=self._named_zone) for day in _TWO_DEFAULTS)
        if one != other:
            raise ValueError(text)
        one.utcoffset()  # raises for an offset of a day or more
        return cast(datetime, one)

    def _named_zone(self, name: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        if name is None:
            return None
        if name in {self.zone.tzname(datetime(2020, month, 1, tzinfo=self.zone)) for month in (1, 7)}:
            return self.zone
        if name in _ZONES:
            return timezone(timedelta(hours=_ZONES[name]))
        raise RecordError(f"the time zone {name} is unknown or ambiguous; name it with --input-timezone")


def _from_number(number: Decimal) -> datetime:
    if _COMPACT.fullmatch(digits := str(int(number))):
        return datetime.fromisoformat(f"{digits[:8]}T{digits[8:] or '00'}")
    if 20_000 <= number < 80_000:  # a spreadsheet's count of days, from 1954 to 2119
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if 0 < number < 10**8 or number >= 10**19:
        raise ValueError(number)
    while number >= 10**11:  # milliseconds, microseconds or nanoseconds
        number /= 1000
    return _EPOCH + timedelta(microseconds=int(number * 10**6))
