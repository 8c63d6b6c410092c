"""How many people a post says were killed and injured."""

import re
from typing import NamedTuple


class Toll(NamedTuple):
    killed: int | None = None
    injured: int | None = None


def read_toll(text: str, language: str | None = None) -> Toll:
    return Toll(_figure(text, "kills|dead|killed"), _figure(text, "wounds|injures|wounded|injured"))


def _figure(text: str, words: str) -> int | None:
    found = re.search(rf"\b(\d{{1,3}}) (?:{words})\b|\b(?:{words}) (?:at least )?(\d{{1,3}})\b", text, re.I)
    return int(found[1] or found[2]) if found else None
