"""What to tell a user whose stream is too short for the paper's method."""

from burstmap.database.connection import Connection
from burstmap.database.queries import records, scalar
from burstmap.spans import parse_length
from burstmap.streams import Stream

ROUND_LENGTHS = ["1d", "12h", "6h", "3h", "1h", "30m", "15m", "5m", "1m"]


def short_history(conn: Connection, stream: Stream) -> str | None:
    """A message with settings that fit, if no window has a full history."""
    [held] = records(conn, "SELECT * FROM history_coverage(%s)", stream.stream_id)
    if not held["windows"] or held["longest_history"] >= stream.history:
        return None
    fits = [f"--history {held['longest_history']}"] if held["longest_history"] else []
    for length in [*ROUND_LENGTHS, "1w", "4w"]:
        if scalar(conn, "SELECT has_full_history(%s, %s)", stream.stream_id, parse_length(length)):
            fits.append(f"--window {length}")
            break
    advice = " or ".join(fits) or "a shorter --window and a smaller --history, if the posts differ in time"
    return (
        f"Too few windows: the paper's method compares a window with the {stream.history} before it, and of "
        f"this stream's {held['windows']} none has more than {held['longest_history']} close before it. "
        f"Try {advice}. --method stories needs no history."
    )
