"""Turns a text into sentences of classified tokens, in which only what may count people is still a number."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from burstmap.detection.tolls.lexicon import LONGEST_WORD, Lexicon, Token, token
from burstmap.detection.tolls.numerals import numeral, with_whole_numbers

UNREAD = re.compile(r"https?://\S+|&\w{2,6};|@\w+")
PIECE = r"(?:[a-z]\.){2,4}|[$€£₺₽]?\w+(?:(?:[-']|(?<=\d)[.,:/٬٫،](?=\d))\w+)*|[-–—,،:()%&.;؛!?؟|\n…]"
PIECES = {False: re.compile(PIECE), True: re.compile(r"\d{1,3}(?: \d{3}){1,3}(?!\w)|" + PIECE)}
WORD = Token()
SINGULAR = token("singular")
UNLISTED = (WORD, SINGULAR)
MARKS = {
    **dict.fromkeys(".;؛!?؟|\n…", token("stop")),
    **dict.fromkeys("-–—()", token("pause")),
    **dict.fromkeys(",،", token("pause", "comma")),
    ":": token("pause", "colon"),
    "%": token("unit"),
    "&": token("and"),
}
PERSON = ("one", "two", "many")
LONGEST_PHRASE = 4
LONGEST_ASIDE = 12


def sentences(text: str, words: Lexicon) -> Iterator[list[Token]]:
    text = UNREAD.sub(" ", text.replace("&amp;", "&"))
    pieces = [part for piece in PIECES[words.spaced_thousands].findall(text) for part in _split(piece, words)]
    tokens = with_whole_numbers(list(_classified(pieces, words)), words)
    for is_stop, run in groupby(tokens, lambda its: its.has("stop")):
        if not is_stop:
            yield _without_asides(list(_counting(list(run))))


def _split(piece: str, words: Lexicon, depth: int = 2) -> list[str]:
    """Parts clitics from a word, where that leaves a word that is known."""
    if words.clitics and depth and not _known(piece, words):
        for clitic in words.clitics:
            if piece.startswith(clitic) and piece != clitic:
                rest = _split(piece.removeprefix(clitic), words, depth - 1)
                if clitic.endswith("'") or _known(rest[-1], words):
                    return [clitic, *rest]
    return [piece]


def _known(piece: str, words: Lexicon) -> bool:
    return piece in words.phrase_starts or (
        len(piece) <= LONGEST_WORD and _word(piece, words)[0] not in UNLISTED
    )


def _classified(pieces: list[str], words: Lexicon) -> Iterator[Token]:
    at = 0
    while at < len(pieces):
        piece = pieces[at]
        for length in range(LONGEST_PHRASE if piece in words.phrase_starts else 0, 1, -1):
            if found := words.find(" ".join(pieces[at : at + length])):
                yield found
                at += length
                break
        else:
            yield from _word(piece, words) if len(piece) <= LONGEST_WORD else [WORD]
            at += 1


@lru_cache(maxsize=20_000)
def _word(piece: str, words: Lexicon) -> tuple[Token, ...]:
    if found := MARKS.get(piece) or words.find(piece):
        return (found,)
    # What follows an apostrophe is an ending: driver's, 45'e.
    if parts := numeral(piece, words) or numeral(piece.partition("'")[0], words):
        return tuple(parts)
    # The end of a compound says what it is: ex-soldier, 9-year-old.
    word = piece
    while piece := piece.partition("-")[2]:
        if (found := words.find(piece)) and found.has(*PERSON):
            return (found,)
    return (SINGULAR if words.plural_endings and not word.endswith(words.plural_endings) else WORD,)


def _counting(tokens: list[Token]) -> Iterator[Token]:
    """Drops hedges and fillers, and makes every number that counts nobody into something else."""
    padded = [WORD, *tokens, WORD]
    for before, its, after in zip(padded, tokens, padded[2:], strict=False):
        if its.has("number"):
            yield _number(before, its, after)
        elif not its.has("filler") and not (its.has("hedge") and after.has("number", "vague")):
            yield its


def _number(before: Token, its: Token, after: Token) -> Token:
    if before.has("within") and after.has("long"):
        return token("period")
    is_day = after.has("month") or (before.has("month") and not after.has("many"))
    if its.has("year") and (before.has("since", "start") or (after.has("long") and not is_day)):
        return token("period")
    if is_day or after.has("unit", "long") or before.has("label") or its.has("fraction"):
        return token("measure")
    if its.has("year") and not _is_headcount(before, after):
        return WORD if before.has("number") else token("dated")
    return Token(its.kinds | {"announced"}, its.value) if before.has("hedge", "to", "rise") else its


def _is_headcount(before: Token, after: Token) -> bool:
    """Whether a number that looks like a year counts people: "2000 dead", "toll climbs to 2000"."""
    if before.has("hedge", "after", "either", "to", "rise"):
        return after != SINGULAR
    return after.has("many", "before") and not before.has("link")


def _without_asides(tokens: list[Token]) -> list[Token]:
    """Drops the age in "girl, 2, dies" and the part in "20 people, including 5 children, died"."""
    kept: list[Token] = []
    at = 0
    while at < len(tokens):
        end = _age_end(tokens, at) if kept and not kept[-1].has("cue", "many") else at
        end = max(end, _part_end(tokens, at))
        if end == at:
            kept.append(tokens[at])
        at = max(end, at + 1)
    return kept


def _age_end(tokens: list[Token], at: int) -> int:
    three = tokens[at : at + 3]
    is_age = len(three) == 3 and all(map(Token.has, three, ("pause", "digits", "pause")))
    return at + 3 if is_age and not three[0].has("colon") else at


def _part_end(tokens: list[Token], at: int) -> int:
    start = at + tokens[at].has("pause")
    if start == len(tokens) or not tokens[start].has("including"):
        return at
    limit = min(len(tokens), start + LONGEST_ASIDE)
    for end in range(start + 1, limit):
        its = tokens[end]
        if its.has("pause"):
            return end + (end + 1 < len(tokens) and tokens[end + 1].has("before", "either"))
        if its.has("and") and any(later.has("cue") for later in tokens[end + 2 : end + 3]):
            return end
        if its.has("cue") and tokens[end - 1].has("number"):
            return at
        if its.has("cue", "link", "clause"):
            return end
    return limit
