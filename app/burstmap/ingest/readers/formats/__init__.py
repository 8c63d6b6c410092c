"""What records mean. To add a format, write a module like these and put it in one of the two lists."""

from collections.abc import Callable
from functools import lru_cache
from typing import Protocol

from burstmap.ingest.readers.collector import Collector, Record
from burstmap.ingest.readers.columns import Header, Row
from burstmap.ingest.readers.formats import (
    bluesky,
    hydrator,
    jetstream,
    mastodon,
    rtweet,
    snscrape,
    twarc_csv,
    twint,
    twitter_notices,
    twitter_v1,
    twitter_v2,
    twitter_web,
)
from burstmap.ingest.readers.formats.plain import Plain
from burstmap.ingest.readers.read_options import RecordError


class NestedFormat(Protocol):
    def recognises(self, keys: frozenset[str]) -> bool: ...
    def read(self, record: Record, into: Collector) -> None: ...


class TableFormat(Protocol):
    def recognises(self, header: Header) -> bool: ...
    def read(self, row: Row, into: Collector) -> None: ...


NESTED: list[NestedFormat] = [
    twitter_v1,
    twitter_v2,
    twitter_web,
    twitter_notices,
    snscrape,
    mastodon,
    bluesky,
    jetstream,
]
TABLES: list[TableFormat] = [
    twarc_csv,
    twint,
    rtweet,
    hydrator,
]

# The keys under which APIs and exporters put a record, or a list of them.
ENVELOPES = (
    "data",
    "tweet",
    "tweets",
    "statuses",
    "posts",
    "feed",
    "results",
    "items",
    "articles",
    "records",
)

Reader = Callable[[Record, Collector], None]
Mapped = tuple[tuple[str, str], ...]  # the pairs of --map


def read_value(value: object, into: Collector) -> None:
    """Read a JSON value: a record of any format, or a list of them."""
    if isinstance(value, list):
        for item in value:
            into.attempt(read_value, item)
    elif isinstance(value, dict):
        reader_for(tuple(value), tuple(into.options.columns.items()))(value, into)
    else:
        raise RecordError("it is not a JSON object")


@lru_cache(maxsize=256)
def reader_for(keys: tuple[str, ...], mapped: Mapped) -> Reader:
    """Choose by keys alone, so that the choice is made once for all the records that share them."""
    table = table_reader(keys, mapped)
    if table and mapped:
        return table
    for candidate in NESTED:
        if candidate.recognises(frozenset(keys)):
            return candidate.read
    return table or _read_envelope


@lru_cache(maxsize=16)
def table_reader(names: tuple[str, ...], mapped: Mapped) -> Reader | None:
    header = Header(names)
    for candidate in TABLES:
        if not mapped and candidate.recognises(header):
            return lambda record, into: candidate.read(Row(header, record), into)
    return None if header.lacks(dict(mapped)) else Plain(header, dict(mapped))


def _read_envelope(record: Record, into: Collector) -> None:
    contents = [record[key] for key in ENVELOPES if isinstance(record.get(key), dict | list)]
    if not contents:
        raise RecordError(Header(record).lacks(into.options.columns))
    for content in contents:
        read_value(content, into)
