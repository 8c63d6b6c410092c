"""The groups of people that stand before and after a casualty word, and how many each holds."""

from typing import NamedTuple

from burstmap.detection.tolls.lexicon import Token
from burstmap.detection.tolls.tokens import PERSON

BORDER = ("cue", "pause", "clause", "link", "and", "including", "since")
LONGEST_GROUP = 6
MOST_GROUPS = 4


class Group(NamedTuple):
    """A noun phrase. `people` is 0 where it counts nobody, as in "dozens", "soldiers" and "70 sheep"."""

    people: int
    numbered: bool
    human: bool


def following(tokens: list[Token], cue: int) -> Group | None:
    """The sum of the groups after a cue: "kills three soldiers and two civilians"."""
    total: Group | None = None
    at = cue + 1
    for _ in range(MOST_GROUPS):
        start = at + (at < len(tokens) and tokens[at].has("object"))
        end = _border(tokens, start, 1)
        phrase = tokens[start:end]
        # A number further in begins something else, in a text without punctuation.
        group = _group(phrase[: next((i for i, t in enumerate(phrase) if i > 1 and t.has("number")), None)])
        if group is None or _is_claimed(tokens, end):
            break
        # "Kills three and forces 900 from their homes" is no list.
        listed = phrase[0].has("number", "vague") and (group.human or len(phrase) <= 2)
        if total and group.numbered and not listed:
            break
        if total and tokens[at - 1].has("comma"):
            ends = end == len(tokens) or tokens[end].has("colon", "and")
            if not (total.human and group.human and (group.numbered or (ends and len(phrase) == 1))):
                break
        total = _sum(total, group)
        if end == len(tokens) or not tokens[end].has("and", "comma"):
            break
        at = end + 1
    return total


def preceding(tokens: list[Token], cue: int) -> Group | None:
    """The sum of the groups that are a cue's subject: "a mother and two sons from Leeds died"."""
    total: Group | None = None
    end = cue
    for _ in range(MOST_GROUPS):
        start = _border(tokens, end - 1, -1)
        phrase = tokens[start + 1 : end]
        group = _group(phrase, touches_cue=end == cue)
        if not group and end == cue and _names_one(tokens, cue):
            group = Group(1, False, True)
        border = tokens[start] if start >= 0 else Token(frozenset({"clause"}))
        if total:
            if not group or not group.human or border.has("cue", "link"):
                break
            # Before a comma may stand a whole clause: "bus hits 3 cyclists, driver killed".
            opens = start < 0 and len(phrase) <= 3 if not group.numbered else phrase[0].has("number")
            if tokens[end].has("comma") and not (total.human and opens):
                break
            total = _sum(total, group)
        elif group and (end == cue or (group.human and not tokens[cue].has("plural"))):
            total = group
            if border.has("link") and not group.numbered:
                return _owner(tokens, start) or total
        if not border.has(*(("and", "comma") if total else ("link",))):
            break
        end = start
    return total


def _names_one(tokens: list[Token], cue: int) -> bool:
    """Whether an unlisted word must be one person, as in "sculptor killed in crash"."""
    placed = any(its.has("link") for its in tokens[cue + 1 : cue + 2])
    return cue > 0 and tokens[cue].has("mortal") and tokens[cue - 1].has("singular") and placed


def _owner(tokens: list[Token], link: int) -> Group | None:
    """The head of "three members of a gang", which outranks the noun after the link."""
    group = _group(tokens[_border(tokens, link - 1, -1) + 1 : link])
    return group if group and group.human and (group.numbered or not group.people) else None


def _border(tokens: list[Token], at: int, step: int) -> int:
    for _ in range(LONGEST_GROUP):
        if not 0 <= at < len(tokens) or tokens[at].has(*BORDER):
            break
        at += step
    return at


def _is_claimed(tokens: list[Token], at: int) -> bool:
    """Whether the group that ends here is the next cue's subject, as the 5 is in "3 killed 5 injured"."""
    if at == len(tokens) or not tokens[at].has("before", "either"):
        return False
    return tokens[at].has("before") or not any(its.has("number") for its in tokens[at + 1 : at + 2])


def _group(phrase: list[Token], touches_cue: bool = False) -> Group | None:
    counts = [at for at, its in enumerate(phrase) if its.has("number", "vague")]
    rest = phrase[counts[-1] + 1 :] if counts else phrase
    nouns = [its for its in rest if its.has("thing", *PERSON)]
    if nouns and nouns[-1].has("thing"):
        return Group(0, bool(counts), False)
    if counts:
        count = phrase[counts[-1]]
        if count.has("article") and not nouns and (rest or not touches_cue):
            return None
        if nouns or len(rest) <= (2 if touches_cue else LONGEST_GROUP):
            return Group(int(count.value), True, bool(nouns))
    if not nouns:
        return None
    return Group(2 if nouns[-1].has("two") else int(nouns[-1].has("one")), False, True)


def _sum(total: Group | None, group: Group) -> Group:
    if total is None:
        return group
    return Group(total.people + group.people, total.numbered or group.numbered, group.human)
