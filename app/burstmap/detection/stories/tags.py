"""The hashtags by which a stream was collected make no event and give no place. Nobody has to name them."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from burstmap.detection.event import Report
from burstmap.detection.stories.corpus import Mention, Place, Terms
from burstmap.ingest.text.sentences import loose_tags, said, tag_runs
from burstmap.ingest.text.terms import Tokenizers

USUAL_TAG = 0.1  # the share of a window's posts that bear it
USUAL_PLACE = 0.25  # the share of the voices that name it
FEWEST_FOR_USUAL = 20  # voices, of which a share means something
BURST = 3  # a hashtag with this many times its expected voices is a happening's, and not the stream's

_TAG = re.compile(r"#\w+")
tokenizers = Tokenizers()


def usual_tags(posts: Sequence[Report], terms: Terms, has_history: bool) -> frozenset[str]:
    borne = Counter(tag for post in posts if "#" in post.text for tag in set(_TAG.findall(post.text.lower())))
    common = [tag for tag, posts_with_it in borne.items() if posts_with_it >= max(USUAL_TAG * len(posts), 2)]
    if not (common and has_history):
        return frozenset(common)
    bursting = {
        terms.names[term] for term in (terms.voices > BURST * (terms.expected + 1)).nonzero()[0].tolist()
    }
    languages = {post.language for post in posts}
    return frozenset(
        tag
        for tag in common
        if bursting.isdisjoint(tokenizers[language].terms(tag) for language in languages)
    )


def _cut(text: str, usual: Collection[str]) -> list[re.Match[str]]:
    """The stream's own tags in a text, but for those that a sentence needs."""
    if not usual or "#" not in text:
        return []
    return [tag for span in loose_tags(text) for tag in _TAG.finditer(text, *span) if tag[0].lower() in usual]


def own_terms(post: Report, usual: Collection[str]) -> Report:
    if not (cut := _cut(post.text, usual)):
        return post
    tagged = tokenizers[post.language].terms(" ".join(tag[0] for tag in cut)).split()
    rest = _without(post.text, cut).lower()
    dropped = {term for term in tagged if term not in rest}
    return post._replace(terms=" ".join(term for term in post.terms.split() if term not in dropped))


def own_words(post: Report, usual: Collection[str]) -> str:
    own = said(post.text)
    return _without(own, _cut(own, usual)).strip()


def _without(text: str, cut: Sequence[re.Match[str]]) -> str:
    for tag in reversed(cut):
        text = text[: tag.start()] + text[tag.end() :]
    return text


def usual_places(known: Mapping[int, Place], voices: float, recent_voices: float) -> set[int]:
    """By the history, or without one by the window itself."""
    if recent_voices >= FEWEST_FOR_USUAL:
        return {place_id for place_id, place in known.items() if place.recent >= USUAL_PLACE * recent_voices}
    enough = max(USUAL_PLACE * voices, FEWEST_FOR_USUAL)
    return {place_id for place_id, place in known.items() if place.posts >= enough}


def own_mentions(text: str, mentions: list[Mention], usual: Collection[int]) -> list[Mention]:
    """A run of hashtags gives no place. Nor does the hashtag of a usual place, unless a sentence needs it."""
    if not mentions or "#" not in text:
        return mentions
    runs, loose = tag_runs(text), loose_tags(text)
    return [
        m
        for m in mentions
        if not any(start <= m.start < end for start, end in (loose if m.path[-1] in usual else runs))
    ]
