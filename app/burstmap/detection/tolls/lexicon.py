"""A language's words and their classes, read from its file in words/."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

FOLDER = Path(__file__).with_name("words")
LANGUAGES = frozenset(path.stem for path in FOLDER.glob("*.toml"))
FATES = ("killed", "injured", "otherwise")
LONGEST_WORD = 40


@dataclass(frozen=True, slots=True)
class Token:
    kinds: frozenset[str] = frozenset()
    value: float = 0

    def has(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)


def token(*kinds: str, value: float = 0) -> Token:
    return Token(frozenset(kinds), value)


class Lexicon:
    def __init__(self, path: Path) -> None:
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        self._spelling = {"’": "'", "ʼ": "'", "`": "'", **data.get("spelling", {})}
        self.clitics: list[str] = data.get("clitics", [])
        self.compounds: bool = data.get("compounds", False)
        self.units_first: bool = data.get("units_first", False)
        self.spaced_thousands: bool = data.get("spaced_thousands", False)
        self.plural_endings = tuple(data.get("plural_endings", []))
        self._entries: dict[str, Token] = {}
        for kind, listed in data["words"].items():
            self._add(listed, kind)
        for fate in FATES:
            for side, listed in data[fate].items():
                self._add(listed, "cue", fate, side, "before" if side in ("one", "two") else side)
        for kind in ("number", "scale"):
            for pair in data["numerals"][kind].split():
                listed, value = pair.split("=")
                self._add(listed, kind, value=int(value))
        self.phrase_starts = {entry.split()[0] for entry in self._entries if " " in entry}
        cues = {
            max(entry.rstrip("*").split(), key=len)
            for entry, its in self._entries.items()
            if its.has("killed", "injured")
        }
        self._signs = [cue for cue in cues if not any(other in cue for other in cues - {cue})]

    def fold(self, text: str) -> str:
        text = unicodedata.normalize("NFKC", text).lower()
        for written, plain in self._spelling.items():
            text = text.replace(written, plain)
        return text

    def may_tell_toll(self, folded: str) -> bool:
        return any(sign in folded for sign in self._signs)

    def find(self, phrase: str) -> Token | None:
        """The entry for a word or phrase, or else for the longest stem of its last word."""
        if len(phrase) > LONGEST_WORD:
            return None
        if found := self._entries.get(phrase):
            return found
        for end in range(len(phrase), phrase.rfind(" ") + 1, -1):
            if found := self._entries.get(phrase[:end] + "*"):
                return found
        return None

    def _add(self, listed: str, *kinds: str, value: float = 0) -> None:
        for entry in _spelt_out(self.fold(listed)):
            known = self._entries.get(entry, Token())
            self._entries[entry] = Token(known.kinds.union(kinds), value or known.value)


def _spelt_out(listed: str) -> Iterator[str]:
    for pattern in listed.split():
        for parts in product(*(part.split("|") for part in re.split(r"[()]", pattern))):
            yield "".join(parts).replace("_", " ")


@cache
def lexicon(language: str) -> Lexicon:
    return Lexicon(FOLDER / f"{language}.toml")
