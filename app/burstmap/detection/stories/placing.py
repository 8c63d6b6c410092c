"""An event's place: the deepest one at which its reports put the happening, or none."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from burstmap.database.vocabulary import Level
from burstmap.detection.event import PlaceRole
from burstmap.detection.stories.corpus import Corpus, Path
from burstmap.detection.stories.parameters import Parameters
from burstmap.detection.stories.resolving import Mentions

JUDGED_PLACES = 6
SECONDARY = 0.1  # what a mention is worth if it is surely not main: it decides only if no other does
MAJORITY = 0.6  # of the support that goes below a place, what one part must have to be the site
RIVAL = 1 / 3  # of the strongest's support, what another site must have
DECISIONS = {"politics", "business"}


class Judgement(NamedTuple):
    role: str
    p_main: float


Judgements = Mapping[int, Mapping[int, Judgement]]  # by post, and by the start of the mention


class Placement(NamedTuple):
    place_id: int | None = None
    confidence: float | None = None
    places: Sequence[PlaceRole] = ()


class Ballot:
    """The places that an event's posts name most. Each post has a vote, from 0 to 1."""

    def __init__(self, votes: Mapping[int, float], mentions: Mentions, minor: bool) -> None:
        self.votes, self.mentions, self._minor = votes, mentions, minor
        naming: dict[int, dict[int, None]] = defaultdict(dict)
        for post, own in mentions.items():
            for mention in own:
                naming[mention.path[-1]][post] = None
        most = sorted(naming, key=lambda place_id: (-self.total(naming[place_id]), place_id))
        self.naming = {place_id: list(naming[place_id]) for place_id in most[:JUDGED_PLACES]}

    def total(self, posts: Iterable[int]) -> float:
        return math.fsum(self.votes[post] for post in posts)

    def posts_to_judge(self) -> set[int]:
        """A few posts for each place, more for one that many name. The rest are taken to agree with them.

        In a minor event, one post does for each place.
        """
        chosen: set[int] = set()
        for naming in self.naming.values():
            wanted = 1 if self._minor else 1 + len(naming).bit_length() // 2
            wanted -= len(chosen.intersection(naming))
            others = sorted(
                (post for post in naming if post not in chosen), key=lambda post: -self.votes[post]
            )
            chosen.update(others[: max(wanted, 0)])
        return chosen

    def p_main(self, judged: Judgements) -> dict[int, float]:
        """For each place that the model does not take for an ordinary word or a person."""
        verdicts: dict[int, list[Judgement]] = defaultdict(list)
        for post in sorted(self.posts_to_judge()):
            for mention in self.mentions[post]:
                verdicts[mention.path[-1]].append(judged[post][mention.start])
        return {
            place_id: fmean(verdict.p_main for verdict in verdicts[place_id])
            for place_id in self.naming
            if fmean(verdict.role == "none" for verdict in verdicts[place_id]) < 0.5
        }


def place(
    corpus: Corpus, ballot: Ballot, judged: Judgements, kind: str, deepest: str, fitted: Parameters
) -> Placement:
    p_main = ballot.p_main(judged)
    # A post supports each place that holds one of its mentions, as far as that mention is main.
    backing: dict[int, dict[int, float]] = defaultdict(dict)
    for place_id in sorted(p_main, key=p_main.__getitem__):
        for holder in _capped(corpus, corpus.places[place_id].path, deepest):
            backing[holder].update(dict.fromkeys(ballot.naming[place_id], p_main[place_id]))
    support = {
        holder: math.fsum(
            ballot.votes[post] * (SECONDARY + (1 - SECONDARY) * p) for post, p in backers.items()
        )
        for holder, backers in backing.items()
    }
    sites = _descend(corpus, support, fitted.least_seat if kind in DECISIONS else fitted.least_site)
    if not sites:
        return Placement()
    path = corpus.places[sites[0]].path
    # A decision lies at a country that made it or that it concerns, whatever the mention's role.
    named = ballot.total(backing[path[0]]) if kind in DECISIONS else support[path[0]]
    if named < fitted.least_named * math.sqrt(ballot.total(ballot.votes)):
        return Placement()

    placed = ballot.total({post for place_id in p_main for post in ballot.naming[place_id]})
    roles = [PlaceRole(site, "main", round(min(support[site] / placed, 1), 3)) for site in sites]
    for place_id in p_main:
        if place_id not in path and set(sites).isdisjoint(corpus.places[place_id].path):
            roles.append(
                PlaceRole(place_id, "secondary", round(ballot.total(ballot.naming[place_id]) / placed, 3))
            )
    confidence = fmean(backing[path[0]].values()) * _agreement(corpus, support, path)
    return Placement(sites[0], round(confidence, 3), roles)


def _capped(corpus: Corpus, path: Path, deepest: str) -> Path:
    if deepest == Level.CITY:
        # A landmark's town is the dot that an analyst expects.
        towns = [depth for depth, step in enumerate(path, 1) if corpus.places[step].level == Level.CITY]
        return path[: towns[0]] if towns else path
    return [step for step in path if step == path[0] or corpus.places[step].level == deepest]


def _children(corpus: Corpus, support: Mapping[int, float], parent: Path) -> list[int]:
    """The supported places directly below the end of this path, the strongest first."""
    children = [place_id for place_id in support if list(corpus.places[place_id].path[:-1]) == list(parent)]
    return sorted(children, key=lambda place_id: (-support[place_id], place_id))


def _descend(corpus: Corpus, support: Mapping[int, float], least: float) -> list[int]:
    """The event's place, then its other sites.

    A post that names only the country does not speak against a town, so a share of `least` is enough, as
    long as others do not name its rivals.
    """
    tops = _children(corpus, support, [])
    countries = [top for top in tops if corpus.places[top].level == Level.COUNTRY]
    if countries and support[countries[0]] >= RIVAL * support[tops[0]]:
        tops = countries  # a sea or a continent says less
    if not tops:
        return []
    here, abroad = tops[0], [top for top in tops[1:] if support[top] >= 2 * RIVAL * support[tops[0]]]
    while children := _children(corpus, support, corpus.places[here].path):
        best = support[children[0]]
        if best < least * support[here]:
            break
        if best < MAJORITY * sum(support[child] for child in children):
            return [here, *(child for child in children if support[child] >= RIVAL * best), *abroad]
        here = children[0]
    return [here, *abroad]


def _agreement(corpus: Corpus, support: Mapping[int, float], path: Path) -> float:
    """At each step down, the share of the support that went this way. Few voices leave room for doubt."""
    agreement = 1 - 0.2 / (1 + support[path[-1]])
    for depth, step in enumerate(path):
        agreement *= support[step] / sum(support[rival] for rival in _children(corpus, support, path[:depth]))
    return agreement
