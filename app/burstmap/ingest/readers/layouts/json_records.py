"""Parse pieces of JSON, each of which should be one record."""

import json
import re
from collections.abc import Iterable

import orjson

from burstmap.ingest.readers import values
from burstmap.ingest.readers.collector import Collector
from burstmap.ingest.readers.formats import read_value
from burstmap.ingest.readers.formats.short_cut import short_cut
from burstmap.ingest.readers.read_options import NOT_TEXT, RecordError

_LENIENT = json.JSONDecoder(strict=False)
_BETWEEN_VALUES = re.compile(r"[\s,\0\ufeff]*")
_LAST_COMMA = re.compile(r",\s*+\}\s*+\Z")


def read_json(pieces: Iterable[tuple[int, bytes]], into: Collector) -> None:
    add = into.records.posts.append
    mapped = tuple(into.options.columns.items())
    last_keys, tidy = None, None
    for line, piece in pieces:
        try:
            record = orjson.loads(piece)
        except orjson.JSONDecodeError:
            record = None
        if type(record) is dict:
            keys = tuple(record)
            if keys != last_keys:
                last_keys, tidy = keys, short_cut(keys, mapped, into.options.source, into.options.timezone)
            if tidy and (post := tidy(record)):
                add(post)
                continue
        into.line = line
        # orjson turns an integer of more than 64 bits into a float.
        if record is None or type(values.dig(record, "id")) is float:
            into.attempt(_read_leniently, piece)
        else:
            into.attempt(read_value, record, piece)


def _read_leniently(piece: bytes, into: Collector) -> None:
    """Read what orjson refuses and people still have: half emoji, NaN, stray commas, records run together."""
    try:
        text = piece.decode(errors="surrogatepass")
    except UnicodeDecodeError as error:
        raise RecordError("the record is cut off" if error.end == len(piece) else NOT_TEXT) from None
    text = _LAST_COMMA.sub("}", text)
    position = 0
    while (gap := _BETWEEN_VALUES.match(text, position)) and gap.end() < len(text):
        try:
            value, position = _LENIENT.raw_decode(text, gap.end())
        except ValueError:
            raise RecordError("it is not valid JSON, or is cut off") from None
        if not isinstance(value, dict | list):
            raise RecordError("it is not a JSON object")
        into.attempt(read_value, value)
