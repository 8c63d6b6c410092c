"""What is known of each group of posts. A voice counts once in every mean."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array
from scipy.special import logit

from burstmap.detection.stories.corpus import Corpus
from burstmap.detection.stories.tables import Floats, Integers, averaging, renumbered, strongest
from burstmap.detection.stories.voices import first_of_voice

LEADING_TERMS = 5


def log_odds(probabilities: Floats) -> Floats:
    return np.asarray(logit(probabilities.clip(0.01, 0.99)))


@dataclass(frozen=True)
class Groups:
    corpus: Corpus
    of_post: Integers

    @cached_property
    def first_of_voice(self) -> Integers:
        return first_of_voice(self.corpus, self.of_post)

    @cached_property
    def share_of_voice(self) -> Floats:
        return 1 / np.bincount(self.first_of_voice)[self.first_of_voice]

    @cached_property
    def voices(self) -> Floats:
        return np.asarray(np.bincount(self.of_post, self.share_of_voice), float).round()

    @cached_property
    def mean(self) -> csr_array:
        return averaging(self.of_post, self.share_of_voice)

    @cached_property
    def centres(self) -> csr_array:
        return csr_array(self.mean @ self.corpus.vectors)

    @cached_property
    def shares(self) -> csr_array:
        """The share of each group's voices that use each term."""
        return csr_array(self.mean @ self.corpus.usage)

    @cached_property
    def centrality(self) -> Floats:
        """Each post's mean cosine with the voices of its group, its own included."""
        return self.at_own_terms(self.centres, self.corpus.vectors)

    def at_own_terms(self, table: csr_array, posts: csr_array) -> Floats:
        """The product of each post's row with its group's, without a copy of the group's for each post."""
        table.sort_indices()
        rows = np.repeat(self.of_post, np.diff(posts.indptr))
        return np.add.reduceat(table[rows, posts.indices.astype(np.int64)] * posts.data, posts.indptr[:-1])

    @cached_property
    def share_their_words(self) -> NDArray[np.bool_]:
        """Posts of one language that share just one term, such as a town, tell different things."""
        second = strongest(csr_array(self.shares, copy=True), 2)[1][:, 1] * self.voices
        languages = self.mean @ self.corpus.languages
        return np.asarray(
            (second >= np.maximum(1.5, np.sqrt(self.voices) / 2)) | (np.diff(languages.indptr) > 1)
        )

    def leading_terms(self, k: int) -> tuple[Integers, Floats]:
        """The terms that many of a group's voices share and that weigh much, and how telling each is."""
        return strongest(csr_array(self.shares * self.shares @ diags_array(self.corpus.weights)), k)

    @cached_property
    def features(self) -> dict[str, Floats]:
        corpus, mean, voices = self.corpus, self.mean, self.voices
        leading, telling = self.leading_terms(LEADING_TERMS)
        shares = self.shares[np.arange(len(voices))[:, None], leading].toarray() * (telling > 0)
        telling /= telling.sum(axis=1, keepdims=True)
        used, overall = (shares * voices[:, None]).clip(min=1e-9), corpus.terms.voices[leading]
        # Poisson's log likelihood ratio. A term never seen is expected less, the more history there is.
        unseen = 0.5 * corpus.voices / (3 * corpus.voices + corpus.recent_voices)
        expected = np.minimum(corpus.terms.expected[leading] + unseen, used)
        surprise = used * np.log(used / expected) - used + expected
        retweets = np.bincount(self.of_post, corpus.retweets)
        return {
            "voices": np.log(voices + np.log1p(retweets)),  # a retweet is support, though no voice
            "few": 1 / voices,
            # The more voices a window has, the larger the groups that chance alone brings together.
            "chance": np.log1p(corpus.voices / 100) / np.sqrt(voices),
            "copies": np.log(((np.bincount(self.of_post) - retweets) / voices).clip(1, 2)),
            "report": mean @ log_odds(corpus.p_report),
            "incident": mean @ corpus.p_incident,
            "cohesion": np.log(self._cohesion().clip(min=0) + 0.05),
            "third_term": np.sort(shares, axis=1)[:, -3],
            "surprise": np.log1p(surprise.sum(axis=1)),
            "exclusive": (telling * np.minimum(used / overall, 1)).sum(axis=1),
            # How far its terms exceed their history. Without one, nothing is known to be more than usual.
            "excess": (telling * (1 - expected / used)).sum(axis=1) * (corpus.recent_voices > 0),
            "unseen": (telling * (corpus.terms.recent[leading] == 0)).sum(axis=1)
            * (corpus.recent_voices > 0),
            "placed": mean @ corpus.countries.sum(axis=1).clip(max=1),
            "local": mean @ corpus.regions.sum(axis=1).clip(max=1),
            "replies": mean @ corpus.replies,
            "counting": mean @ corpus.counting,
        }

    def _cohesion(self) -> Floats:
        """The mean cosine between different voices."""
        voice = renumbered(self.first_of_voice)
        own = averaging(voice) @ self.corpus.vectors
        with_itself = self.mean @ (own * own).sum(axis=1)[voice]
        together = (self.centres * self.centres).sum(axis=1) * self.voices
        return np.asarray((together - with_itself) / np.maximum(self.voices - 1, 1))
