"""The encoder's reading of posts, remembered, so that a filling window or a copy does not pay again."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from burstmap.detection.stories.parameters import MOST_READ
from burstmap.models.meaning import MAX_CHARACTERS, Meanings, Reader

REMEMBERED = 5 * MOST_READ

_known: OrderedDict[tuple[str, str | None, bool], tuple[Any, ...]] = OrderedDict()


@cache
def _reader() -> Reader:
    return Reader(threads=1)


def meanings_of(texts: Sequence[tuple[str, str | None]], skim: bool) -> Meanings:
    keys = [(text[:MAX_CHARACTERS], language, skim) for text, language in texts]
    if new := [key for key in dict.fromkeys(keys) if key not in _known]:
        read = _reader().read([key[0] for key in new], [key[1] for key in new], skim)
        for key, (vector, *rest) in zip(new, zip(*read, strict=True), strict=True):
            _known[key] = vector.copy(), *rest
    for key in keys:
        _known.move_to_end(key)
    meanings = Meanings(*map(np.array, zip(*map(_known.__getitem__, keys), strict=True)))
    while len(_known) > REMEMBERED:
        _known.popitem(last=False)
    return meanings
