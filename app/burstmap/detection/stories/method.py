"""The stories method for one window, from its posts and statistics to its ranked events."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from burstmap.detection.event import Event
from burstmap.detection.stories import describing, placing, ranking
from burstmap.detection.stories.candidates import Candidate
from burstmap.detection.stories.communities import communities
from burstmap.detection.stories.corpus import Corpus
from burstmap.detection.stories.placing import Judgements, Placement
from burstmap.detection.stories.reading import read
from burstmap.detection.stories.style import opening

Judge = Callable[[Sequence[int]], Judgements]
Embed = Callable[[Sequence[str]], NDArray[np.float32]]

SAME_HAPPENING = 0.68  # the likeness at which two events in one place are one
SAME_ELSEWHERE = 0.75  # and the cosine, if their places differ
LEAST_LOGIT = -2.5  # under this, a community is chatter
GIST_WORDS = 6


@dataclass(frozen=True)
class Draft:
    candidate: Candidate
    placement: Placement
    synopsis: int
    features: dict[str, float]
    keywords: dict[str, str]


def detect(corpus: Corpus, judge: Judge, embed: Embed, k: int, deepest: str) -> list[Event]:
    """`judge` gives the roles of some posts' mentions, and `embed` a unit vector for each text."""
    ranked = _ranked(drafts(corpus, communities(corpus), judge, k, deepest, LEAST_LOGIT))
    groups = _same_happenings(corpus, ranked, embed([_gist(corpus, draft) for draft in ranked]))
    for group in groups:
        if len(group) > 1:
            joined = sorted(post for draft in group for post in draft.candidate.posts)
            group[:0] = _ranked(drafts(corpus, [joined], judge, k, deepest))
    ranked = _ranked([group[0] for group in groups])
    vectors = embed([_gist(corpus, draft) for draft in ranked])
    return [_event(corpus, draft, vector, k) for draft, vector in zip(ranked, vectors, strict=True)]


def drafts(
    corpus: Corpus, groups: Sequence[list[int]], judge: Judge, k: int, deepest: str, least: float = -math.inf
) -> list[Draft]:
    """The groups of posts that qualify and have a place, but for those that no place would lift to `least`.

    The model takes most of the method's time. It reads the posts of all the others in one go.
    """
    hopeful = [
        reading
        for posts in groups
        if (reading := read(corpus, posts))
        and any(
            ranking.logit(ranking.features(corpus, reading, at_best)) >= least
            for at_best in placing.best_cases(corpus, reading.votes)
        )
    ]
    judged = judge([post for reading in hopeful for post in placing.posts_to_judge(corpus, reading.votes)])
    placed = []
    for reading in hopeful:
        if placement := placing.place(corpus, reading.votes, judged, deepest):
            features = ranking.features(corpus, reading, placement)
            keywords = describing.keywords(corpus, reading.candidate, max(k, GIST_WORDS))
            placed.append(Draft(reading.candidate, placement, reading.synopsis, features, keywords))
    return placed


def _ranked(unranked: Sequence[Draft]) -> list[Draft]:
    worthy = [draft for draft in unranked if ranking.logit(draft.features) >= LEAST_LOGIT]
    return sorted(worthy, key=lambda draft: (-ranking.logit(draft.features), draft.synopsis))


def _gist(corpus: Corpus, draft: Draft) -> str:
    """What is embedded. The keywords keep it on the subject when the synopsis is about a detail."""
    keywords = list(draft.keywords.values())[:GIST_WORDS]
    return f"{', '.join(keywords)}. {opening(corpus.posts[draft.synopsis].text)}"


def _same_happenings(
    corpus: Corpus, ranked: Sequence[Draft], vectors: NDArray[np.float32]
) -> list[list[Draft]]:
    """Shared words made the communities. Meaning finds those that tell one happening in other words."""
    cosines = np.einsum("ai,bi->ab", vectors, vectors)
    groups: dict[int, list[Draft]] = {}
    for index, draft in enumerate(ranked):
        close = (lead for lead in np.flatnonzero(cosines[index, :index] > 0.35).tolist() if lead in groups)
        same = (lead for lead in close if _alike(corpus, draft, ranked[lead], cosines[index, lead]))
        groups.setdefault(next(same, index), []).append(draft)
    return list(groups.values())


def _alike(corpus: Corpus, draft: Draft, lead: Draft, cosine: float) -> bool:
    """Two like happenings in two places stay apart, unless one's posts name the other's place too."""
    here, there = (corpus.places[each.placement.place_id].path for each in (draft, lead))
    shared = len(set(list(draft.keywords)[:GIST_WORDS]).intersection(list(lead.keywords)[:GIST_WORDS]))
    # A few posts in the words of a far larger event are more likely a side of it than news of their own.
    cosine += (
        0.03 * min(shared, 2) * max(math.log(lead.candidate.voices.count / draft.candidate.voices.count), 0)
    )
    depth = min(len(here), len(there))
    if here[:depth] == there[:depth]:
        return cosine + 0.08 * min(shared, 3) + 0.1 * (depth > 1) >= SAME_HAPPENING
    named = [{role.place_id for role in each.placement.places} for each in (draft, lead)]
    return cosine >= SAME_ELSEWHERE and not named[0].isdisjoint(named[1])


def _event(corpus: Corpus, draft: Draft, vector: NDArray[np.float32], k: int) -> Event:
    return Event(
        score=round(math.log1p(math.exp(ranking.logit(draft.features))), 4),
        place_id=draft.placement.place_id,
        places=[role._replace(support=round(role.support, 3)) for role in draft.placement.places],
        terms=list(draft.keywords)[:k],
        keywords=list(draft.keywords.values())[:k],
        synopsis=corpus.posts[draft.synopsis],
        posts=[corpus.posts[post] for post in draft.candidate.posts],
        place_confidence=round(draft.placement.confidence, 3),
        voice_count=draft.candidate.voices.count,
        embedding=vector.astype(float).round(5).tolist(),
    )
