"""One window's candidate posts and statistics, as plain values. Posts and terms are known by position."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from burstmap.detection.event import Report
from burstmap.detection.stories.parameters import FEWEST_SKIMMED
from burstmap.detection.stories.tables import Floats, Integers, incidence
from burstmap.detection.tolls import read_toll

GEOTAG = -1  # the offset of the mention that a geotag stands in as
Path = Sequence[int]  # from a place's country down to itself


class Mention(NamedTuple):
    start: int
    path: Path
    demonym: bool = False
    # The other places of this name, with the priors of all. Empty if the post leaves no doubt.
    bearers: Sequence[tuple[Path, float]] = ()
    name: str | None = None
    backed: bool = True  # the post itself says which bearer it means


class Place(NamedTuple):
    level: str
    path: Path
    lon: float
    lat: float
    population: int
    posts: int  # that name it or a place in it, in this window
    recent: int  # and in the recent ones


class Terms(NamedTuple):
    """The columns of `term_statistics` in db/41_candidates.sql."""

    names: Sequence[str]
    voices: Floats
    recent: Floats
    expected: Floats


@dataclass(frozen=True)
class Corpus:
    posts: Sequence[Report]  # by time, then id. Their terms are those of their own sentences, once each
    speakers: Integers  # 0 where the author is unknown, or is the stream's outlet
    retweets: NDArray[np.bool_]
    p_report: Floats
    p_incident: Floats
    mentions: Sequence[Sequence[Mention]]
    terms: Terms
    places: Mapping[int, Place]
    voices: float  # of the whole window, candidates or not
    recent_voices: float
    crowding: float = 0.0  # see crowding_of
    usual_tags: frozenset[str] = frozenset()
    close_reading: bool = False  # see needs_close_reading

    def only(self, kept: Integers) -> Self:
        return replace(
            self,
            posts=[self.posts[post] for post in kept],
            mentions=[self.mentions[post] for post in kept],
            speakers=self.speakers[kept],
            retweets=self.retweets[kept],
            p_report=self.p_report[kept],
            p_incident=self.p_incident[kept],
        )

    @cached_property
    def usage(self) -> csr_array:
        """A row for each post, with a 1 for each of its terms, in their order."""
        position = {name: index for index, name in enumerate(self.terms.names)}
        said = [post.terms.split() for post in self.posts]
        ends = np.cumsum([0, *map(len, said)])
        columns = np.fromiter(map(position.__getitem__, chain.from_iterable(said)), np.int32, ends[-1])
        return csr_array((np.ones(len(columns), np.float32), columns, ends), (len(said), len(position)))

    @cached_property
    def weights(self) -> Floats:
        """Each term's rarity times its burst. The hashtags that collected a stream have neither."""
        terms = self.terms
        rarity = np.log((self.voices + self.recent_voices + 100) / (terms.voices + terms.recent + 1))
        # A pruned history can count a term more often than its voices, and `likeness` needs weights above 0.
        weights: Floats = rarity.clip(min=1e-5) * np.log1p(terms.voices / (terms.expected + 3))
        return weights

    @cached_property
    def vectors(self) -> csr_array:
        """A unit row of weighted terms for each post."""
        usage = self.usage
        values = self.weights[usage.indices]
        lengths = np.sqrt(np.add.reduceat(values**2, usage.indptr[:-1]))
        values /= np.repeat(lengths, np.diff(usage.indptr))
        return csr_array((values.astype(np.float32), usage.indices.copy(), usage.indptr), usage.shape)

    @cached_property
    def wordings(self) -> Integers:
        """For each post, the first post with the same terms."""
        firsts: dict[str, int] = {}
        return np.array([firsts.setdefault(post.terms, index) for index, post in enumerate(self.posts)])

    @cached_property
    def countries(self) -> csr_array:
        """A row for each post, with a 1 for each country that it names."""
        return incidence([{path[0] for path in own} for own in self._paths])

    @cached_property
    def regions(self) -> csr_array:
        return incidence([{path[1] for path in own if len(path) > 1} for own in self._paths])

    @cached_property
    def _paths(self) -> list[list[Path]]:
        """Each post's places. A bare name may also mean the place that another post spells out."""
        vouched = {m.name: m.path for own in self.mentions for m in own if m.backed}
        return [
            [m.path for m in own] + [vouched[m.name] for m in own if not m.backed and m.name in vouched]
            for own in self.mentions
        ]

    @cached_property
    def tolls(self) -> csr_array:
        """A row for each post, with a 1 for the number of dead that it gives."""
        killed = [
            read_toll(post.text, post.language).killed if likely else None
            for post, likely in zip(self.posts, self.p_incident > 0.5, strict=True)
        ]
        return incidence([[number] if number else [] for number in killed])

    @cached_property
    def languages(self) -> csr_array:
        return incidence([[post.language] for post in self.posts])

    @cached_property
    def replies(self) -> Floats:
        return np.array([post.text.startswith("@") for post in self.posts], float)

    @cached_property
    def counting(self) -> Floats:
        """1 for each post that has a small number."""
        small = np.array([len(name) < 4 and name.isdigit() for name in self.terms.names], float)
        return np.asarray(self.usage @ small).clip(max=1)

    @cached_property
    def days(self) -> Floats:
        """When each post was written, since the first."""
        seconds = [(post.created_at - self.posts[0].created_at).total_seconds() for post in self.posts]
        return np.asarray(np.array(seconds) / 86400)


def crowding_of(posts: Sequence[Report], terms: Terms, voices: float) -> float:
    """From 0 for general news, to 1 where a third of many voices and texts share one term."""
    commonest, texts = terms.names[int(terms.voices.argmax())], {post.terms for post in posts}
    having = sum(commonest in text.split() for text in texts)
    share = min(terms.voices.max() / (voices + 100), having / (len(texts) + 100))
    return float(np.clip(5 * share - 0.7, 0, 1))


def needs_close_reading(crowding: float, usual_tags: Collection[str], p_incident: Floats) -> bool:
    """Where all posts are on one hashtag or one crisis, a skimmer no longer tells their happenings apart.

    Where they are few, it saves too little.
    """
    one_subject = crowding >= 0.5 and (usual_tags or p_incident.mean() >= 0.1)
    return bool(one_subject) or len(p_incident) < FEWEST_SKIMMED
