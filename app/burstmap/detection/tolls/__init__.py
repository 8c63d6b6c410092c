"""How many people a post says were killed and injured.

One grammar serves every language. A language is a file in words/, and words/en.toml explains its lists.
"""

from typing import NamedTuple

from burstmap.detection.tolls.grammar import figures
from burstmap.detection.tolls.lexicon import LANGUAGES, lexicon
from burstmap.detection.tolls.tokens import sentences


class Toll(NamedTuple):
    killed: int | None = None
    injured: int | None = None


def read_toll(text: str, language: str | None = None) -> Toll:
    """The toll that a text gives for one incident. No language means English; an unknown one gives none."""
    language = language or "en"
    if language not in LANGUAGES:
        return Toll()
    words = lexicon(language)
    text = words.fold(text)
    if not words.may_tell_toll(text):
        return Toll()
    found = [figure for sentence in sentences(text, words) for figure in figures(sentence)]
    # Of equally firm figures the first stands: what follows it is usually background.
    found.sort(key=lambda figure: -figure.firmness)
    killed, injured = (next((f.people for f in found if f.fate == fate), None) for fate in Toll._fields)
    return Toll(killed, injured)
