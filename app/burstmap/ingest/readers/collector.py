"""Where formats put what they find. Every value is checked here, so that a format need only point at it."""

import re
import reprlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import orjson

from burstmap.ingest.post import Deletion, Post, Records, Reject
from burstmap.ingest.readers import limits, values
from burstmap.ingest.readers.read_options import ReadOptions, RecordError
from burstmap.ingest.readers.times import Clock

Record = dict[str, Any]

_TWEET_LINK = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/[\w/]+/status(?:es)?/(\d{1,20})(?![\d.,])")
# Exporters dress a tweet's id up as text, to keep spreadsheets from rounding it.
_DRESSED_ID = re.compile(r"""(?:x|'|ID:? ?|=?")(\d+)["']?""")
_HANDLE = re.compile(r"(?!\d+$)\w{1,20}", re.ASCII)


def reject(line: int, reason: str, record: object = "") -> Reject:
    if isinstance(record, bytes):
        record = record[: 4 * limits.REJECT_CHARACTERS].decode(errors="backslashreplace")
    if not isinstance(record, str):
        try:
            record = orjson.dumps(record, default=str).decode()
        except TypeError:
            record = reprlib.repr(record)
    return Reject(line, values.storable(reason), values.storable(record[: limits.REJECT_CHARACTERS]))


class Collector:
    def __init__(self, file: str, options: ReadOptions) -> None:
        self.records = Records(values.storable(file))
        self.options = options
        self.clock = Clock(options.timezone, options.date_order)
        self.line = 0
        self.recognised = False  # whether any record had the shape of a post, readable or not
        self.zeros_mean_rounded = False

    def attempt(self, read: Callable[[Any, "Collector"], None], record: Any, raw: object = None) -> None:
        """Read one record, which becomes a reject if that fails."""
        try:
            read(record, self)
        except RecordError as error:
            self.reject(str(error), raw or record)
        except RecursionError:
            self.reject(limits.TOO_DEEP, raw or record)
        except (AttributeError, LookupError, TypeError, ValueError):
            # Any field may hold any type, and a format that checked each one would be unreadable.
            self.reject("a field is missing or has the wrong type", raw or record)

    def post(
        self,
        source: str,
        *,
        post_id: object,
        created_at: object,
        text: object,
        author: object = None,
        url: object = None,
        language: object = None,
        retweet: bool = False,
        point: values.Point | None = None,
        escaped: bool = True,
    ) -> None:
        """Add a post. `escaped` says that the text may hold HTML entities."""
        self.recognised = True
        body = _text(text, escaped)
        moment = self.clock.read(created_at)
        who = (values.name(author, "author") or "").removeprefix("@") or None
        link = values.link(url)
        given = values.name(post_id, "id")
        key = self._exact_id(source, given, link)
        if key is None:
            # What is left of a rounded id still tells two posts apart.
            key = values.derived_id(_remains(given), moment, who, body, link, point)
            self.records.derived_ids += 1
        elif source == "twitter" and key.isdecimal() and not _TWEET_LINK.match(link or ""):
            link = f"https://twitter.com/{who if who and _HANDLE.fullmatch(who) else 'i'}/status/{key}"
        retweet = retweet or body.startswith("RT @")
        lon, lat = point or (None, None)
        source = self.options.source or source
        post = Post(source, key, moment, body, who, link, values.language(language), retweet, lon, lat)
        self.records.posts.append(post)

    def notice(self) -> None:
        self.records.notices += 1

    def delete(self, source: str, *, post_id: object = None, author: object = None) -> None:
        key, who = values.name(post_id, "id"), values.name(author, "author")
        if key is None and who is None:
            raise RecordError("the delete notice names no post")
        self.records.deletions.append(Deletion(self.options.source or source, key, who))
        self.notice()

    def reject(self, reason: str, record: object = "") -> None:
        self.records.rejects.append(reject(self.line, reason, record))

    def _exact_id(self, source: str, given: str | None, link: str | None) -> str | None:
        if source == "twitter" and given and (dressed := _DRESSED_ID.fullmatch(given)):
            given = dressed[1]
        key = given and values.exact_id(given)
        if key and self.zeros_mean_rounded and values.ends_in_zeros(key):
            key = None
        if key is None and source == "twitter" and (match := _TWEET_LINK.match(link or "")):
            return match[1]
        return key


def _text(value: object, escaped: bool) -> str:
    if value is None or value != value:  # pandas writes NaN for a missing text
        raise RecordError("it has no text")
    if isinstance(value, dict | list):
        raise RecordError("its text is an object or a list")
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    if len(text) > limits.TEXT_CHARACTERS:
        raise RecordError(f"its text is longer than {limits.TEXT_CHARACTERS:,} characters")
    return values.storable(values.unescape(text) if escaped else text)


def _remains(rounded: str | None) -> float | None:
    with suppress(ValueError):
        return float((rounded or "").replace(",", "."))
    return None
