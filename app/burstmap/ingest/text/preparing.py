"""All that is read off a post's text when it is loaded, but for its places."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from burstmap.database.streams import Preparation
from burstmap.ingest.post import Post
from burstmap.ingest.text.filters import exclusion
from burstmap.ingest.text.terms import Tokenizer


class Prepared(NamedTuple):
    language: str | None
    terms: str  # joined by spaces, repeats kept
    said_length: int  # of the start of `terms` that holds each term of the post's sentences once
    excluded: str | None
    p_report: float | None
    p_incident: float | None


class Preparer:
    def __init__(self, preparation: Preparation) -> None:
        self._tokenizer, self._filters = Tokenizer(preparation.stopwords), preparation.filters

    def prepare(self, posts: Sequence[Post]) -> list[Prepared]:
        terms = map(cache(self._tokenizer.terms), (post.text for post in posts))
        return [
            Prepared(post.language, own, len(own), exclusion(post, self._filters), None, None)
            for post, own in zip(posts, terms, strict=True)
        ]
