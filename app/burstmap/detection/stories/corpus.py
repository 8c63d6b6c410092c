"""One window's posts and statistics, as plain values. Posts and terms are known by their positions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from burstmap.detection.event import Report

Floats = NDArray[np.float64]

GEOTAG = -1  # the offset of the mention that a geotag stands in as


class Mention(NamedTuple):
    start: int
    end: int
    place_id: int
    demonym: bool


class Place(NamedTuple):
    path: Sequence[int]  # from its country down to itself
    level: str
    posts: int
    expected: float


class Terms(NamedTuple):
    """The columns of `term_statistics` in db/41_surprise.sql."""

    names: Sequence[str]
    expected: Floats
    weight: Floats
    routine: Floats
    surprise: Floats
    bursty: NDArray[np.bool_]


@dataclass(frozen=True)
class Corpus:
    posts: Sequence[Report]  # by time, then id
    mentions: Mapping[int, Sequence[Mention]]
    terms: Terms
    places: Mapping[int, Place]
    volume: float  # the window's posts, candidates or not

    @cached_property
    def term_ids(self) -> list[list[int]]:
        """Each post's terms in order."""
        position = {name: index for index, name in enumerate(self.terms.names)}.__getitem__
        return [list(map(position, post.terms.split())) for post in self.posts]

    @cached_property
    def countries(self) -> list[frozenset[int]]:
        """The countries that each post mentions, or the seas and continents."""
        countries = [frozenset[int]()] * len(self.posts)
        for post, mentions in self.mentions.items():
            countries[post] = frozenset(self.places[mention.place_id].path[0] for mention in mentions)
        return countries


def spread(items: Sequence[int], most: int) -> list[int]:
    """A repeatable sample: up to `most` items at even steps."""
    if len(items) <= most:
        return list(items)
    return [items[(2 * step + 1) * len(items) // (2 * most)] for step in range(most)]
