"""The paper's four reasons to set a post aside."""

import re
from collections.abc import Collection

import pycld2

from burstmap.ingest.post import Post
from burstmap.ingest.text.terms import HANDLE, LINK

MOST_LINKS = 2
MOST_HANDLES = 2

# CLD2 refuses control characters and Unicode's noncharacters.
_UNPRINTABLE = re.compile(r"[^\w\s!-~]|[\x0b\x1c-\x1f\x85]")
_HASHTAG = re.compile(r"#\w+")
_LATIN = re.compile(r"[A-Za-zÀ-ɏ]")


def is_english(text: str) -> bool:
    """A text passes unless it is clearly in another language, since headlines often show too little."""
    if "/" in text or "@" in text or "#" in text:
        text = _HASHTAG.sub(" ", HANDLE.sub(" ", LINK.sub(" ", text)))
    if not text.isprintable():
        text = _UNPRINTABLE.sub(" ", text)
    reliable, _, languages = pycld2.detect(text, isPlainText=True)
    if reliable:
        return languages[0][1] in ("en", "un", "sco") or languages[1][1] == "en"
    return text.isascii() or 2 * len(_LATIN.findall(text)) >= sum(map(str.isalpha, text))


def exclusion(post: Post, filters: Collection[str]) -> str | None:
    """The first of `filters` that sets the post aside, if any does."""
    text = post.text
    if post.retweet and "retweets" in filters:
        return "retweets"
    if text.count(".") > MOST_LINKS and "links" in filters and len(LINK.findall(text)) > MOST_LINKS:
        return "links"
    if text.count("@") > MOST_HANDLES and "handles" in filters and len(HANDLE.findall(text)) > MOST_HANDLES:
        return "handles"
    if "language" in filters and not (post.language == "en" if post.language else is_english(text)):
        return "language"
    return None
