"""An event's place: the deepest one that its posts' main mentions support."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from burstmap.database.vocabulary import Level
from burstmap.detection.event import PlaceRole
from burstmap.detection.stories.corpus import Corpus

JUDGED_PLACES = 6
SYNOPSIS_VOTE = 2.0
STRAY_VOTE = 0.1
LEAST_VOTES = 0.5  # a place with fewer is a stray post's
CLOSE = 0.25  # the cosine with the synopsis at which a post has a whole vote
SECOND_OPINION = 1.2  # more than any one post but the synopsis can give
SECONDARY = 0.1  # what a mention is worth if it is surely not main: it decides only if no other does


class Judgement(NamedTuple):
    role: str
    p_main: float


Judgements = Mapping[int, Sequence[Judgement]]  # for each judged post, one for each of its mentions
Votes = Mapping[int, float]  # for each voice's post


class Placement(NamedTuple):
    place_id: int
    confidence: float
    places: list[PlaceRole]


def votes_of(corpus: Corpus, posts: Sequence[int], synopsis: int) -> Votes:
    """A post counts as far as it tells what the synopsis does, so a stray one cannot move the dot."""
    weight = corpus.terms.weight
    own = {term: float(weight[term]) for term in corpus.term_ids[synopsis]}
    length = math.hypot(*own.values())
    votes = {}
    for post in posts:
        terms = sorted(set(corpus.term_ids[post]))
        cosine = sum(own.get(term, 0) ** 2 for term in terms) / length / math.hypot(*weight[terms].tolist())
        votes[post] = STRAY_VOTE + (1 - STRAY_VOTE) * min(cosine / CLOSE, 1) ** 2
    return votes | {synopsis: SYNOPSIS_VOTE}


def _total(votes: Votes, posts: Iterable[int]) -> float:
    return math.fsum(votes[post] for post in posts)


def _posts_by_place(corpus: Corpus, votes: Votes) -> dict[int, list[int]]:
    """The places that are mentioned most, each with its posts."""
    naming: dict[int, list[int]] = defaultdict(list)
    for post in votes:
        for place_id in {mention.place_id for mention in corpus.mentions.get(post, ())}:
            naming[place_id].append(post)
    most = sorted(naming, key=lambda place_id: (-_total(votes, naming[place_id]), place_id))
    return {key: naming[key] for key in most[:JUDGED_PLACES] if _total(votes, naming[key]) >= LEAST_VOTES}


def posts_to_judge(corpus: Corpus, votes: Votes) -> list[int]:
    """A few posts for each place, more for one that many name. The rest are taken to agree with them."""
    chosen: set[int] = set()
    for naming in _posts_by_place(corpus, votes).values():
        wanted = 1 + len(naming).bit_length() // 2 - len(chosen.intersection(naming))
        others = sorted((post for post in naming if post not in chosen), key=lambda post: -votes[post])
        chosen.update(others[: max(wanted, 0)])
    return sorted(chosen)


def best_cases(corpus: Corpus, votes: Votes) -> Iterator[Placement]:
    """What `place` could give at best, whatever the model says: each country, and a place in it."""
    naming = _posts_by_place(corpus, votes)
    paths = {place_id: corpus.places[place_id].path for place_id in naming}
    for country in {path[0] for path in paths.values()}:
        named = [place_id for place_id, path in paths.items() if path[0] == country]
        if _enough(votes, {post for place_id in named for post in naming[place_id]}):
            deepest = max(named, key=lambda place_id: len(paths[place_id]))
            yield from (Placement(place_id, 1.0, []) for place_id in {country, deepest})


def _enough(votes: Votes, posts: Iterable[int]) -> bool:
    return _total(votes, posts) >= max(SECOND_OPINION, math.sqrt(_total(votes, votes)) / 2)


def place(corpus: Corpus, votes: Votes, judged: Judgements, deepest: str) -> Placement | None:
    """None if too few posts name a place: a missing dot is better than a wrong one."""
    verdicts: dict[int, list[Judgement]] = defaultdict(list)
    for post in votes:
        for mention, verdict in zip(corpus.mentions.get(post, ()), judged.get(post, ()), strict=False):
            verdicts[mention.place_id].append(verdict)
    naming = {
        place_id: posts
        for place_id, posts in _posts_by_place(corpus, votes).items()
        if fmean(verdict.role == "none" for verdict in verdicts[place_id]) < 0.5
    }
    p_main = {place_id: fmean(verdict.p_main for verdict in verdicts[place_id]) for place_id in naming}

    # A post supports each place that holds one of its mentions, as far as that mention is main.
    backing: dict[int, dict[int, float]] = defaultdict(dict)
    for place_id in sorted(naming, key=p_main.__getitem__):
        for holder in _path(corpus, place_id, deepest):
            backing[holder].update(dict.fromkeys(naming[place_id], p_main[place_id]))
    support = {
        holder: math.fsum(votes[post] * (SECONDARY + (1 - SECONDARY) * p) for post, p in backers.items())
        for holder, backers in backing.items()
    }
    if not (sites := _descend(corpus, support)):
        return None
    path = corpus.places[sites[0]].path
    if not _enough(votes, backing[path[0]]):
        return None

    placed = _total(votes, {post for posts in naming.values() for post in posts})
    roles = [PlaceRole(site, "main", support[site] / placed) for site in sites]
    for place_id, posts in naming.items():
        related = place_id in path or not set(sites).isdisjoint(corpus.places[place_id].path)
        if not related:
            roles.append(PlaceRole(place_id, "secondary", _total(votes, posts) / placed))
    return Placement(sites[0], fmean(backing[path[0]].values()) * _agreement(corpus, support, path), roles)


def _path(corpus: Corpus, place_id: int, deepest: str) -> Sequence[int]:
    path = corpus.places[place_id].path
    if deepest == Level.CITY:
        # A landmark's town is the dot that an analyst expects.
        towns = [depth for depth, step in enumerate(path, 1) if corpus.places[step].level == Level.CITY]
        return path[: towns[0]] if towns else path
    return [step for step in path if step == path[0] or corpus.places[step].level == deepest]


def _children(corpus: Corpus, support: Mapping[int, float], parent: Sequence[int]) -> list[int]:
    """The supported places directly below the end of this path, the strongest first."""
    children = [place_id for place_id in support if list(corpus.places[place_id].path[:-1]) == list(parent)]
    return sorted(children, key=lambda place_id: (-support[place_id], place_id))


def _descend(corpus: Corpus, support: Mapping[int, float]) -> list[int]:
    """The event's place, then its other sites.

    A post that names only the country does not speak against a city, so a few that name one are enough,
    as long as others do not name its rivals.
    """
    tops = _children(corpus, support, [])
    countries = [top for top in tops if corpus.places[top].level == Level.COUNTRY]
    if countries and 3 * support[countries[0]] >= support[tops[0]]:
        tops = countries  # a sea or a continent says less
    if not tops:
        return []
    here, abroad = tops[0], [top for top in tops[1:] if support[top] >= max(0.7 * support[tops[0]], 0.5)]
    least = max(min(SECOND_OPINION, support[here] / 2.5), support[here] / 20, 0.4)
    while children := _children(corpus, support, corpus.places[here].path):
        enough = [child for child in children if support[child] >= least]
        if not enough:
            break
        if support[enough[0]] < 0.6 * sum(support[child] for child in children):
            return [here, *(child for child in enough if 3 * support[child] >= support[enough[0]]), *abroad]
        here = enough[0]
    return [here, *abroad]


def _agreement(corpus: Corpus, support: Mapping[int, float], path: Sequence[int]) -> float:
    """At each step down, the share of the support that went this way. Few voices leave room for doubt."""
    agreement = 1 - 0.2 / (1 + support[path[-1]])
    for depth, step in enumerate(path):
        agreement *= support[step] / sum(support[rival] for rival in _children(corpus, support, path[:depth]))
    return agreement
