"""From a text to its terms: words without links, handles or stop words, folded and stemmed."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from importlib.resources import files

import Stemmer

STOP_WORDS = frozenset(files(__package__).joinpath("stopwords.txt").read_text().split())

LINK = re.compile(r"(?:https?://|\bwww\.|\bpic\.twitter\.com/)\S*", re.IGNORECASE)
HANDLE = re.compile(r"(?<![\w/@])@\w+(?:[.@-]\w+)*")
_WORD = re.compile(r"(?:[^\W\d_]\.){2,}|\d+(?:[.,]\d+)+|[^\W_]+(?:['’][^\W_]+)*")
_CLITIC = re.compile(r"['’](?:s|d|m|ll|re|ve)$")
_ACCENTS_AND_APOSTROPHES = dict.fromkeys([*range(0x300, 0x370), ord("'"), ord("’"), ord(",")])
_LONGEST_WORD = 40
_REMEMBERED = 300_000


def words(text: str) -> Iterator[str]:
    """The words of a text as they are written."""
    text = HANDLE.sub(" ", LINK.sub(" ", unicodedata.normalize("NFKC", text)))
    return (_CLITIC.sub("", word) for word in _WORD.findall(text))


class Tokenizer(dict[str, str]):
    """Gives a text's terms. It maps each space-free token to its terms once, since tokens recur."""

    def __init__(self, stopwords: Iterable[str] = ()) -> None:
        super().__init__()
        self._stem = Stemmer.Stemmer("english", 0).stemWord
        self._own_stops: set[str] = set()
        self._own_stops = {self.term(word) for given in stopwords for word in words(given.lower())}

    def term(self, word: str) -> str:
        """One word's term, or the empty string if it has none."""
        word = word.lower()
        if word.endswith(("n't", "n’t")):
            return ""
        if not word.isascii() or not word.isalnum():
            word = unicodedata.normalize("NFKD", word).translate(_ACCENTS_AND_APOSTROPHES).replace(" ", "")
        if word in STOP_WORDS or not 2 <= len(word) <= _LONGEST_WORD:
            return ""
        # "U.S." is no stop word and no plural.
        term = word.replace(".", "") if word.endswith(".") else self._stem(word)
        return "" if term in self._own_stops else term

    def __missing__(self, token: str) -> str:
        if token.isascii() and token.isalnum():
            terms = self.term(token)
        else:
            terms = " ".join(filter(None, map(self.term, words(token))))
        if len(token) <= _LONGEST_WORD and not token.startswith("http"):
            if len(self) >= _REMEMBERED:
                self.clear()
            self[token] = terms
        return terms

    def terms(self, text: str) -> str:
        """The terms in order, repeats kept, joined by spaces."""
        return " ".join(filter(None, map(self.__getitem__, text.lower().split())))
