"""Gives each casualty word of a sentence its figure, unless the sentence shows that it is no toll."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from burstmap.detection.tolls.groups import Group, following, preceding
from burstmap.detection.tolls.lexicon import Token
from burstmap.detection.tolls.tokens import PERSON

# Beside a word for war, a figure this large is the war's total.
WAR_TOTAL = 500
# No single incident on record has hurt as many.
TOO_MANY = 1_000_000
# How far from a cue its clause is read, which keeps the time linear.
REACH = 20


class Firmness(IntEnum):
    IMPLIED = 0
    STATED = 1
    UPDATED = 2


class Figure(NamedTuple):
    fate: str
    people: int
    firmness: Firmness


def figures(tokens: list[Token]) -> Iterator[Figure]:
    if _any(tokens, "past"):
        return
    for at, cue in enumerate(tokens):
        if not cue.has("killed", "injured"):
            continue
        before, after = _clause(tokens, at, -1), _clause(tokens, at, 1)
        if _is_no_toll(before, after) or (cue.has("life") and not _any(before, "takes")):
            continue
        people, firmness = _count(tokens, at, before, after)
        if 0 < people < (WAR_TOTAL if _any(before + after, "war") else TOO_MANY):
            yield Figure("killed" if cue.has("killed") else "injured", people, firmness)


def is_correction(tokens: list[Token]) -> bool:
    """Whether a sentence revises a figure: "toll lowered to 9", or "9 dead, not 12"."""
    denies = any(first.has("unreal") and second.has("number") for first, second in pairwise(tokens))
    revises = _any(tokens, "tally", "count") and _any(tokens, "correction")
    return _any(tokens, "killed", "injured") and (denies or revises)


def _clause(tokens: list[Token], cue: int, step: int) -> list[Token]:
    """The tokens on one side of a cue as far as the next pause, nearest first."""
    side = tokens[cue + 1 : cue + REACH] if step > 0 else tokens[max(0, cue - REACH) : cue][::-1]
    return _until(side, "pause")


def _any(tokens: list[Token], *kinds: str) -> bool:
    return any(its.has(*kinds) for its in tokens)


def _until(tokens: list[Token], *kinds: str) -> list[Token]:
    return list(takewhile(lambda its: not its.has(*kinds), tokens))


def _is_no_toll(before: list[Token], after: list[Token]) -> bool:
    clause = before + _until(after, "clause")
    # "The worst since 1999" dates something else.
    is_total = _any(clause, "period", "since", "dated") and not _any(clause, "record")
    return is_total or _any(before + after[:1], "unreal")


def _count(tokens: list[Token], at: int, before: list[Token], after: list[Token]) -> tuple[int, Firmness]:
    cue, group = tokens[at], _group_of(tokens, at)
    if group and group.numbered:
        return group.people, Firmness.UPDATED if _any(before[:4], "rise") else Firmness.STATED
    if people := _reached(cue, before, after):
        return people, Firmness.UPDATED if _any(before + after, "rise") else Firmness.STATED
    if cue.has("tally"):
        # "The toll from the fire in Lyon, France, rises to 9"
        rest = list(dropwhile(lambda its: not its.has("rise"), _until(tokens[at + 1 : at + REACH], "cue")))
        if people := _reached(cue, [], rest[:3]):
            return people, Firmness.UPDATED
    if not cue.has("after") and (people := _listed(tokens[at + 1 : at + 4])):
        return people, Firmness.STATED
    if cue.has("one", "two"):
        return 1 + cue.has("two"), Firmness.STATED
    return group.people if group and not cue.has("plural") else 0, Firmness.IMPLIED


def _group_of(tokens: list[Token], at: int) -> Group | None:
    cue, next_one = tokens[at], tokens[at + 1 : at + 2]
    left = preceding(tokens, at) if cue.has("before", "either") else None
    right = None if cue.has("tally") else following(tokens, at)
    if cue.has("before"):
        if left and left.numbered:
            return left
        return right if right and _any(next_one, "number", "vague") else left or _if_implied(right)
    if left and right and not right.numbered and not _any(next_one, *PERSON):
        return left
    return right or left


def _if_implied(group: Group | None) -> Group | None:
    return None if group and group.numbered else group


def _reached(cue: Token, before: list[Token], after: list[Token]) -> int:
    """The figure in "toll rises from 12 to 40", which some languages put ahead of the cue."""
    counts = cue.has("tally") or _any(before + after[:1], "count")
    # In "the dead rise to 12 and the injured to 40", the second cue borrows the verb.
    borrows = _any(before[:1], "and") and _any(before, "rise")
    ahead = _until(before, "cue", "clause", "and")[::-1]
    behind = [cue, *_until(after, "cue", "unreal", *([] if cue.has("tally") else ["clause"]))]
    for side in (behind, ahead):
        if not (counts or borrows or _any(side, "rise")):
            continue
        padded = [Token(), *side, Token()]
        for previous, its, next_one in zip(padded, side, padded[2:], strict=False):
            if not its.has("number") or its.has("article") or next_one.has("thing", "number"):
                continue
            if its.has("announced") or previous.has("cue", "count") or next_one.has("reached"):
                return int(its.value)
    return 0


def _listed(tokens: list[Token]) -> int:
    """The figure in "Dead: 12, injured: 40"."""
    if len(tokens) < 2 or not (tokens[0].has("colon") and tokens[1].has("digits")):
        return 0
    return int(tokens[1].value) if all(its.has("pause", "link", "and") for its in tokens[2:]) else 0
