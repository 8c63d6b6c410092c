"""Which column of a table holds which field of a post."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from burstmap.ingest.readers.values import dig

# The likeliest name comes first.
_NAMES = {
    "id": "id_str tweet_id status_id post_id id message_id article_id doc_id guid uuid uri",
    "created_at": "created_at created_at_utc tweet_created_at tweet_created created_utc date_time "
    "datetime_utc timestamp_utc published_at posted_at date_created created_date creation_date created_time "
    "date_published published_date publish_date publication_date pub_date tweet_date post_date tweet_time "
    "post_time date timestamp created published posted date_utc time_utc time day",
    "time": "time time_utc tweet_time post_time created_time time_of_day timestamp",
    "text": "extended_tweet.full_text full_text text tweet_text raw_content tweet tweet_content post_text "
    "content message body original_tweet tweets post headline headline_text title",
    "author": "screen_name user_screen_name author_username author_handle user_username username handle "
    "author user from_user author_name account user_id_str author_id user_id",
    "url": "tweet_url status_url post_url permalink url link",
    "language": "lang language tweet_language language_code",
    "retweet": "is_retweet retweet is_repost is_rt",
    "lon": "lon longitude lng long",
    "lat": "lat latitude",
}
_TWEET_MARKS = "tweet_id id_str tweet_url retweet_count is_retweet in_reply_to_status_id"


@lru_cache(maxsize=4096)
def squash(name: str) -> str:
    """Make "Tweet Id", "tweet_id" and "tweetID" one name."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


class Header:
    """A table's column names, or a record's keys, which match however they are spelled."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(names)
        self._squashed = {squash(name): name for name in reversed(self.names)}

    def find(self, *wanted: str) -> str | None:
        """Give the first of these columns that is there, as the file spells it."""
        for name in wanted:
            if found := name if name in self.names else self._squashed.get(squash(name)):
                return found
        return None

    def has(self, *wanted: str) -> bool:
        return all(map(self.find, wanted))

    def holds_tweets(self) -> bool:
        return self.find(*_TWEET_MARKS.split()) is not None

    def fields(self, mapped: Mapping[str, str]) -> dict[str, str]:
        """Give the column of each field that has one. A missing mapped column leaves its field out."""
        found = {field: self.find(*names.split()) for field, names in _NAMES.items()}
        if self.holds_tweets():
            found["author"] = found["author"] or self.find("name")
        for field, column in mapped.items():
            nested = "." in column and column.split(".")[0] in self.names
            found[field] = self.find(column) or (column if nested else None)
        if found["time"] == found["created_at"]:
            found["time"] = None
        return {field: column for field, column in found.items() if column}

    def lacks(self, mapped: Mapping[str, str]) -> str | None:
        """Say what keeps this from being a table of posts."""
        fields = self.fields(mapped)
        if absent := [column for field, column in mapped.items() if field not in fields]:
            return f"no column {absent[0]!r}, which --map names, among {self}"
        if needed := [field for field in ("text", "created_at") if field not in fields]:
            advice = " ".join(f"--map {field}=COLUMN" for field in needed)
            return f"no column for {' or '.join(needed)} among {self}; name it with {advice}"
        return None

    def __str__(self) -> str:
        shown = ", ".join(repr(name[:40]) for name in self.names[:40])
        return shown + (", ..." if len(self.names) > 40 else "") or "no columns"


class Row:
    """A record whose cells can be asked for by any spelling of their column."""

    def __init__(self, header: Header, record: dict[str, Any]) -> None:
        self._header, self._record = header, record

    def __getitem__(self, name: str) -> Any:
        return self._record.get(self._header.find(name) or name)


def cell(record: dict[str, Any], column: str | None) -> Any:
    """Give a column's value. A name with dots may also lead into nested objects."""
    if column is None:
        return None
    return record[column] if column in record else dig(record, *column.split("."))
