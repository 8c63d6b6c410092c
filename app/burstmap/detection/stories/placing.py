"""An event's place: the deepest one that its posts' main mentions support."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from burstmap.detection.event import PlaceRole
from burstmap.detection.stories.corpus import Corpus, spread
from burstmap.vocabulary import Level

JUDGED_PLACES = 6
LEAST_MAIN = 0.25  # under this, no mention is a site, and a missing dot is better than a wrong one


class Judgement(NamedTuple):
    role: str
    p_main: float


Judgements = Mapping[int, Sequence[Judgement]]  # for each judged post, one for each of its mentions


class Placement(NamedTuple):
    place_id: int
    confidence: float
    p_main: float
    places: list[PlaceRole]


def _posts_by_place(corpus: Corpus, posts: Sequence[int]) -> dict[int, list[int]]:
    """The places that are mentioned most, each with its posts."""
    naming: dict[int, list[int]] = defaultdict(list)
    for post in posts:
        for place_id in {mention.place_id for mention in corpus.mentions.get(post, ())}:
            naming[place_id].append(post)
    most = sorted(naming, key=lambda place_id: (-len(naming[place_id]), place_id))[:JUDGED_PLACES]
    return {place_id: naming[place_id] for place_id in most}


def posts_to_judge(corpus: Corpus, posts: Sequence[int]) -> list[int]:
    """A few posts for each place, more for one that many name. The rest are taken to agree with them."""
    chosen: set[int] = set()
    for naming in _posts_by_place(corpus, posts).values():
        wanted = 1 + len(naming).bit_length() // 2 - len(chosen.intersection(naming))
        chosen.update(spread([post for post in naming if post not in chosen], max(wanted, 0)))
    return sorted(chosen)


def place(corpus: Corpus, posts: Sequence[int], judged: Judgements, deepest: str) -> Placement | None:
    naming = _posts_by_place(corpus, posts)
    verdicts: dict[int, list[Judgement]] = defaultdict(list)
    for post in posts:
        for mention, verdict in zip(corpus.mentions.get(post, ()), judged.get(post, ()), strict=False):
            verdicts[mention.place_id].append(verdict)
    p_main = {place_id: fmean(verdict.p_main for verdict in verdicts[place_id]) for place_id in naming}

    # A post supports each place that holds one of its mentions, as far as that mention is main.
    backing: dict[int, dict[int, float]] = defaultdict(dict)
    for place_id in sorted(naming, key=p_main.__getitem__):
        for holder in _path(corpus, place_id, deepest):
            backing[holder].update(dict.fromkeys(naming[place_id], p_main[place_id]))
    support = {holder: sum(weights.values()) for holder, weights in backing.items()}
    sites = _descend(corpus, support)
    if not sites or max(backing[sites[0]].values()) < LEAST_MAIN:
        return None

    path = corpus.places[sites[0]].path
    placed = len({post for posts in naming.values() for post in posts})
    roles = [PlaceRole(site, "main", support[site] / placed) for site in sites]
    for place_id, mentioning in naming.items():
        related = place_id in path or not set(sites).isdisjoint(corpus.places[place_id].path)
        if not related and 2 * sum(verdict.role == "none" for verdict in verdicts[place_id]) < len(
            verdicts[place_id]
        ):
            roles.append(PlaceRole(place_id, "secondary", len(mentioning) / placed))
    sure = fmean(backing[path[0]].values())
    return Placement(sites[0], sure * _agreement(corpus, support, path), sure, roles)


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
    whole = support[here]
    while children := _children(corpus, support, corpus.places[here].path):
        enough = [child for child in children if support[child] >= max(min(1.0, whole / 4), whole / 20, 0.4)]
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
