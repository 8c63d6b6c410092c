"""Names inside hashtags: #PrayForParis, #keralafloods, #newyork."""

import re
from dataclasses import replace
from functools import cache

from burstmap.gazetteer.index import Index, Name, shipped_lines, word_classes
from burstmap.gazetteer.spelling import fold

LONGEST_NAME = 24
SURE_ODDS = 1.5  # with no capital to show where a word starts, only a well-known name is believed
_TAG = re.compile(r"#([^#]+)")
_HUMPS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_SHORT_WORDS = frozenset(
    "a i 2 4 am an as at be by do go in is it me my no of on to up us we wx".split()  # noqa: SIM905
)

Found = tuple[int, int, Name]


def names_in_hashtag(word: str, index: Index) -> tuple[Found, ...]:
    """The names in a word's hashtags, with their offsets in the word."""
    found = []
    for tag in _TAG.finditer(word):
        letters = "".join(
            fold(c)[:1].upper()[:1] or "_" if c.isupper() else fold(c)[:1] or "_" for c in tag[1]
        )
        inside = _by_capitals(letters, index) or _by_words(letters.lower(), index)
        found += [(tag.start(1) + start, tag.start(1) + end, name) for start, end, name in inside]
    return tuple(found)


def _run_together(letters: str, index: Index) -> Name | None:
    spaced = shipped_lines("hashtags").fields(letters)
    return index.name(letters) or (index.name(spaced[1]) if spaced else None)


def _by_capitals(tag: str, index: Index) -> list[Found]:
    humps, found, first = list(_HUMPS.finditer(tag)), [], 0
    while first < len(humps):
        for last in reversed(range(first, min(first + 4, len(humps)))):
            parts = [hump[0] for hump in humps[first : last + 1]]
            name = index.name(" ".join(parts).lower()) or _run_together("".join(parts).lower(), index)
            if (
                name
                and name.use != "qualifier"
                and (name.use not in ("capitals", "initials") or "".join(parts).isupper())
            ):
                after_storm = first and word_classes().get(humps[first - 1][0].lower()) == "storm"
                if name.priors and name.odds > 0 and not after_storm:
                    found.append((humps[first].start(), humps[last].end(), name))
                first = last
                break
        first += 1
    return found


def _by_words(tag: str, index: Index) -> list[Found]:
    """The longest well-known name that leaves only whole words on both sides."""
    tag = tag.rstrip("0123456789")
    if tag in word_classes() or not tag.isascii():
        return []
    if len(tag) == 4 and tag.endswith("wx") and (state := index.name(tag[:2])):  # weather reports: #okwx
        return [(0, 2, replace(state, use="capitals", odds=SURE_ODDS))] if state.priors else []
    starts = sorted(_word_ends(tag, backwards=False))
    ends = _word_ends(tag, backwards=True)
    spans = [(start, end) for start in starts for end in ends if 2 <= end - start <= LONGEST_NAME]
    for start, end in sorted(spans, key=lambda span: (span[0] - span[1], span[0])):
        name = _run_together(tag[start:end], index)
        if name and name.priors and name.odds >= SURE_ODDS and name.use in ("name", "word", "capitals"):
            short = end - start < 4 and (
                name.use not in ("capitals", "initials") or start > 0 or len(tag) - end < 4
            )
            if not short and not tag[:start].endswith(_storms()):
                return [(start, end, name)]
    return []


def _word_ends(tag: str, backwards: bool) -> set[int]:
    """The offsets that can be reached from one end of the tag by whole words."""
    words, reached = word_classes(), {len(tag) if backwards else 0}
    for at in reversed(range(len(tag) + 1)) if backwards else range(len(tag)):
        if at in reached:
            for other in (
                range(max(at - 14, 0), at) if backwards else range(at + 1, min(at + 14, len(tag)) + 1)
            ):
                word = tag[other:at] if backwards else tag[at:other]
                if word in _SHORT_WORDS or (len(word) > 2 and words.get(word, "given") != "given"):
                    reached.add(other)
    return reached


@cache
def _storms() -> tuple[str, ...]:
    return tuple(word for word, word_class in word_classes().items() if word_class == "storm")
