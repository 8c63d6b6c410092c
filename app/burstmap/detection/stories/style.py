"""How a post is written, whatever its subject: as a report, or as a remark, a guess or a reaction."""

import re

from burstmap.ingest.text.terms import HANDLE, LINK

# Grammar, and the words with which anyone speaks or reacts. No word here belongs to a topic.
_WORDS = {
    "quoting": "say says said tell tells urge urges warn warns calls see sees seen expect expects "
    "condemn condemns vow vows welcomes praise praises hails",
    "guessing": "may might could would should must will if",
    "personal": "i im my me we our you your u please pls thank thanks hoping hopefully pray praying prayer "
    "prayers thoughts thinking god omg wow lol oh ugh rip sad awful crazy",
}
_QUOTING, _GUESSING, _PERSONAL = (frozenset(words.split()) for words in _WORDS.values())
_WORD = re.compile(r"(?:[A-Za-z]\.){2,}|[\w-]+")
_LABEL = re.compile(r"\w: ")
_COUNT = re.compile(
    r"(?<![\w$.#])(?:\d{1,3}(?:,\d{3})*|[Tt]wo|[Tt]hree|[Ff]our|[Ff]ive|[Ss]ix) "
    r"(?!percent|[mb]illion|minute|hour|day|week|month|year)[a-z]"
)
_OPENING = 400  # characters: an article reports in its lead


def opening(text: str) -> str:
    """The start of a text without its links and handles."""
    return HANDLE.sub("", LINK.sub("", text[: 2 * _OPENING]))[:_OPENING]


def marks(text: str) -> dict[str, bool]:
    start = opening(text)
    written = _WORD.findall(start)
    folded = set(map(str.lower, written))
    return {
        "quoting": not _QUOTING.isdisjoint(folded),
        "guessing": not _GUESSING.isdisjoint(written),  # May and Will are names
        "asking": "?" in start,
        "labelled": _LABEL.search(start) is not None,
        "counting": _COUNT.search(start) is not None,
        "personal": text.startswith("@") or "!" in start or not _PERSONAL.isdisjoint(folded),
        "citing": LINK.search(text) is not None,
    }
