"""How many people a post says were killed and injured.

One grammar serves every language. A language is a file in words/, and words/en.toml explains its lists.
"""

from collections.abc import Iterable
from typing import NamedTuple

from burstmap.detection.tolls.grammar import figures, is_correction
from burstmap.detection.tolls.lexicon import LANGUAGES, Token, lexicon
from burstmap.detection.tolls.tokens import sentences


class Toll(NamedTuple):
    killed: int | None = None
    injured: int | None = None


def read_toll(text: str, language: str | None = None) -> Toll:
    """The toll that a text gives for one incident. No language means English; an unknown one gives none."""
    found = [figure for sentence in _sentences(text, language) for figure in figures(sentence)]
    # Of equally firm figures the first stands: what follows it is usually background.
    found.sort(key=lambda figure: -figure.firmness)
    return Toll(*(next((its.people for its in found if its.fate == fate), None) for fate in Toll._fields))


def corrects_toll(text: str, language: str | None = None) -> bool:
    """Whether a text says that an earlier toll is revised or lowered."""
    return any(map(is_correction, _sentences(text, language)))


def _sentences(text: str, language: str | None) -> Iterable[list[Token]]:
    language = language or "en"
    if language not in LANGUAGES:
        return []
    words = lexicon(language)
    text = words.fold(text)
    return sentences(text, words) if words.may_tell_toll(text) else []
