"""Which detected event reports which listed one, and the paper's measures over these matches."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Place = Sequence[int]  # ids from its country down to itself
PlaceType = Literal["A", "B", "wrong"]


@dataclass(frozen=True)
class Listed:
    line: int
    description: str
    start: datetime | None
    end: datetime | None
    own: Sequence[Place]
    related: Sequence[Place]


@dataclass(frozen=True)
class Detected:
    event_id: int
    window_start: datetime
    window_end: datetime
    synopsis: str
    place_name: str | None
    place: Place  # empty if it has none


@dataclass(frozen=True)
class Match:
    event: Detected
    item: Listed
    similarity: float

    @property
    def place_type(self) -> PlaceType | None:
        """A is where it happened, and B a place that is only related. None if the list does not say."""
        if not self.item.own:
            return None
        if any(nested(self.event.place, place) for place in self.item.own):
            return "A"
        return "B" if any(nested(self.event.place, place) for place in self.item.related) else "wrong"


@dataclass(frozen=True)
class Measures:
    """A share is None when there is nothing to take it of."""

    detected: int
    confirmed: int
    precision: float | None
    listed: int
    found: int
    recall: float | None
    placed: int
    type_a: float | None
    type_b: float | None


def nested(one: Place, other: Place) -> bool:
    return bool(one) and (one[-1] in other or other[-1] in one)


def match(
    events: Sequence[Detected],
    event_vectors: Vectors,
    items: Sequence[Listed],
    item_vectors: Vectors,
    tolerance: timedelta,
    least_similarity: float,
) -> list[Match]:
    """Each event maps to the closest in meaning of the items of its time, if that is close enough."""
    slack = tolerance.total_seconds()
    starts = np.array([item.start.timestamp() - slack if item.start else -np.inf for item in items])
    ends = np.array([item.end.timestamp() + slack if item.end else np.inf for item in items])
    matches = []
    for event, vector in zip(events, event_vectors, strict=True):
        [timely] = np.nonzero(
            (starts < event.window_end.timestamp()) & (ends > event.window_start.timestamp())
        )
        similarities = item_vectors[timely] @ vector
        if len(timely) and similarities.max() >= least_similarity:
            matches.append(Match(event, items[timely[similarities.argmax()]], float(similarities.max())))
    return matches


def measure(events: Sequence[Detected], items: Sequence[Listed], matches: Sequence[Match]) -> Measures:
    found = len({id(one.item) for one in matches})
    types = [one.place_type for one in matches if one.place_type]
    return Measures(
        detected=len(events),
        confirmed=len(matches),
        precision=_share(len(matches), len(events)),
        listed=len(items),
        found=found,
        recall=_share(found, len(items)),
        placed=len(types),
        type_a=_share(types.count("A"), len(types)),
        type_b=_share(types.count("B"), len(types)),
    )


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None
