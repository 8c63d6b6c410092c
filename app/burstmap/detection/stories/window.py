"""Reads one window's candidates from the database, for the stories method."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from burstmap.database.connection import Connection
from burstmap.database.queries import records
from burstmap.database.streams import Detector, Stream, finder_for
from burstmap.detection.event import Event, Report
from burstmap.detection.stories import tags
from burstmap.detection.stories.corpus import Corpus, Mention, Place, Terms, crowding_of, needs_close_reading
from burstmap.detection.stories.judging import StoredMention, StoredRoles, stored_mentions
from burstmap.detection.stories.meanings import meanings_of
from burstmap.detection.stories.method import detect
from burstmap.detection.stories.parameters import FITTED, LEAST_REPORT
from burstmap.gazetteer.finder import Finder

CREDIBLE_BEARERS = 8


def find_events(conn: Connection, stream: Stream, window: int, detector: Detector) -> list[Event]:
    if (found := read_window(conn, stream, window)) is None:
        return []
    corpus, stored = found
    return detect(corpus, meanings_of, StoredRoles(conn, stream, detector, stored).judge, detector)


def read_window(
    conn: Connection, stream: Stream, window: int
) -> tuple[Corpus, Mapping[tuple[str, str], Sequence[StoredMention]]] | None:
    key = stream.stream_id, window
    statistics = conn.execute("SELECT * FROM term_statistics(%s, %s)", key, binary=True).fetchall()
    bursty = [term for term, *_, bursts in statistics if bursts]
    query = "SELECT * FROM candidate_posts(%s, %s, %s, %s::real, %s::real)"
    rows = conn.execute(query, (*key, bursty, LEAST_REPORT, FITTED.least_incident), binary=True).fetchall()
    if not rows:
        return None
    [total] = records(conn, "SELECT * FROM window_voices(%s, %s)", *key)
    names, *counts, _ = zip(*statistics, strict=True)
    *_, speakers, retweets, p_report, p_incident = zip(*rows, strict=True)
    posts = [Report._make((*row[:5], None, row[5])) for row in rows]
    terms = Terms(names, *(np.array(column, float) for column in counts))
    usual_tags = tags.usual_tags(posts, terms, total["recent"] > 0)
    crowding = crowding_of(posts, terms, total["voices"])
    posts = [tags.own_terms(post, usual_tags) for post in posts]
    if not (worded := [index for index, post in enumerate(posts) if post.terms]):
        return None
    stored = stored_mentions(conn, stream, window, posts)

    finder = finder_for(conn, stream.preparation)
    mentions = [[_mention(finder, post, each) for each in stored.get(post[:2], ())] for post in posts]
    paths = (path for own in mentions for m in own for path in (m.path, *(path for path, _ in m.bearers)))
    query = "SELECT * FROM place_statistics(%s, %s, %s::integer[])"
    found = conn.execute(query, (*key, list({place for path in paths for place in path})), binary=True)
    known = {place_id: Place(*rest) for place_id, *rest in found.fetchall()}
    usual = tags.usual_places(known, total["voices"], total["recent"])
    corpus = Corpus(
        posts=posts,
        speakers=np.array([0 if speaker in (None, total["outlet"]) else speaker for speaker in speakers]),
        retweets=np.array(retweets),
        p_report=np.array(p_report, float),
        p_incident=np.array(p_incident, float),
        mentions=[
            tags.own_mentions(post.text, own, usual) for post, own in zip(posts, mentions, strict=True)
        ],
        terms=terms,
        places=known,
        voices=total["voices"],
        recent_voices=total["recent"],
        crowding=crowding,
        usual_tags=usual_tags,
        close_reading=needs_close_reading(crowding, usual_tags, np.array(p_incident)),
    )
    return corpus.only(np.array(worded)), stored


def _mention(finder: Finder, post: Report, stored: StoredMention) -> Mention:
    doubtful = stored.name and stored.prior < 1 and not stored.backed
    bearers = _bearers(finder, stored.name, post.language, stored.path[-1]) if doubtful else ()
    return Mention(stored.start, stored.path, stored.demonym, bearers, stored.name, stored.backed)


@lru_cache(maxsize=50_000)
def _bearers(
    finder: Finder, name: str, language: str | None, chosen: int
) -> Sequence[tuple[Sequence[int], float]]:
    """If the window's vote has overruled the prior, that choice stands."""
    bearers = finder.bearers(name, language)[:CREDIBLE_BEARERS]
    return [(path, prior) for _, prior, path in bearers] if bearers and bearers[0][0] == chosen else ()
