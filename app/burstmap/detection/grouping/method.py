"""The default method for a window: read its posts, grow a tree of them, cut it, and describe the events."""

import math
from collections.abc import Collection, Sequence
from functools import partial
from statistics import median_high

import numpy as np

from burstmap.database.connection import Connection
from burstmap.database.streams import Detector, Stream
from burstmap.detection.event import Detected, Event, Findings
from burstmap.detection.grouping import cutting, describing, placing, settings
from burstmap.detection.grouping.choosing import choose, touched
from burstmap.detection.grouping.cutting import Branch
from burstmap.detection.grouping.facts import Facts, facts_of
from burstmap.detection.grouping.likeness import Texts, likeness, texts_of
from burstmap.detection.grouping.tree import grow
from burstmap.detection.grouping.window import FRESH, ON_INCIDENTS, Window, kinds_of, window_of
from burstmap.detection.reading import read_claims, stored_claims

IMAGINED = ("past", "unreal")
LEAST_SCORE = 0.0001


def find_events(
    conn: Connection,
    stream: Stream,
    numbers: Sequence[int],
    detector: Detector,
    filling: Collection[int] = (),
) -> Findings:
    """The windows' posts are read together. If a large one is `filling`, only what is new in it is redone."""
    choices = {number: choose(conn, stream, number) for number in numbers}
    claims = stored_claims(conn, stream, numbers)
    unread = [each for choice in choices.values() for each in choice.posts if each.post[:2] not in claims]
    read, kinds, found = read_claims(conn, stream, detector, unread), kinds_of(conn), {}
    fresh = {post[:2]: claim for post, claim in read.claims}
    claims |= fresh
    for number, choice in choices.items():
        settled = None
        if number in filling and len(choice.posts) > settings.LARGE_WINDOW:
            rows = conn.execute(
                "SELECT * FROM window_evidence(%s, %s)", (stream.stream_id, number), binary=True
            )
            keys = [each.post[:2] for each in choice.posts]
            again, settled = touched(keys, claims, set(fresh), {row[:2]: row[2] for row in rows.fetchall()})
            choice = choice._replace(posts=[each for each in choice.posts if each.post[:2] in again])
        enough = len({each.voice for each in choice.posts}) >= (detector.voices or 2)
        own = detect(window_of(conn, stream, number, choice, claims, kinds), detector) if enough else []
        found[number] = Detected(own, choice.passed_over, settled)
    return Findings(found, read)


def detect(window: Window, detector: Detector) -> list[Event]:
    texts = texts_of(window)
    tree = grow(len(texts.first), partial(likeness, texts))
    return events(window, texts, cutting.cut(window, texts, tree, cutting.shipped()), detector)


def events(window: Window, texts: Texts, branches: Sequence[Branch], detector: Detector) -> list[Event]:
    """The branches that are events, the best first."""
    in_order = sorted(branches, key=lambda branch: branch.texts[0])
    found = filter(None, (_event(window, texts, branch, detector) for branch in in_order))
    return sorted(found, key=lambda event: -event.score)


def _event(window: Window, texts: Texts, branch: Branch, detector: Detector) -> Event | None:
    fewest = detector.voices or 2
    if len(branch.texts) == 1 and (fewest > 1 or texts.first[branch.texts[0]].stance not in ON_INCIDENTS):
        return None
    positions, rows = zip(
        *sorted((at, row) for row in branch.texts.tolist() for at in texts.posts[row]), strict=True
    )
    posts = [window.posts[at] for at in positions]
    told = facts_of(window, posts)
    if not _is_event(told, branch, fewest):
        return None

    reports = [posts[at] for at in told.reports]
    own = np.unique([rows[at] for at in told.reports])
    central = np.einsum("ij,j->i", texts.meanings[own], texts.meanings[branch.texts].mean(axis=0))
    figures = [post.claim.killed for post in reports if post.stance in FRESH and post.claim.killed]
    toll = median_high(figures[-settings.LATEST_FIGURES :]) if figures else None
    # A post at the fringe is no synopsis for being in the preferred language.
    fringe = settings.FRINGE * np.median(central)
    worth = {}
    for at in told.reports:
        centrality = central[own.searchsorted(rows[at])]
        language = detector.prefer_language if centrality >= fringe else None
        worth[at] = describing.worth_as_synopsis(posts[at], centrality, at / len(posts), toll, language)
    best = [posts[at] for at in sorted(range(len(posts)), key=lambda at: -worth.get(at, -np.inf))]
    terms = describing.telling_terms(window, texts, branch.texts)[: detector.terms]
    keywords = describing.keywords(terms, [post.report for post in best])
    placed = placing.votes_of(window, reports, told.weights, told.stance in ON_INCIDENTS, detector.level)
    vector = texts.vectors[own].mean(axis=0).astype(float)
    return Event(
        score=_score(told, branch, sum(post.retweet for post in posts)),
        place_id=None,
        places=placed.named,
        terms=list(keywords),
        keywords=list(keywords.values()),
        synopsis=best[0].report._replace(text=best[0].claim.lead or best[0].report.text),
        posts=[post.report for post in posts],
        said=told.said,
        stance=told.stance,
        type=told.kind.type,
        occurred_on=told.day,
        is_article=best[0].claim.lead is not None,
        votes=placed.votes,
        place_confidence=placed.confidence,
        embedding=(vector / np.linalg.norm(vector)).round(5).tolist(),
        words=describing.signature(window, texts, own),
    )


def _is_event(told: Facts, branch: Branch, fewest_voices: int) -> bool:
    # Prayers, memories and forecasts of harm tell no happening. A verdict, or an arrest for a threat, does.
    if told.kind.has_toll and (
        told.stance == "comment" or (told.stance in IMAGINED and told.kind.type != "crime")
    ):
        return False
    if fewest_voices == 1 and told.stance in ON_INCIDENTS:
        return True
    if told.stance == "comment" or told.reporting < 2:
        fewest_voices = max(fewest_voices, settings.COMMENTING)
    return told.voices >= fewest_voices and branch.quality >= settings.LEAST_QUALITY


def _score(told: Facts, branch: Branch, retweets: int) -> float:
    """Its voices count as far as they are expected to be on one happening, and retweets a little."""
    support = (told.voices + math.log10(1 + retweets)) * branch.precision
    return round(max(support * branch.quality * told.kind.prominence, LEAST_SCORE), 4)
