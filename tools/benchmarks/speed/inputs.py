"""The files that the benchmark loads: real streams, and larger ones that are made from them."""

import gzip
import hashlib
import re
from datetime import UTC, datetime, time, timedelta
from functools import cached_property
from itertools import count, islice

import orjson

from tools.benchmarks.speed.wording import Wordings

TIMES = 10
POSTS_A_DAY = 250_000
DAY = timedelta(days=1)
HARM = re.compile("kill|dead|quake|flood|crash")


class Inputs:
    def __init__(self, data, folder, scale):
        self.data, self.scale, self._folder = data, scale, folder

    def scaled(self, share):
        return Inputs(self.data, self._folder, share * self.scale)

    def real(self, name):
        whole = self.data / f"streams/{name}.jsonl.gz"
        if self.scale == 1:
            return whole
        return self._file(name, lambda: map(_fields, self._read(name)))

    def long(self):
        """Ten wordings, one after the other."""
        return self._file("long", lambda: self._days(-TIMES * self._span, 0))

    def month(self):
        """The last 30 days of `long`."""
        return self._file("month", lambda: self._days(-30, 0))

    def next_day(self, day):
        """One of the days that follow `long`."""
        return self._file(f"day{day}", lambda: self._days(day, day + 1))

    def dense(self):
        """Ten wordings side by side, at 250,000 posts a day."""

        def posts():
            step = DAY / POSTS_A_DAY
            rows = zip(*(self._wordings[n] for n in range(TIMES)), strict=True)
            texts = (text for row in rows for text in row)
            return ((self._start + n * step, text) for n, text in enumerate(texts))

        return self._file("dense", posts)

    def crowd(self, size):
        """So many posts of a hashtag stream in one day. When it has no more, other authors reword it."""

        def posts():
            real = self._read("ukraine")
            texts, authors = ([post[field] for post in real] for field in ("text", "author"))
            yield from zip(texts, authors, strict=True)
            wordings = Wordings(texts)
            for number in count():
                yield from zip(wordings[number], (f"{name}_{number}" for name in authors), strict=True)

        def dated():
            start = datetime(2022, 2, 27, tzinfo=UTC)
            return ((start + n * DAY / size, *post) for n, post in enumerate(islice(posts(), size)))

        return self._file(f"crowd{size}", dated)

    def pairs(self, hours):
        """Two headlines an hour, all with a word of harm, which are the slowest to read."""

        def posts():
            texts = (post["text"] for post in self._read("headlines-train") if HARM.search(post["text"]))
            start, step = datetime(2015, 1, 1, tzinfo=UTC), timedelta(minutes=30)
            return ((start + n * step, text) for n, text in enumerate(islice(texts, 2 * hours)))

        return self._file(f"pairs{hours}", posts)

    def _days(self, first, end):
        """Days of the wire in one wording after another, counted from the end of `long`."""
        since, until = (self._start + (TIMES * self._span + day) * DAY for day in (first, end))
        for number in range(max(TIMES + first // self._span, 0), TIMES + (end - 1) // self._span + 1):
            times = (at + number * self._span * DAY for at in self._times)
            posts = zip(times, self._wordings[number], strict=True)
            yield from (post for post in posts if since <= post[0] < until)

    def _file(self, name, posts):
        """The ids are as random as the wire's, which is the worst case for an index."""
        path = self._folder / f"{name}-{self.scale:g}.jsonl.gz"
        if not path.exists():
            self._folder.mkdir(parents=True, exist_ok=True)
            with gzip.open(path.with_suffix(".part"), "wb", compresslevel=1) as out:
                numbered = enumerate(posts())
                while batch := list(islice(numbered, 10_000)):
                    out.write(b"".join(_line(f"{name} {n}", *post) for n, post in batch))
            path.with_suffix(".part").rename(path)
        return path

    def _read(self, name):
        with gzip.open(self.data / f"streams/{name}.jsonl.gz") as file:
            lines = file.readlines()
        return [orjson.loads(line) for line in lines[: round(self.scale * len(lines))]]

    @cached_property
    def _posts(self):
        return self._read("wire")

    @cached_property
    def _times(self):
        return [datetime.fromisoformat(post["created_at"]) for post in self._posts]

    @cached_property
    def _texts(self):
        return [post["text"] for post in self._posts]

    @cached_property
    def _wordings(self):
        return Wordings(self._texts)

    @cached_property
    def _start(self):
        first = min(self._times)
        return datetime.combine(first.date(), time.min, first.tzinfo)

    @cached_property
    def _span(self):
        """In days."""
        return (max(self._times) - self._start) // DAY + 1


def uncompressed_bytes(path):
    with gzip.open(path) as file:
        return sum(map(len, iter(lambda: file.read(2**20), b"")))


def _fields(post):
    return post["created_at"], post["text"], post.get("author")


def _line(key, created_at, text, author=None):
    post_id = hashlib.blake2b(key.encode(), digest_size=7).hexdigest()
    options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_OMIT_MICROSECONDS | orjson.OPT_UTC_Z
    post = {"id": post_id, "created_at": created_at, "text": text} | ({"author": author} if author else {})
    return orjson.dumps(post, option=options)
