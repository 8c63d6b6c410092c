"""The stories method for one window, from its posts and statistics to its ranked events."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from burstmap.detection.event import Event
from burstmap.detection.stories import describing, placing, ranking
from burstmap.detection.stories.candidates import Candidate, candidate, qualifies
from burstmap.detection.stories.communities import communities
from burstmap.detection.stories.corpus import Corpus
from burstmap.detection.stories.placing import Judgements, Placement
from burstmap.detection.stories.style import opening

Judge = Callable[[Sequence[int]], Judgements]
Embed = Callable[[Sequence[str]], NDArray[np.float32]]

SAME_MEANING = 0.7


@dataclass(frozen=True)
class Draft:
    candidate: Candidate
    placement: Placement
    synopsis: int
    features: dict[str, float]


def detect(corpus: Corpus, judge: Judge, embed: Embed, k: int, deepest: str) -> list[Event]:
    """`judge` gives the roles of some posts' mentions, and `embed` a unit vector for each text."""
    found = [candidate(corpus, posts) for posts in communities(corpus)]
    ranked = drafts(corpus, [one for one in found if qualifies(corpus, one)], judge, deepest)
    vectors = embed([_gist(corpus, draft) for draft in ranked])
    groups = _same_happenings(corpus, ranked, vectors)
    joined = [
        sorted(post for draft in group for post in draft.candidate.posts) for group in groups if group[1:]
    ]
    if joined:
        redrafted = drafts(corpus, [candidate(corpus, posts) for posts in joined], judge, deepest)
        ranked = _ranked(redrafted + [group[0] for group in groups if not group[1:]])
        vectors = embed([_gist(corpus, draft) for draft in ranked])
    return [_event(corpus, draft, vector, k) for draft, vector in zip(ranked, vectors, strict=True)]


def drafts(corpus: Corpus, found: Sequence[Candidate], judge: Judge, deepest: str) -> list[Draft]:
    """The candidates that have a place, the best first."""
    judged = judge([post for one in found for post in placing.posts_to_judge(corpus, one.voices.posts)])
    placed = []
    for one in found:
        if placement := placing.place(corpus, one.voices.posts, judged, deepest):
            reports = describing.synopsis_features(corpus, one, corpus.places[placement.place_id].path[0])
            best = describing.best(reports)
            features = ranking.event_features(corpus, one, placement, reports, best)
            placed.append(Draft(one, placement, one.voices.posts[best], features))
    return _ranked(placed)


def _ranked(unranked: Sequence[Draft]) -> list[Draft]:
    return sorted(unranked, key=lambda draft: (-ranking.logit(draft.features), draft.synopsis))


def _gist(corpus: Corpus, draft: Draft) -> str:
    return opening(corpus.posts[draft.synopsis].text)


def _same_happenings(
    corpus: Corpus, ranked: Sequence[Draft], vectors: NDArray[np.float32]
) -> list[list[Draft]]:
    """Shared words made the communities. Meaning finds those that tell one happening in other words."""
    likeness = np.einsum("ai,bi->ab", vectors, vectors)
    countries = [
        {corpus.places[role.place_id].path[0] for role in draft.placement.places} for draft in ranked
    ]
    groups: dict[int, list[Draft]] = {}
    for index, draft in enumerate(ranked):
        same = (
            lead
            for lead in groups
            if likeness[index, lead] >= SAME_MEANING and countries[index] & countries[lead]
        )
        groups.setdefault(next(same, index), []).append(draft)
    return list(groups.values())


def _event(corpus: Corpus, draft: Draft, vector: NDArray[np.float32], k: int) -> Event:
    keywords = describing.keywords(corpus, draft.candidate, k)
    return Event(
        score=round(math.log1p(math.exp(ranking.logit(draft.features))), 4),
        place_id=draft.placement.place_id,
        places=[role._replace(support=round(role.support, 3)) for role in draft.placement.places],
        terms=list(keywords),
        keywords=list(keywords.values()),
        synopsis=corpus.posts[draft.synopsis],
        posts=[corpus.posts[post] for post in draft.candidate.posts],
        place_confidence=round(draft.placement.confidence, 3),
        voice_count=draft.candidate.voices.count,
        embedding=vector.astype(float).round(5).tolist(),
    )
