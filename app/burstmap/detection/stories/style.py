"""How a post is written, whatever its subject: as a report, or as a remark, a guess or a reaction."""

import re

from burstmap.text.terms import HANDLE, LINK

# Grammar only. No word here belongs to a topic.
_MARKS = {
    "quoting": re.compile(r"\b(?:says?|said|tells?|urges?|warns?|calls?|sees?)\b", re.IGNORECASE),
    "guessing": re.compile(r"\b(?:may|might|could|would|should|must|will|if)\b"),
    "asking": re.compile(r"\?"),
    "labelled": re.compile(r"\w: "),
    "counting": re.compile(
        r"(?<![\w$.#])(?:\d{1,3}(?:,\d{3})*|[Tt]wo|[Tt]hree|[Ff]our|[Ff]ive|[Ss]ix) (?!percent|[mb]illion)[a-z]"
    ),
    "personal": re.compile(r"\bI\b|(?i:\b(?:my|me|we|our|you|your|please)\b)|!"),
}
MARKS = tuple(_MARKS)
_OPENING = 400  # characters: an article reports in its lead


def opening(text: str) -> str:
    """The start of a text without its links and handles."""
    return HANDLE.sub("", LINK.sub("", text[: 2 * _OPENING]))[:_OPENING]


def marks(text: str) -> dict[str, bool]:
    text = opening(text)
    return {name: mark.search(text) is not None for name, mark in _MARKS.items()}
