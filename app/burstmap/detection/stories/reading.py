"""Which texts the encoder reads, and what it makes of them. A post that is not read has a stand-in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from burstmap.detection.stories.corpus import Corpus
from burstmap.detection.stories.groups import Groups, log_odds
from burstmap.detection.stories.parameters import FEWEST_READ, MOST_READ, Parameters, weigh
from burstmap.detection.stories.tables import Floats, Integers, standings, strongest, units
from burstmap.detection.stories.tags import own_words
from burstmap.models.meaning import Meanings

# Of texts, each with its language, and whether they may be skimmed.
Read = Callable[[Sequence[tuple[str, str | None]], bool], Meanings]

STAND_INS = 60  # of a group, among which an unread post finds the one most like it
SUBJECTS = 50  # groups. With this many, half of their mean is taken to be the stream's own subject


@dataclass(frozen=True)
class Reading:
    posts: Integers  # those that were read
    stand_ins: Integers  # for each post, a position in `posts`
    likeness: Floats  # for each post, the cosine of its terms with its stand-in's
    meanings: Meanings
    own_meanings: Floats  # unit vectors, less what all the window's groups have in common

    def only(self, kept: Integers) -> Self:
        """For a corpus of the kept posts, which include all that were read."""
        return replace(
            self,
            posts=np.searchsorted(kept, self.posts),
            stand_ins=self.stand_ins[kept],
            likeness=self.likeness[kept],
        )

    @cached_property
    def spread(self) -> csr_array:
        """Its product with a row for each text that was read is a row for each post."""
        posts = np.arange(len(self.stand_ins))
        shape = len(posts), len(self.posts)
        return csr_array((np.ones(len(posts), np.float32), (posts, self.stand_ins)), shape)

    def report_odds(self, corpus: Corpus) -> Floats:
        """For each post. A stand-in was chosen for looking like a report, so it can only lower the odds."""
        odds = log_odds(self.meanings.p_report)[self.stand_ins]
        return np.where(self.likeness == 1, odds, np.minimum(odds, log_odds(corpus.p_report)))

    def features(self, groups: Groups) -> dict[str, Floats]:
        mean = groups.mean @ self.spread
        centres, repeated = mean @ self.own_meanings, (mean * mean).sum(axis=1)
        types = mean @ self.meanings.types
        odds = self.report_odds(groups.corpus)
        reports = odds + log_odds(groups.corpus.p_report) > 0  # by the two models together
        return {
            "read_report": groups.mean @ odds,
            "reporting": np.bincount(
                groups.of_post[np.unique(groups.first_of_voice[reports])], minlength=len(types)
            ),
            "read_incident": mean @ self.meanings.p_incident,
            # The mean cosine between different texts, drawn to a usual value where few were read.
            "agreement": ((centres**2).sum(axis=1) - repeated + 0.04) / (1.1 - repeated),
            "one_type": types.max(axis=1),
            "harm": types[:, :9].sum(axis=1),
            "politics": types[:, 10],
            "business": types[:, 11],
        }


def read_sample(
    groups: Groups, read: Read, fitted: Parameters, lone_reports: bool
) -> tuple[Integers, Reading]:
    """The posts of the groups that are worth reading, and a reading of those."""
    corpus = groups.corpus
    chosen, standing = _chosen(groups, fitted, lone_reports)
    texts = [(own_words(corpus.posts[at], corpus.usual_tags), corpus.posts[at].language) for at in chosen]
    meanings = read(texts, not corpus.close_reading)
    kept = np.flatnonzero(np.isin(groups.of_post, groups.of_post[chosen]))

    stand_ins = np.full(len(corpus.posts), -1)
    stand_ins[chosen] = np.arange(len(chosen))
    stand_ins, likeness = stand_ins[corpus.wordings], np.ones(len(corpus.posts))
    if len(unread := kept[stand_ins[kept] < 0]):
        offered = np.flatnonzero(standing[chosen] < STAND_INS)
        nearest, likeness[unread] = _nearest(groups, unread, chosen[offered])
        stand_ins[unread] = offered[nearest]

    subjects = meanings.vectors[standing[chosen] == 0]
    common = subjects.sum(axis=0) / (len(subjects) + SUBJECTS)
    return kept, Reading(chosen, stand_ins, likeness, meanings, units(meanings.vectors - common)).only(kept)


def _chosen(groups: Groups, fitted: Parameters, lone_reports: bool) -> tuple[Integers, Integers]:
    """Texts are shared out like seats in a parliament, by each group's promise.

    In general news a few texts tell what a group is about. Where all posts have one subject, words no
    longer tell happenings apart, and most texts are read.
    """
    corpus, group = groups.corpus, groups.of_post
    distinct = corpus.wordings == np.arange(len(group))
    standing = standings(
        group, np.where(distinct, corpus.p_report * groups.centrality * groups.share_of_voice**0.25, -1)
    )
    promise = weigh(fitted.promise, groups.features)[group] + np.log(corpus.p_report.clip(min=0.01))
    claim = promise / 2 - np.log1p(standing) * (1 - corpus.crowding / 2)
    seats = FEWEST_READ + int(corpus.crowding * distinct.sum())
    if lone_reports:
        incidents = distinct & (corpus.p_incident >= fitted.least_incident)
        claim[incidents] += 100
        seats += int(incidents.sum())
    texts = np.flatnonzero(distinct)
    chosen = np.sort(texts[np.argsort(-claim[texts], kind="stable")[: min(seats, MOST_READ)]])
    standing[chosen] = standings(group[chosen], claim[chosen])
    return chosen, standing


def _nearest(groups: Groups, posts: Integers, among: Integers) -> tuple[Integers, Floats]:
    """For each post, which of `among` in its own group has terms most like its own, and their cosine."""
    vectors = groups.corpus.vectors
    both = np.concatenate([posts, among])
    rows = vectors[both].tocoo()
    # Each group gets columns of its own, and one that all its posts share, so that no two groups meet.
    owners = np.concatenate([rows.row, np.arange(len(both))])
    terms = np.concatenate([rows.col + 1, np.zeros(len(both), np.int64)])
    columns = np.unique(groups.of_post[both][owners] * (vectors.shape[1] + 1) + terms, return_inverse=True)[1]
    apart = csr_array((np.concatenate([rows.data, np.ones(len(both), np.float32)]), (owners, columns)))
    nearest, products = strongest(csr_array(apart[: len(posts)] @ apart[len(posts) :].T), 1)
    return nearest[:, 0], products[:, 0] - 1
