"""Parse pieces of JSON, each of which should be one record."""

import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

import orjson

from burstmap.ingest.post import Post
from burstmap.ingest.readers import limits, values, wording
from burstmap.ingest.readers.collector import Collector
from burstmap.ingest.readers.formats import Mapped, read_value, reader_for
from burstmap.ingest.readers.formats.plain import Plain
from burstmap.ingest.readers.read_options import NOT_TEXT, RecordError

_LENIENT = json.JSONDecoder(strict=False)
_BETWEEN_VALUES = re.compile(r"[\s,\0\ufeff]*")
_LAST_COMMA = re.compile(r",\s*+\}\s*+\Z")
_SIMPLE_NAME = re.compile(r"[\w:/-]{1,200}")
_BASIC_FIELDS = {(field, (field,)) for field in ("id", "created_at", "text", "author")}


def read_json(pieces: Iterable[tuple[int, bytes]], into: Collector) -> None:
    """Read numbered pieces. Tidy records of the plain format, the bulk of large loads, take a short cut."""
    source = into.options.source or "plain"
    add = into.records.posts.append
    mapped = tuple(into.options.columns.items())
    last_keys, basic, published = None, False, False
    for line, piece in pieces:
        try:
            record = orjson.loads(piece)
        except orjson.JSONDecodeError:
            record = None
        if type(record) is dict:
            keys = tuple(record)
            if keys != last_keys:
                last_keys, (basic, published) = keys, _is_basic(keys, mapped)
            if (
                basic
                and (post := _tidy_post(source, record))
                and not (published and wording.DASH.search(post.text))
            ):
                add(post)
                continue
        into.line = line
        # orjson turns an integer of more than 64 bits into a float.
        if record is None or type(values.dig(record, "id")) is float:
            into.attempt(_read_leniently, piece)
        else:
            into.attempt(read_value, record, piece)


@lru_cache(maxsize=256)
def _is_basic(keys: tuple[str, ...], mapped: Mapped) -> tuple[bool, bool]:
    """Say whether these are the plain format's own fields, and whether a publisher is named beside them."""
    reader = reader_for(keys, mapped)
    if not isinstance(reader, Plain) or reader.source != "plain" or "id" not in reader.fields:
        return False, False
    others = {item for item in reader.fields.items() if item[0] != "publisher"}
    return others <= _BASIC_FIELDS, "publisher" in reader.fields


def _tidy_post(source: str, record: dict[str, Any]) -> Post | None:
    """Give what the collector would, for a record that needs none of its repairs."""
    post_id, text, author = record["id"], record["text"], record.get("author")
    if type(post_id) is int:
        post_id = str(post_id)
    try:
        moment = datetime.fromisoformat(record["created_at"])
        tidy = (
            moment.tzinfo is UTC
            and moment.year in limits.YEARS
            and record["created_at"][13] == ":"
            and type(text) is str
            and len(text) <= limits.TEXT_CHARACTERS
            and "\0" not in text
            and "<" not in text
            and (bare := text.strip())[-1] != "]"
            and bare not in wording.NO_TEXTS
            and ((post_id.isalnum() and len(post_id) <= 200) or _SIMPLE_NAME.fullmatch(post_id))
            and post_id not in values.MISSING
            and (
                author is None or (author.isalnum() and len(author) <= 200) or _SIMPLE_NAME.fullmatch(author)
            )
            and author not in values.MISSING
        )
    except (AttributeError, IndexError, TypeError, ValueError):
        return None
    if not tidy:
        return None
    if "&" in text:
        text = values.unescape(text)
    return Post(source, post_id, moment, text, author, None, None, text.startswith("RT @"))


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
