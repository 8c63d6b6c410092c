"""Numbers, from digits of any script and from the number words of a lexicon."""

import re

from burstmap.detection.tolls.lexicon import Lexicon, Token, token

# People come whole, so three digits after a mark are thousands in every locale. A range gives its lower end.
WHOLE = re.compile(r"(\d{1,3}(?:[ .,'٬،]\d{3}){1,3}|\d{1,9})(?:-[\d.,]+)?")
DECIMAL = re.compile(r"\d{1,3}[.,٫]\d{1,2}")


def numeral(word: str, words: Lexicon) -> list[Token]:
    """The parts of a number that is written as one word, such as 1,200, twenty-five or 36mila."""
    if whole := WHOLE.fullmatch(word):
        value = int(re.sub(r"\D", "", whole[1]))
        if whole[1].isdecimal() and 1900 <= value < 2100:
            return [token("number", "digits", "year", value=value)]
        return [] if int(word[0]) == 0 else [token("number", "digits", value=value)]
    if DECIMAL.fullmatch(word):
        return [token("number", "digits", "fraction", value=float(re.sub(r"\D", ".", word)))]
    if "-" in word:
        word = word.replace("-", " ")
    elif not words.compounds:
        return []
    parts = []
    while word:
        for end in range(len(word), 0, -1):
            if not words.compounds and word[end : end + 1].strip():
                continue
            head = word[:end]
            part = token("number", value=int(head)) if head.isdecimal() else words.find(head)
            if part and part.has("number", "scale", "joiner"):
                parts.append(part)
                word = word[end:].lstrip()
                break
        else:
            return []
    return parts


def with_whole_numbers(tokens: list[Token], words: Lexicon) -> list[Token]:
    """Joins each run such as "two hundred and five" into one number."""
    joined, at = [], 0
    while at < len(tokens):
        first = tokens[at]
        value, end = _run(tokens, at, words) if first.has("number", "scale") else (0, at + 1)
        joined.append(token("number", value=round(value)) if end > at + 1 or first.has("scale") else first)
        at = end
    return joined


def _run(tokens: list[Token], at: int, words: Lexicon) -> tuple[float, int]:
    last = tokens[at]
    terms, end = [last.value], at + 1
    # No number that is a toll has more parts than this.
    while end < min(len(tokens), at + 10):
        joiner = tokens[end].has("joiner") and end + 1 < len(tokens)
        part = tokens[end + joiner]
        if part.has("scale") and not joiner and part.value != last.value:
            smaller = sum(term for term in terms if term < part.value)
            terms = [term for term in terms if term >= part.value] + [(smaller or 1) * part.value]
        elif part.has("number", "scale") and _continues(last, part, joiner and words.units_first):
            terms.append(part.value)
        else:
            break
        last, end = part, end + 1 + joiner
    return sum(terms), end


def _continues(last: Token, part: Token, units_first: bool) -> bool:
    if last.has("digits") or (part.has("digits") and not last.has("scale")):
        return False
    if last.value % 10 == 0:
        return part.value < last.value
    return units_first and last.value < 10 and 20 <= part.value < 100
