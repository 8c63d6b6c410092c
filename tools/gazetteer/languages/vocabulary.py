"""One language's words, personal names, and the lists that are written for it."""

import importlib
import math
import pkgutil
import tomllib
from collections import defaultdict
from pathlib import Path

import faker.providers.person
from wordfreq import get_frequency_list

from burstmap.gazetteer.languages.grammar import grammar
from burstmap.gazetteer.memo import Memo
from burstmap.gazetteer.spelling import fold, key_of

RAREST = 2.0  # on the Zipf scale, where 3 is once in a million words
LISTS = Path(__file__).parents[1] / "lists" / "languages"


class Vocabulary:
    def __init__(self, language: str) -> None:
        self.language, self.grammar = language, grammar(language)
        self.lists = tomllib.loads((LISTS / f"{language}.toml").read_text(encoding="utf-8"))
        self._keys = Memo[str, set[str]](lambda name: set(map(key_of, self.lists.get(name, "").split())))
        buckets = get_frequency_list(language)[: round((9 - RAREST) * 100)]
        self.written = {
            word: 9 - n / 100 for n, words in enumerate(buckets) for word in words if word.isalpha()
        }
        shares: dict[str, float] = defaultdict(float)
        for word, frequency in self.written.items():
            shares[fold(word)] += 10**frequency
        self.folded = {key: math.log10(share) for key, share in shares.items()}
        self.given, self.surnames = self._people("first_name"), self._people("last_name")
        self.given |= self.keys("people")

    def keys(self, name: str) -> set[str]:
        return self._keys[name]

    def rows(self, name: str) -> list[tuple[str, list[str]]]:
        """A list of "place: name, name", divided by semicolons or lines."""
        rows = (
            row.split(": ") for row in self.lists.get(name, "").replace("\n", ";").split(";") if row.strip()
        )
        return [(place.strip(), names.split(", ")) for place, names in rows]

    def _people(self, part: str) -> set[str]:
        found = set()
        for module in pkgutil.iter_modules(faker.providers.person.__path__):
            if module.name.partition("_")[0] == self.language:
                provider = importlib.import_module(f"faker.providers.person.{module.name}").Provider
                for field in (f"{part}s", f"{part}s_male", f"{part}s_female"):
                    names = getattr(provider, field, ())
                    found |= set() if isinstance(names, property) else set(map(key_of, names))
        return {name for name in found if " " not in name}
