"""Gives each casualty word of a sentence its figure, unless the sentence shows that it is no toll."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

from burstmap.detection.tolls.groups import following, preceding
from burstmap.detection.tolls.lexicon import Token
from burstmap.detection.tolls.tokens import PERSON

# Beside a word for war, a figure this large is the war's total.
WAR_TOTAL = 500
# No single incident on record has hurt as many.
TOO_MANY = 1_000_000
# How far from a cue its clause is read, which keeps the time linear.
REACH = 16


class Firmness(IntEnum):
    IMPLIED = 0
    STATED = 1
    UPDATED = 2


class Figure(NamedTuple):
    fate: str
    people: int
    firmness: Firmness


def figures(tokens: list[Token]) -> Iterator[Figure]:
    if any(its.has("past") for its in tokens):
        return
    for at, cue in enumerate(tokens):
        if not cue.has("killed", "injured"):
            continue
        before, after = _clause(tokens, at, -1), _clause(tokens, at, 1)
        if _is_no_toll(before, after):
            continue
        people, firmness = _count(tokens, at, before, after)
        if 0 < people < (WAR_TOTAL if any(its.has("war") for its in before + after) else TOO_MANY):
            yield Figure("killed" if cue.has("killed") else "injured", people, firmness)


def _clause(tokens: list[Token], cue: int, step: int) -> list[Token]:
    """The tokens on one side of a cue as far as the next pause, nearest first."""
    side = tokens[cue + 1 : cue + REACH] if step > 0 else tokens[max(0, cue - REACH) : cue][::-1]
    return _until(side, "pause")


def _until(tokens: list[Token], *kinds: str) -> list[Token]:
    return list(takewhile(lambda its: not its.has(*kinds), tokens))


def _is_no_toll(before: list[Token], after: list[Token]) -> bool:
    if any(its.has("unreal") for its in before) or any(its.has("unreal") for its in after[:1]):
        return True
    clause = before + _until(after, "clause")
    # "The worst since 1999" dates something else.
    return any(its.has("period", "since", "dated") for its in clause) and not any(
        its.has("record") for its in clause
    )


def _count(tokens: list[Token], at: int, before: list[Token], after: list[Token]) -> tuple[int, Firmness]:
    cue = tokens[at]
    left = preceding(tokens, at) if cue.has("before", "either") else None
    right = None if cue.has("tally") else following(tokens, at)
    if cue.has("before"):
        group = left if left and (left.numbered or not (right and right.numbered)) else right
    elif left and right and not right.numbered and not tokens[at + 1].has(*PERSON):
        group = left
    else:
        group = right or left
    if group and group.numbered:
        rising = any(its.has("rise") for its in before[:4])
        return group.people, Firmness.UPDATED if rising else Firmness.STATED
    counts = cue.has("tally") or any(its.has("count") for its in before + after[:1])
    if people := _reached(before, after, counts):
        rising = any(its.has("rise") for its in before + after)
        return people, Firmness.UPDATED if rising else Firmness.STATED
    if cue.has("tally", "before", "either") and not after and (people := _listed(tokens[at + 1 : at + 4])):
        return people, Firmness.STATED
    if cue.has("one", "two"):
        return 1 + cue.has("two"), Firmness.STATED
    return group.people if group else 0, Firmness.IMPLIED


def _reached(before: list[Token], after: list[Token], counts: bool) -> int:
    """The figure in "toll rises from 12 to 40", which some languages put ahead of the cue."""
    if any(its.has("unreal") for its in after):
        return 0
    # In "the dead rise to 12 and the injured to 40", the second cue borrows the verb.
    borrows = any(its.has("and") for its in before[:1]) and any(its.has("rise") for its in before)
    for whole, step in ((after, 1), (before, -1)):
        side = _until(whole, "cue", "clause", *(["and"] if step < 0 else []))[::step]
        if not (counts or borrows or any(its.has("rise") for its in side)):
            continue
        padded = [Token(), *side, Token()]
        for at, (previous, its, following_) in enumerate(zip(padded, side, padded[2:], strict=False)):
            adjoins = step == 1 and at == 0
            marked = adjoins or previous.has("to", "rise") or following_.has("reached")
            if marked and its.has("number") and not its.has("article") and not following_.has("thing"):
                return int(its.value)
    return 0


def _listed(tokens: list[Token]) -> int:
    """The figure in "Dead: 12, injured: 40"."""
    if len(tokens) < 2 or not (tokens[0].has("colon") and tokens[1].has("digits")):
        return 0
    return int(tokens[1].value) if all(its.has("pause", "link", "and") for its in tokens[2:]) else 0
