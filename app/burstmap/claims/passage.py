"""What the network reads of a post: all of a short one, and the telling sentences of an article."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from tokenizers import Tokenizer

from burstmap.claims.dates import find_days
from burstmap.claims.numerals import find_numerals
from burstmap.claims.roles.contexts import SENTENCE_END, Context, Span, features_of, tidy
from burstmap.ingest.text.sentences import outside_sentences

PASSAGE_CHARACTERS = 1000  # a longer text is cut down to about this
SEARCHED_CHARACTERS = 6000  # what lies further down an article is not its main subject
MAX_TOKENS = 256
LEAD_SENTENCES = 3  # with the title
FEWEST_WORDS = 4  # a shorter sentence in an article is a menu's item or a heading

ANY_TIME = datetime(2000, 1, 1, tzinfo=UTC)
_START, _END = itemgetter(0), itemgetter(1)


class Passage(NamedTuple):
    text: str
    context: Context  # its `spans` are the tokens of the spans that it holds
    offsets: Sequence[Span]  # each token's characters
    sentences: Sequence[int]  # where each begins
    held: Sequence[int]  # which of the spans it holds

    def tokens_of(self, start: int, end: int) -> Span:
        return _tokens_of(self.offsets, start, end)


def passage_of(
    text: str, language: str | None, mentions: Sequence[Span], tokenizer: Tokenizer, more: Sequence[Span] = ()
) -> Passage:
    """`more` spans are found among the tokens as the mentions are, but choose no sentence."""
    text = text[:SEARCHED_CHARACTERS]
    unread = outside_sentences(text)
    if len(text) > PASSAGE_CHARACTERS:
        unread += _passed_over(text, language, mentions)
    kept = text
    for start, end in unread:
        kept = kept[:start].ljust(end) + kept[end:]
    if not any(map(str.isalnum, kept)):
        kept = text[:PASSAGE_CHARACTERS]
    spans = [*mentions, *more]
    held = [at for at, (start, end) in enumerate(spans) if end <= len(kept) and kept[start:end].strip()]
    kept, moved = tidy(kept, [spans[at] for at in held])

    encoding = tokenizer.encode(kept)
    opening, *pieces, closing = encoding.ids
    places = encoding.offsets[1 : min(len(pieces) + 1, MAX_TOKENS - 1)]
    first_letter = len(kept) - len(kept.lstrip())
    starts = [0, *(end.end() for end in SENTENCE_END.finditer(kept, first_letter))]
    firsts = [0, *(bisect_right(places, start, key=_END) for start in starts[1:]), len(places)]
    tokens, features, offsets = [opening], [0], [(0, 0)]
    for sentence, (first, last) in enumerate(pairwise(firsts)):
        if sentence and first < last and kept[offsets[-1][1] - 1].isalnum():
            # Nothing else would show where a title ends.
            tokens.append(closing)
            features.append(0)
            offsets.append((places[first][0],) * 2)
        tokens += pieces[first:last]
        features += features_of(sentence, kept, places[first:last])
        offsets += places[first:last]
    found = {at: _tokens_of(offsets, *span) for at, span in zip(held, moved, strict=True)}
    found = {at: (first, last) for at, (first, last) in found.items() if first < last}
    context = Context((*tokens, closing), (*features, 0), tuple(found.values()))
    return Passage(kept, context, offsets, starts, list(found))


def _tokens_of(offsets: Sequence[Span], start: int, end: int) -> Span:
    return bisect_right(offsets, start, key=_END), bisect_left(offsets, end, key=_START)


def _passed_over(text: str, language: str | None, mentions: Sequence[Span]) -> list[Span]:
    """The lead is read first, then the sentences with a figure, a day or a place, then any other."""
    sentences = list(pairwise([0, *(end.end() for end in SENTENCE_END.finditer(text)), len(text)]))
    facts = [start for start, _ in mentions] + [found.start for found in find_numerals(text, language)]
    facts = sorted(facts + [found.start for found in find_days(text, language, ANY_TIME)])
    distinct = {text[start:end].strip(): (start, end) for start, end in reversed(sentences)}
    full = sorted(span for said, span in distinct.items() if len(said.split()) >= FEWEST_WORDS or not span[0])

    def has_no_fact(span: Span) -> bool:
        return bisect_left(facts, span[0]) == bisect_left(facts, span[1])

    read, room = set(), PASSAGE_CHARACTERS
    for start, end in full[:LEAD_SENTENCES] + sorted(full[LEAD_SENTENCES:], key=has_no_fact):
        if room > 0:
            read.add((start, end))
            room -= end - start
    return [span for span in sentences if span not in read]
