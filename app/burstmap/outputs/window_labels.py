"""Windows as people read them."""

from collections.abc import Sequence
from datetime import datetime, time
from zoneinfo import ZoneInfo


def window_labels(starts: Sequence[datetime], zone: str) -> list[str]:
    """Dates in the stream's zone, with times only as far as the windows need them."""
    local = [start.astimezone(ZoneInfo(zone)) for start in starts]
    if all(start.time() == time.min for start in local):
        return [f"{start:%Y-%m-%d}" for start in local]
    spelling = "%Y-%m-%d %H:%M:%S" if any(start.second for start in local) else "%Y-%m-%d %H:%M"
    return [start.strftime(spelling) for start in local]
