"""Other wordings of the same posts, which no cache and no rule on near-copies can tell for the same.

A wording swaps each word for another that is about as frequent, and spells the rare ones anew, so the
vocabulary grows with the posts. Stop words and place names stay. So each wording has the bursts, the
mentions and the word frequencies of the original, and brings as much work.
"""

import random
import re
import sys
from collections import Counter
from itertools import chain

from burstmap.gazetteer.finder import Finder
from burstmap.ingest.text.terms import STOP_WORDS

BAND = 50  # words swap within a band of this many ranks
RARE = 3
_WORD = re.compile(r"([A-Za-z]{3,})")


class Wordings:
    def __init__(self, texts):
        self._pieces = [list(map(sys.intern, _WORD.split(text))) for text in texts]
        self._uses = Counter(map(str.lower, chain.from_iterable(pieces[1::2] for pieces in self._pieces)))
        finder = Finder()
        names = " ".join(text[found.start : found.end] for text in texts for found in finder.find(text))
        in_names = Counter(_WORD.findall(names.lower()))
        self._free = [
            word
            for word, uses in self._uses.most_common()
            if word not in STOP_WORDS and 20 * in_names[word] < uses
        ]

    def __getitem__(self, number):
        """All the texts, in order, in this wording."""
        chance, swaps = random.Random(number), {}
        for start in range(0, len(self._free), BAND):
            band = self._free[start : start + BAND]
            for word, other in zip(band, chance.sample(band, len(band)), strict=True):
                if self._uses[other] <= RARE:
                    other = chance.choice("bcdlmprst") + chance.choice("aeiou") + other
                swaps |= {word: other, word.title(): other.title(), word.upper(): other.upper()}
        return ["".join(map(swaps.get, pieces, pieces)) for pieces in self._pieces]
