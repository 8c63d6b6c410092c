"""The vectors of texts that a user gives, such as a query or an example."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from burstmap.claims.bert.checkpoint import MINILM
from burstmap.claims.bert.encoder import Floats
from burstmap.claims.bert.runtime import base_tokenizer
from burstmap.claims.network import DIMENSIONS
from burstmap.claims.reader import Reader, Text
from burstmap.ingest.text.languages import language_of

_UNCLEAR = "xx"  # no language has this code, so the encoder for all languages reads it
FEW_WORDS = 5

_reader = cache(Reader)


def vectors_of_phrases(texts: Sequence[str]) -> Floats:
    claims = _reader().read([Text(text, _language(text)) for text in texts])
    return np.array([claim.vector for claim in claims], np.float32).reshape(-1, DIMENSIONS)


def _language(text: str) -> str | None:
    """A word or two may not show their language. Those that the English encoder cuts up are not English."""
    words = len(text.split())
    if words > FEW_WORDS:
        return language_of(text)  # as a post is read, whose links and tags are cut up in any language
    language = language_of(text, _UNCLEAR)
    pieces = len(base_tokenizer(MINILM).encode(text).ids) - 2
    return "en" if language == _UNCLEAR and pieces < 2 * words else language
