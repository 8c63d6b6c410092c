"""What a method finds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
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


class Said(NamedTuple):
    """What one post adds to its event."""

    voice: int  # shared with the other posts of its voice
    stance: str
    killed: int | None = None  # only if it is on the incident
    injured: int | None = None
    corrects: bool = False
    late: bool = False  # many voices spoke before it


@dataclass
class Event:
    score: float
    place_id: int | None  # None leaves it to the votes
    places: Sequence[PlaceRole]
    terms: Sequence[str]
    keywords: Sequence[str]  # one for each term
    synopsis: Report
    posts: Sequence[Report]
    # The rest is the default method's.
    said: Sequence[Said] = ()  # one for each post
    stance: str | None = None  # of the posts that give its facts; `news` for reports of no incident
    type: str | None = None
    occurred_on: date | None = None
    is_article: bool = False
    votes: Sequence[tuple[int, float]] = ()  # for its site: places and their weights
    place_confidence: float | None = None
    embedding: Sequence[float] | None = None
    words: Mapping[str, float] | None = None  # the weights of its most telling terms


class StoredClaim(NamedTuple):
    """A row of the table `claim`, after its key and time. See Claim, in claims/reader.py."""

    stance: str
    type: str
    place_id: int | None
    occurred_on: date | None
    killed: int | None
    injured: int | None
    corrects: bool
    p_incident: float
    p_comment: float
    lead: str | None
    starts: list[int]  # of the mentions that were read and are places
    p_mains: list[float]
    embedding: bytes  # in the binary form of pgvector's halfvec


class Read(NamedTuple):
    """The claims of posts that were read just now."""

    claims: Sequence[tuple[Report, StoredClaim]] = ()
    roles: Sequence[tuple[str, str, int, str, float]] = ()  # of their mentions, as `store_roles` takes them


class Detected(NamedTuple):
    """In one window."""

    events: Sequence[Event]
    unread_posts: int = 0
    settled: Collection[int] | None = None  # if only a part was redone, the stored events that stay


class Findings(NamedTuple):
    """What waits to be stored."""

    windows: Mapping[int, Detected]
    read: Read = Read()
