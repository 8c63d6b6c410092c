"""What a user can say about a file, and the ways in which reading one fails."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal
from zoneinfo import ZoneInfo

from burstmap.errors import BurstmapError

DateOrder = Literal["dmy", "mdy"]

FIELDS = ("id", "created_at", "time", "title", "text", "author", "url", "language", "retweet", "lon", "lat")
NOT_TEXT = "it is not UTF-8 text; name its encoding, as in --encoding cp1252"


class NoPostsError(BurstmapError):
    """The file is something other than a file of posts."""


class RecordError(Exception):
    """One record cannot be read. The message becomes the reject's reason."""


@dataclass(frozen=True)
class ReadOptions:
    columns: Mapping[str, str] = field(default_factory=dict)  # from a field to the column that holds it
    date_order: DateOrder | None = None
    timezone: str | None = None  # of times without an offset; by default UTC, and the stream's for bare dates
    encoding: str | None = None
    source: str | None = None

    def __post_init__(self) -> None:
        if unknown := [name for name in self.columns if name not in FIELDS]:
            raise BurstmapError(f"--map knows no field {unknown[0]!r}. The fields are {', '.join(FIELDS)}.")
        if self.date_order not in (None, "dmy", "mdy"):
            raise BurstmapError("--date-order is dmy or mdy.")
        try:
            ZoneInfo(self.timezone or "UTC")
        except (KeyError, ValueError, OSError):
            raise BurstmapError(f"{self.timezone!r} is no time zone. Use a name like Europe/Paris.") from None
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise BurstmapError(f"{self.encoding!r} is no encoding. Use a name like cp1252.") from None
