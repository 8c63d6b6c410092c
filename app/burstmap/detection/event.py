"""What a method finds."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple


class Report(NamedTuple):
    """A stored post, as the methods read it."""

    source: str
    post_id: str
    created_at: datetime
    text: str
    terms: str  # joined by spaces
    author: str | None = None
    language: str | None = None


class PlaceRole(NamedTuple):
    place_id: int
    role: str
    support: float


@dataclass
class Event:
    score: float
    place_id: int | None
    places: Sequence[PlaceRole]
    terms: Sequence[str]
    keywords: Sequence[str]  # one for each term
    synopsis: Report
    posts: Sequence[Report]
    place_confidence: float | None = None
    voice_count: int | None = None
    embedding: Sequence[float] | None = None
    type: str | None = None
    # For each post, a number that it shares with the other posts of its voice in this event.
    voices: Sequence[int] = ()
    skimmed: bool = False  # its embedding is the skimmer's
