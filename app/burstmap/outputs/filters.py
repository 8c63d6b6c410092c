"""The filters that choose events and stories, before anything is looked up."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from burstmap.database.vocabulary import TYPES, Method
from burstmap.errors import BurstmapError


@dataclass(frozen=True)
class Filters:
    """The options of `burstmap events`, as typed. From Python, `within` may also be GeoJSON."""

    stream: str = "default"
    method: str = Method.STORIES
    top: int | None = None
    near: str | None = None
    within: str | Mapping[str, Any] | None = None
    radius: str | None = None
    since: str | None = None
    until: str | None = None
    types: Iterable[str] | None = None
    min_killed: int | None = None
    min_voices: int | None = None


def known_types(given: Iterable[str]) -> list[str]:
    """Repeated or comma-separated types, in the vocabulary's order."""
    names = {name for value in given for name in value.lower().replace(",", " ").split()}
    if unknown := names - set(TYPES) or (not names and {""}):
        raise BurstmapError(f'There is no type "{min(unknown)}". The types are {", ".join(TYPES)}.')
    return [name for name in TYPES if name in names]
