"""Posts as weighted terms, by which the graphs compare them."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain, pairwise

import numpy as np
from scipy import sparse

from burstmap.detection.stories.corpus import Corpus
from burstmap.ingest.text.terms import Tokenizer

TELLING = 5  # the surprise at which one shared term is enough to join two posts
BURST_EMPHASIS = 0.7
SET_PHRASE = 0.7  # the share of a term's uses that are beside one other term
ROUTINE = 0.3  # the share of the history's windows in which a term is nothing new
LEAST_NEWS = 0.15

# Two reports that both count six, or both speak of Monday, have nothing in common for it.
_FILLERS = frozenset(
    Tokenizer()
    .terms(
        "one two three four five six seven eight nine ten first second third new say said day week month "
        "year monday tuesday wednesday thursday friday saturday sunday today yesterday tomorrow"
    )
    .split()
)


class Vectors:
    def __init__(self, corpus: Corpus) -> None:
        self.terms = _telling_terms(corpus)
        statistics = corpus.terms
        matrix = ones(self.terms, len(statistics.names))
        emphasis = 1 + BURST_EMPHASIS * np.minimum(statistics.surprise / (2 * TELLING), 1)
        matrix.data = (statistics.weight * emphasis)[matrix.indices]
        self.rows = unit(matrix)
        uses = np.bincount(np.fromiter(chain.from_iterable(corpus.term_ids), int), minlength=matrix.shape[1])
        self._news = np.maximum(1 - statistics.expected / np.maximum(uses, 1), LEAST_NEWS)

    def sums(self, groups: Sequence[Sequence[int]]) -> sparse.csr_array:
        """Each group as a whole. A term counts as far as it is news: any crowd has the everyday ones."""
        sums = ones(groups, len(self.terms)) @ self.rows
        sums.data *= self._news[sums.indices]
        return sums


def ones(rows: Sequence[Collection[int]], width: int) -> sparse.csr_array:
    offsets = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter(chain.from_iterable(rows), np.int32, offsets[-1])
    matrix = sparse.csr_array((np.ones(len(columns)), columns, offsets), shape=(len(rows), width))
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix


def unit(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
    return matrix


def _telling_terms(corpus: Corpus) -> list[set[int]]:
    """Each post's terms without fillers. A set phrase, such as "New York City", keeps only its rarest."""
    uses = Counter(chain.from_iterable(corpus.term_ids))
    routine, weight = (corpus.terms.routine >= ROUTINE).tolist(), corpus.terms.weight.tolist()
    spare = {
        (a, b): min(a, b, key=lambda term: (weight[term], term))
        for (a, b), count in Counter(chain.from_iterable(map(pairwise, corpus.term_ids))).items()
        if count > 1 and a != b and routine[a] and routine[b] and count >= SET_PHRASE * min(uses[a], uses[b])
    }
    fillers = {term for term, name in enumerate(corpus.terms.names) if name in _FILLERS}
    return [
        set(terms).difference(map(spare.get, pairwise(terms))) - fillers or set(terms)
        for terms in corpus.term_ids
    ]
