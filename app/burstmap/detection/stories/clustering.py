"""Groups posts by average linkage, which unlike chains of nearest neighbours grows no blobs."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array, diags_array
from scipy.spatial.distance import squareform

from burstmap.detection.stories.corpus import Corpus
from burstmap.detection.stories.parameters import BLOCK, Parameters
from burstmap.detection.stories.reading import Reading
from burstmap.detection.stories.tables import Floats, Integers, averaging, disagreement, renumbered, strongest

ROUNDS = 3
ONE_TERM = 0.2  # what a cosine counts for if it all comes from one term


def by_words(corpus: Corpus, fitted: Parameters) -> Integers:
    """A group for each post. Copies of a text are compared once, so that pasting gives no pull."""
    firsts, copies = np.unique(corpus.wordings, return_inverse=True)
    texts, countries = corpus.vectors[firsts], corpus.countries[firsts]
    groups = np.arange(len(firsts))
    for turn in range(ROUNDS):
        mean = averaging(groups)
        centres, named = mean @ texts, mean @ countries
        # Blocks keep time and memory linear. Groups that lead with the same term share one, and each round
        # favours commoner terms, to join what the last one's blocks cut apart.
        leading = strongest(csr_array(centres @ diags_array(corpus.terms.voices ** (turn / 2))), 1)[0]
        order = np.argsort(leading[:, 0], kind="stable")
        blocks = np.array_split(order, -(-len(order) // BLOCK))
        joined = np.empty(len(order), np.int64)
        for index, block in enumerate(blocks):
            alike = _likeness(centres[block])
            alike *= 1 - fitted.other_country * disagreement(named[block], named[block])
            joined[block] = index * BLOCK + _linked(alike, fitted.same_words)
        groups = renumbered(joined)[groups]
        if len(blocks) == 1:
            break
    return groups[copies]


def by_meaning(corpus: Corpus, reading: Reading, fitted: Parameters) -> Integers:
    """The texts that were read are grouped anew, and each other post follows its stand-in."""
    read = reading.posts
    terms, days = corpus.vectors[read], corpus.days[read].astype(np.float32)
    # Two languages share next to no term, so there the meaning speaks for the terms too.
    language = np.unique([corpus.posts[post].language or "" for post in read], return_inverse=True)[1]
    meaning = reading.own_meanings @ reading.own_meanings.T
    alike = (terms @ terms.T).toarray()
    np.maximum(alike, meaning / 2, out=alike, where=language[:, None] != language)
    alike += fitted.meaning_share * (meaning - alike)
    alike -= fitted.likeness_lost_in_a_day * np.sqrt(abs(days[:, None] - days)).clip(max=1)
    for named, loss in (corpus.countries, fitted.other_country), (corpus.regions, fitted.other_region):
        alike *= 1 - loss * disagreement(named[read], named[read])
    return _linked(alike, fitted.same_meaning)[reading.stand_ins]


def _likeness(centres: csr_array) -> Floats:
    """Mean cosines, which count in full only if they rest on several terms: any two posts may share one."""
    cosines, squares = (centres @ centres.T).toarray(), centres * centres
    from_one_term = (squares @ squares.T).toarray() / (cosines * cosines + np.float32(1e-12))
    return np.asarray(cosines * (ONE_TERM + 2 * (1 - from_one_term)).clip(ONE_TERM, 1))


def _linked(alike: Floats, least: float) -> Integers:
    if len(alike) == 1:
        return np.zeros(1, np.int64)
    distances = (1 - squareform(alike, checks=False)).clip(min=0)
    return np.asarray(fcluster(linkage(distances, "average"), 1 - least, "distance") - 1, np.int64)
