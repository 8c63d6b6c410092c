"""Independent support: an author counts once, and so does a text, however often it is pasted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from burstmap.detection.stories.corpus import Corpus, spread

NEAR_COPY = 0.7  # the share of the shorter text's pairs of adjacent terms that the other has too
COMPARED = 150


@dataclass(frozen=True)
class Voices:
    posts: list[int]  # one for each voice, or a sample of them
    count: int


def voices(corpus: Corpus, posts: Sequence[int]) -> Voices:
    distinct = _distinct(corpus, posts)
    sample = spread(distinct, COMPARED)
    originals: dict[int, set[tuple[int, int]]] = {}
    copied: Counter[int] = Counter()
    for post in sample:
        pairs = set(pairwise(corpus.term_ids[post]))
        for original, others in originals.items():
            if len(pairs & others) >= NEAR_COPY * max(min(len(pairs), len(others)), 2):
                copied[original] += 1
                break
        else:
            originals[post] = pairs
    # Good and Turing's estimate: a post outside the sample is new as often as one inside it had no copy.
    unseen = (len(distinct) - len(sample)) * (len(originals) - len(copied)) // len(sample)
    return Voices(list(originals), len(originals) + unseen)


def _distinct(corpus: Corpus, posts: Sequence[int]) -> list[int]:
    authors: set[tuple[str, str]] = set()
    wordings: set[frozenset[int]] = set()
    kept = []
    for index in posts:
        post, wording = corpus.posts[index], frozenset(corpus.term_ids[index])
        author = post.source, (post.author or "").lower()
        if wording not in wordings and author not in authors:
            kept.append(index)
            wordings.add(wording)
            if post.author:
                authors.add(author)
    return kept
