"""What to tell a user whose stream is too short for the paper's method."""

from burstmap.database.connection import Connection
from burstmap.database.queries import records, scalar
from burstmap.database.spans import parse_length
from burstmap.database.streams import Stream

ROUND_LENGTHS = ["1d", "12h", "6h", "3h", "1h", "30m", "15m", "5m", "1m", "1w", "4w"]


def short_history(conn: Connection, stream: Stream) -> str | None:
    """A message with settings that fit, if no window has a full history."""
    [held] = records(conn, "SELECT * FROM history_coverage(%s)", stream.stream_id)
    if not held["windows"] or held["longest_history"] >= stream.history:
        return None
    history = scalar(conn, "SELECT fitting_history(%s)", stream.stream_id)
    fits = [f"--history {history}"] if history else []
    for length in ROUND_LENGTHS:
        query = "SELECT fitting_history(%s, %s)"
        if scalar(conn, query, stream.stream_id, parse_length(length)) == stream.history:
            fits.append(f"--window {length}")
            break
    advice = " or ".join(fits) or "a shorter --window and a smaller --history, if the posts differ in time"
    return (
        f"Too few windows: the paper's method compares a window with the {stream.history} before it, and of "
        f"this stream's {held['windows']} none has more than {held['longest_history']} close before it. "
        f"Try {advice}. --method stories needs no history."
    )
