"""Independent support: an author counts once, and so does a text, however often it is pasted or filled in."""

import numpy as np

from burstmap.detection.stories.corpus import Corpus, Integers

PASSAGE = 5  # terms in a row. Two posts that share so many are a copy, a quotation or one template
_MIX = 0x2545F4914F6CDD1D


def marks(corpus: Corpus) -> tuple[Integers, Integers]:
    """Pairs of a post and a hash of what could give it away as no voice of its own."""
    usage = corpus.usage
    lengths, terms = np.diff(usage.indptr), (usage.indices.astype(np.int64) + 1) * _MIX
    terms ^= terms >> 29
    owners = np.repeat(np.arange(len(lengths)), lengths)
    starts = np.flatnonzero(np.arange(len(terms)) + PASSAGE <= usage.indptr[owners + 1])
    passages = np.zeros(len(starts), np.int64)
    for step in range(PASSAGE):
        passages = passages * _MIX + terms[starts + step]
    wholes = np.add.reduceat(terms, usage.indptr[:-1])  # the same terms in any order
    signed = np.flatnonzero(corpus.speakers)
    posts = np.concatenate([owners[starts], np.arange(len(lengths)), signed])
    return posts, np.concatenate([passages, wholes, corpus.speakers[signed]])


def first_of_voice(marked: tuple[Integers, Integers], groups: Integers) -> Integers:
    """For each post, the first post of its voice in its group."""
    posts, hashes = marked
    kinds = np.unique(hashes * _MIX + groups[posts], return_inverse=True)[1]
    earliest, leader = np.full(len(posts), len(groups)), np.arange(len(groups))
    np.minimum.at(earliest, kinds, posts)
    np.minimum.at(leader, posts, earliest[kinds])
    while (leader != leader[leader]).any():
        leader = leader[leader]
    return leader
