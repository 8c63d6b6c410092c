"""Reads a post into its claim. One pass of a network answers it all at once.

A small student reads all English, and hands on to the English network whatever may tell of harm. Another
network reads the other languages. The three share one vector space. training/ trains them.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from burstmap.claims import facts
from burstmap.claims.bert.checkpoint import is_english
from burstmap.claims.bert.encoder import Floats
from burstmap.claims.network import Outputs, outputs_of
from burstmap.claims.numerals import find_numerals
from burstmap.claims.passage import ANY_TIME, Passage, passage_of
from burstmap.claims.roles import model
from burstmap.claims.roles.classifier import Opened
from burstmap.claims.roles.contexts import Span
from burstmap.claims.roles.exits import Prediction
from burstmap.ingest.text.languages import language_of
from burstmap.ingest.text.sentences import said
from burstmap.vocabulary import STANCES, TYPES

INCIDENT_TYPES = TYPES.index("politics")  # those before it
# The student's answer stands if it gives an incident, the dead and the injured each a lower chance than this.
HARMLESS = 0.05


class Text(NamedTuple):
    text: str
    language: str | None = None  # None is read as English
    posted: datetime = ANY_TIME  # in local time
    mentions: Sequence[Span] = ()


class Claim(NamedTuple):
    stance: str
    type: str
    occurred_on: date | None
    killed: int | None
    injured: int | None
    corrects: bool  # it says that an earlier toll is revised
    p_incident: float  # that it is on one recent attack, accident, disaster or killing
    p_comment: float
    lead: str | None  # of an article
    roles: dict[int, Prediction]  # by the position of each mention that was read
    vector: Floats  # of unit length


class Reader:
    """Opens each network when a text first needs it."""

    def __init__(self, threads: int | None = None) -> None:
        self._opened = cache(partial(Opened, speed=0, threads=threads))

    def read(self, texts: Sequence[Text]) -> list[Claim]:
        rows = defaultdict(list)
        for row, text in enumerate(texts):
            rows[is_english(text.language)].append(row)
        claims: dict[int, Claim] = {}
        for english, chosen in rows.items():
            network = self._opened(model.SHIPPED_STUDENT if english else model.SHIPPED_MULTILINGUAL)
            passages = [
                passage_of(text, language, mentions, network.tokenizer)
                for text, language, _, mentions in (texts[row] for row in chosen)
            ]
            outputs = outputs_of(network, [passage.context for passage in passages])
            if english and (doubtful := [context for context in outputs if _may_harm(outputs[context])]):
                outputs |= outputs_of(self._opened(model.SHIPPED), doubtful)
            for row, passage in zip(chosen, passages, strict=True):
                claims[row] = claim_of(texts[row], passage, outputs[passage.context])
        return [claims[row] for row in range(len(texts))]

    def read_plain(self, texts: Sequence[str]) -> list[Claim]:
        """Of texts that are no stored posts."""
        return self.read([Text(text, language_of(text)) for text in texts])


def _may_harm(outputs: Outputs) -> bool:
    _, killed, injured, _ = outputs.peaks
    return max(outputs.p_incident, killed, injured) >= HARMLESS


def claim_of(text: Text, passage: Passage, outputs: Outputs) -> Claim:
    stance = STANCES[outputs.stances.index(max(outputs.stances))]
    _, killed, injured, day = outputs.tags.T
    _, has_killed, has_injured, has_day = (peak >= facts.LIKELY for peak in outputs.peaks)
    numerals = find_numerals(passage.text, text.language) if has_killed or has_injured else []
    p_incident = round(outputs.p_incident, 3)
    harms = p_incident >= facts.LIKELY and stance != "denial"
    lead = None
    if len(text.text) > facts.LONGEST_LEAD and len(said(text.text)) > facts.LONGEST_LEAD:
        marked = np.flatnonzero(outputs.tags[1:-1, 0] < facts.LIKELY) + 1
        lead = facts.lead_of(passage, marked.tolist())
    occurred_on = facts.day_of(passage, day, text.language, text.posted) if has_day else None
    if occurred_on and occurred_on < text.posted.date() - facts.RECENT and stance in ("report", "aftermath"):
        stance, p_incident = "past", 0.0
    roles = dict(zip(passage.held, outputs.roles, strict=True))
    if harms and not any(prediction.role == "main" for prediction in roles.values()):
        for at, prediction in roles.items():
            if prediction.role == "secondary" and facts.is_at_dateline(
                text.text, text.language, text.mentions[at]
            ):
                roles[at] = Prediction("main", prediction.p_place, prediction.p_place)
    return Claim(
        stance,
        TYPES[outputs.types[: INCIDENT_TYPES if harms else None].argmax()],
        occurred_on,
        facts.people(passage, killed, numerals) if has_killed else None,
        facts.people(passage, injured, numerals) if has_injured else None,
        bool(numerals) and facts.has_cue(passage.text, text.language, "correction"),
        p_incident,
        round(outputs.stances[STANCES.index("comment")], 3),
        lead,
        roles,
        outputs.vector,
    )
