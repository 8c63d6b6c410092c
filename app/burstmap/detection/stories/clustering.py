"""Groups posts by average linkage, which unlike chains of nearest neighbours grows no blobs."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array, diags_array
from scipy.spatial.distance import squareform

from burstmap.detection.stories.corpus import Corpus
from burstmap.detection.stories.parameters import BLOCK, Parameters
from burstmap.detection.stories.reading import Reading
from burstmap.detection.stories.tables import (
    Floats,
    Integers,
    averaging,
    disagreement,
    likeness,
    renumbered,
    strongest,
)

ROUNDS = 3
STRIP = 500  # rows of the table of meanings that are worked out at once, which bounds memory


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
            alike = _alike_in_words(centres[block], named[block], fitted)
            joined[block] = index * BLOCK + _linked(alike, fitted.same_words)
        groups = renumbered(joined)[groups]
        if len(blocks) == 1:
            break
    return groups[copies]


def _alike_in_words(centres: csr_array, named: csr_array, fitted: Parameters) -> Floats:
    """Most pairs share no term, so only the others are worked out."""
    alike = likeness(centres, centres).tocoo()
    placed = named.sum(axis=1).clip(max=1)
    apart = placed[alike.row] * placed[alike.col] - (named @ named.T).toarray()[alike.row, alike.col]
    alike.data *= 1 - fitted.other_country * apart.clip(min=0)
    return np.asarray(alike.toarray())


def by_meaning(corpus: Corpus, reading: Reading, fitted: Parameters) -> Integers:
    """The texts that were read are grouped anew, and each other post follows its stand-in."""
    texts = len(reading.posts)
    alike = np.empty((texts, texts), np.float32)
    for start in range(0, texts, STRIP):
        rows = slice(start, start + STRIP)
        alike[rows] = _alike(corpus, reading, rows, fitted)
    return _linked(alike, fitted.same_meaning)[reading.stand_ins]


def _alike(corpus: Corpus, reading: Reading, rows: slice, fitted: Parameters) -> Floats:
    """Some of the texts that were read, against all of them."""
    read, meanings = reading.posts, reading.meanings

    def products(table: csr_array) -> Floats:
        return np.asarray((table[read[rows]] @ table[read].T).toarray())

    def apart(named: csr_array) -> Floats:
        return disagreement(named[read[rows]], named[read])

    days = corpus.days[read].astype(np.float32)
    language = np.unique([corpus.posts[post].language or "" for post in read], return_inverse=True)[1]
    foreign = language[rows, None] != language
    words, meaning = products(corpus.vectors), reading.own_meanings[rows] @ reading.own_meanings.T
    # Two languages share next to no term, so there the meaning speaks for the terms too.
    np.maximum(words, meaning / 2, out=words, where=foreign)
    if corpus.crowding < 1:
        # In general news, a like meaning is often no more than a like kind of happening, or a like town.
        unproven = (products(corpus.usage) < 2) & ~foreign
        meaning *= 1 - np.float32(1 - corpus.crowding) / 2 * unproven
    meaning *= 1 - apart(corpus.tolls)
    alike = words + fitted.meaning_share * (meaning - words)
    alike -= fitted.likeness_lost_in_a_day * np.sqrt(abs(days[rows, None] - days)).clip(max=1)

    for named, loss in (corpus.countries, fitted.other_country), (corpus.regions, fitted.other_region):
        alike *= 1 - loss * apart(named)
    incident, harms = meanings.p_incident, meanings.types * meanings.p_incident[:, None]
    alike *= 1 - fitted.other_type * (np.outer(incident[rows], incident) - harms[rows] @ harms.T)
    return alike


def _linked(alike: Floats, least: float) -> Integers:
    if len(alike) == 1:
        return np.zeros(1, np.int64)
    distances = (1 - squareform(alike, checks=False)).clip(min=0)
    return np.asarray(fcluster(linkage(distances, "average"), 1 - least, "distance") - 1, np.int64)
