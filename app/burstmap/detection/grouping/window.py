"""One window's claims and statistics, as plain values, and how they come from the database."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from psycopg.rows import class_row

from burstmap.database.connection import Connection
from burstmap.database.streams import Stream, finder_for
from burstmap.detection.event import Report, StoredClaim
from burstmap.detection.grouping import settings
from burstmap.detection.grouping.choosing import Choice
from burstmap.detection.roles import GEOTAG, Key, StoredMention
from burstmap.gazetteer.finder import Finder
from burstmap.gazetteer.index import Place
from burstmap.ingest.text.sentences import loose_tags

CREDIBLE_NAMESAKES = 8
LIKELY = 0.5
FRESH = ("report", "update")
ON_INCIDENTS = (*FRESH, "aftermath", "denial")


class Mention(NamedTuple):
    start: int
    end: int
    place: Place
    p_main: float
    name: str | None = None
    backed: bool = True  # the post itself says which of its namesakes it means
    namesakes: Sequence[tuple[Place, float]] = ()  # with their priors, if the post leaves a doubt


class Post(NamedTuple):
    report: Report  # its terms are those of its own sentences, once each
    voice: int
    retweet: bool
    claim: StoredClaim
    mentions: Sequence[Mention]

    @property
    def stance(self) -> str:
        """The claim's, or `news` for a report of a happening that is no incident."""
        return (
            "news" if self.claim.stance == "report" and self.claim.p_incident < LIKELY else self.claim.stance
        )


class Terms(NamedTuple):
    """The columns of `term_statistics` in db/4_choose/2_candidates.sql."""

    names: Sequence[str]
    voices: NDArray[np.float64]
    recent: NDArray[np.float64]
    expected: NDArray[np.float64]


class Kind(NamedTuple):
    """A row of burstmap.event_types."""

    type: str
    has_toll: bool
    family: str
    reach_km: int | None
    prominence: float


@dataclass(frozen=True)
class Window:
    posts: Sequence[Post]  # by time, then id
    terms: Terms
    voices: float  # of the whole window, read or not
    recent_voices: float
    named: Mapping[int, int]  # for each place, the posts of this window and the recent ones that name it
    usual_places: frozenset[int]  # those that the whole stream is on
    kinds: Mapping[str, Kind]
    home: Place | None = None  # the stream's focus, if it has just one


def kinds_of(conn: Connection) -> dict[str, Kind]:
    query = f"SELECT {', '.join(Kind._fields)} FROM burstmap.event_types"
    return {kind.type: kind for kind in conn.cursor(row_factory=class_row(Kind)).execute(query)}


def window_of(
    conn: Connection,
    stream: Stream,
    number: int,
    choice: Choice,
    claims: Mapping[Key, StoredClaim],
    kinds: Mapping[str, Kind],
) -> Window:
    query = "SELECT * FROM place_statistics(%s, %s)"
    places = conn.execute(query, (stream.stream_id, number), binary=True).fetchall()
    usual, finder = (
        _usual_places(places, choice.voices, choice.recent_voices),
        finder_for(conn, stream.preparation),
    )
    posts = [
        Post(
            post, voice, retweet, claims[post[:2]], _mentions(finder, post, claims[post[:2]], mentions, usual)
        )
        for post, _, mentions, voice, retweet in choice.posts
    ]
    names, *counts = zip(*choice.terms, strict=True)
    return Window(
        posts,
        Terms(names, *(np.array(column, float) for column in counts)),
        choice.voices,
        choice.recent_voices,
        {place_id: here + recent for place_id, here, recent in places},
        usual,
        kinds,
        finder.home,
    )


def _usual_places(places: Sequence[tuple[int, ...]], voices: float, recent_voices: float) -> frozenset[int]:
    """By the history, or without one by the window itself."""
    if recent_voices >= settings.FEWEST_FOR_USUAL:
        return frozenset(
            place for place, _, recent in places if recent >= settings.USUAL_PLACE * recent_voices
        )
    enough = max(settings.USUAL_PLACE * voices, settings.FEWEST_FOR_USUAL)
    return frozenset(place for place, posts, _ in places if posts >= enough)


def _mentions(
    finder: Finder, post: Report, claim: StoredClaim, stored: Sequence[StoredMention], usual: frozenset[int]
) -> list[Mention]:
    """Those that the reader takes for places, less a usual place's hashtag that no sentence needs."""
    p_main = {GEOTAG: settings.GEOTAG_MAIN, **dict(zip(claim.starts, claim.p_mains, strict=True))}
    kept = [mention for mention in stored if mention.start in p_main]
    if "#" in post.text and any(mention.place_id in usual for mention in kept):
        tags = loose_tags(post.text)
        kept = [m for m in kept if m.place_id not in usual or not any(a <= m.start < b for a, b in tags)]
    mentions = []
    for m in kept:
        doubtful = m.name and m.prior < 1 and not m.backed
        namesakes = _namesakes(finder, m.name, post.language, m.place_id) if doubtful else ()
        place = finder.place(m.place_id)
        mentions.append(Mention(m.start, m.end, place, p_main[m.start], m.name, m.backed, namesakes))
    return mentions


@lru_cache(maxsize=50_000)
def _namesakes(finder: Finder, name: str, language: str | None, chosen: int) -> Sequence[tuple[Place, float]]:
    """If the window's vote has overruled the prior, that choice stands."""
    candidates = finder.candidates(name, language)[:CREDIBLE_NAMESAKES]
    if not candidates or candidates[0][0] != chosen:
        return ()
    return [(finder.place(place_id), prior) for place_id, prior, _ in candidates]
