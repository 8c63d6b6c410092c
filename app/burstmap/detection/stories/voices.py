"""Independent support: an author counts once, and so does a text, however often pasted or filled in."""

import numpy as np
from scipy.sparse import csr_array

from burstmap.detection.stories.corpus import Corpus
from burstmap.detection.stories.tables import Integers, renumbered

PASSAGE = 4  # terms in a row. Posts that share so many are compared
NEAR_COPY = 0.7  # the share of the shorter text's pairs of adjacent terms that the other has too
TEMPLATE, TEMPLATE_POSTS = 0.5, 15  # the same, for a passage that so many posts have
_MIX = 0x2545F4914F6CDD1D


def first_of_voice(corpus: Corpus, groups: Integers) -> Integers:
    """For each post, the first post of its voice in its group."""
    usage, posts = corpus.usage, np.arange(len(groups))
    terms = (usage.indices.astype(np.int64) + 1) * _MIX
    terms ^= terms >> 29
    signed = np.flatnonzero(corpus.speakers)

    leader = _earliest(posts, np.add.reduceat(terms, usage.indptr[:-1]), groups)[0]  # the same terms
    leader[signed] = np.minimum(leader[signed], _earliest(signed, corpus.speakers[signed], groups)[0])
    np.minimum.at(leader, *_near_copies(terms, usage.indptr, groups))
    while (leader != leader[leader]).any():
        leader = leader[leader]
    return leader


def _earliest(posts: Integers, hashes: Integers, groups: Integers) -> tuple[Integers, Integers]:
    """For each post's hash, the first post of its group that has it, and how many do. Posts are in order."""
    _, first, kinds, sizes = np.unique(
        hashes * _MIX + groups[posts], return_index=True, return_inverse=True, return_counts=True
    )
    return posts[first][kinds], sizes[kinds]


def _passages(terms: Integers, ends: Integers, length: int) -> tuple[Integers, Integers]:
    """Each run of so many terms, as its post and its hash."""
    owners = np.repeat(np.arange(len(ends) - 1), np.diff(ends))
    starts = np.flatnonzero(np.arange(len(terms)) + length <= ends[owners + 1])
    hashes = np.zeros(len(starts), np.int64)
    for step in range(length):
        hashes = hashes * _MIX + terms[starts + step]
    return owners[starts], hashes


def _near_copies(terms: Integers, ends: Integers, groups: Integers) -> tuple[Integers, Integers]:
    """Posts, and an earlier one that each all but repeats."""
    posts, passages = _passages(terms, ends, PASSAGE)
    earlier, sharing = _earliest(posts, passages, groups)
    # Each pair once, with its commonest passage.
    order = np.flatnonzero(earlier < posts)
    order = order[np.argsort(-sharing[order], kind="stable")]
    order = order[np.unique(posts[order] * len(groups) + earlier[order], return_index=True)[1]]
    posts, earlier, sharing = posts[order], earlier[order], sharing[order]

    owners, pairs = _passages(terms, ends, 2)
    held = csr_array(
        (np.ones(len(owners), np.float32), (owners, renumbered(pairs))), (len(groups), len(pairs) + 1)
    )
    shorter = np.minimum(np.diff(ends)[posts], np.diff(ends)[earlier]) - 1
    shared = held[posts].multiply(held[earlier]).sum(axis=1) / shorter
    copied = shared >= np.where(sharing >= TEMPLATE_POSTS, TEMPLATE, NEAR_COPY)
    return posts[copied], earlier[copied]
