"""Contexts: the stretches of a text that the model reads, as tokens. The paper calls them windows."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from tokenizers import Tokenizer

from burstmap.claims.roles.model import WindowStyle

Span = tuple[int, int]

POST_LENGTH = 320  # characters; a longer text is read sentence by sentence
MAX_TOKENS = 126
CONTEXT_TOKENS = 32  # kept on each side of a mention where a sentence needs several contexts
MASKED_WORDS = 10  # on each side of the placeholder, which makes the paper's 21
POSITIONS = 5  # sentences from the fifth on share one position
CASES = 3  # other, Capitalised, CAPITALS
FEATURES = POSITIONS * CASES

_LINK = re.compile(r"(?:https?://|pic\.twitter\.com/)\S+|[\ud800-\udfff]")
_HANDLE = re.compile(r"(?<!\w)@ ?\w+")
_HASHTAG = re.compile(r"#\w+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z]{2})|_")
# A stop after an initial or a short capitalised word ("U.S.", "St.", "Gov.") is likelier an abbreviation's.
SENTENCE_END = re.compile(
    r"[.!?](?<!\b[A-Za-z].)(?<!\b[A-Z][a-z].)(?<!\b[A-Z][a-z]{2}.)[\"”’')]?\s+(?=[^a-z\s])|\n[ \t\r]*\n\s*"
)
_WORD = re.compile(r"\w+|[^\w\s]")


class Context(NamedTuple):
    tokens: tuple[int, ...]
    features: tuple[int, ...]  # each token's sentence position and letter case, which uncased BERTs lose
    spans: tuple[Span, ...]  # the tokens of each mention to classify


def contexts(
    text: str, spans: Sequence[Span], tokenizer: Tokenizer, style: WindowStyle
) -> Iterator[tuple[Context, list[int]]]:
    """Each context, with the indexes of the spans that it holds. Every span is in exactly one."""
    if not spans:
        return
    text, spans = tidy(text, spans)
    starts = [0, *(end.end() for end in SENTENCE_END.finditer(text))]
    order = sorted(range(len(spans)), key=spans.__getitem__)
    if style is WindowStyle.SENTENCE and len(text) <= POST_LENGTH:
        yield from _read(text, {i: spans[i] for i in order}, tokenizer, starts, 0)
        return
    ends = [*starts[1:], len(text)]
    for position, members in groupby(order, lambda i: bisect_right(starts, spans[i][0]) - 1):
        offset = starts[position]
        sentence = text[offset : ends[position]]
        inside = {i: (spans[i][0] - offset, spans[i][1] - offset) for i in members}
        if style is WindowStyle.SENTENCE:
            yield from _read(sentence, inside, tokenizer, [0], position)
        else:
            for i, span in inside.items():
                masked, placeholder = mask(sentence, span, position)
                yield from _read(masked, {i: placeholder}, tokenizer, [0], 0)


def tidy(text: str, spans: Sequence[Span]) -> tuple[str, list[Span]]:
    """Drop links and handles' names, and part the words of hashtags. The spans move with their words."""
    cuts = sorted({0, len(text), *(edge for span in spans for edge in span)})
    starts, ends, pieces, length = {}, {0: 0}, [], 0
    for start, end in pairwise(cuts):
        piece = _LINK.sub(" ", html.unescape(text[start:end]))
        if "@" in piece:
            piece = _HANDLE.sub("@", piece)
        if "#" in piece:
            piece = _HASHTAG.sub(lambda tag: _HUMP.sub(" ", tag[0]), piece)
        if text[start - 1 : start + 1].isalnum() and start:
            piece = " " + piece  # a name inside a hashtag gets tokens of its own
        pieces.append(piece)
        starts[start] = length + len(piece) - len(piece.lstrip())
        length = ends[end] = length + len(piece)
    return "".join(pieces), [(starts.get(start, length), ends[end]) for start, end in spans]


def mask(sentence: str, span: Span, position: int) -> tuple[str, Span]:
    """The paper's context: the sentence's position, then 21 words with the placeholder in the middle."""
    reach = 40 * MASKED_WORDS
    before = ["BEGIN"] * MASKED_WORDS + _WORD.findall(sentence[max(0, span[0] - reach) : span[0]])
    after = _WORD.findall(sentence[span[1] : span[1] + reach]) + ["END"] * MASKED_WORDS
    left = " ".join([str(position), *before[-MASKED_WORDS:], ""])
    context = " ".join([left + "EVENT_PLACE", *after[:MASKED_WORDS]])
    return context, (len(left), len(left) + len("EVENT_PLACE"))


def _read(
    passage: str, spans: dict[int, Span], tokenizer: Tokenizer, sentences: list[int], position: int
) -> Iterator[tuple[Context, list[int]]]:
    """One context, or several that overlap if the passage is too long for one. Spans come in order."""
    encoding = tokenizer.encode(passage)
    opening, *tokens, closing = encoding.ids
    offsets = encoding.offsets[1:-1]
    features = [
        feature
        for sentence, own in groupby(offsets, lambda token: bisect_right(sentences, token[0]) - 1)
        for feature in features_of(position + sentence, passage, own)
    ]
    starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
    found = {i: (bisect_right(ends, start), bisect_left(starts, end)) for i, (start, end) in spans.items()}
    stride = MAX_TOKENS if len(tokens) <= MAX_TOKENS else MAX_TOKENS - 2 * CONTEXT_TOKENS
    [edge] = features_of(position, "", [(0, 0)])
    for part, group in groupby(found, lambda i: found[i][0] // stride):
        members = list(group)
        left = max(0, part * stride - CONTEXT_TOKENS)
        right = left + MAX_TOKENS
        # Counted from the opening token. A span that has no token of its own takes the next one.
        moved = [(found[i][0] - left + 1, min(found[i][1], right) - left + 1) for i in members]
        context = Context(
            (opening, *tokens[left:right], closing),
            (edge, *features[left:right], edge),
            tuple((first, max(last, first + 1)) for first, last in moved),
        )
        yield context, members


def features_of(sentence: int, text: str, tokens: Iterable[Span]) -> list[int]:
    """For each token of a sentence, one number for its letter case and the sentence's position."""
    other = min(sentence, POSITIONS - 1) * CASES
    return [
        other + 1 + (end > start + 1 and text[start:end].isupper())
        if text[start:end][:1].isupper()
        else other
        for start, end in tokens
    ]
