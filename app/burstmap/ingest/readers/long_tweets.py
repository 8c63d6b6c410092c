"""Twitter's account archive cuts a long tweet short, and keeps its whole text in a file beside it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

import orjson

from burstmap.ingest.post import Post
from burstmap.ingest.readers import limits, values
from burstmap.ingest.readers.chunks import Chunk, Rejected
from burstmap.ingest.readers.collector import Collector, reject
from burstmap.ingest.readers.inputs import Input

NOTES = "note-tweet.js"
_TWEETS = re.compile(r"(community-)?tweets?(-part\d+)?\.js")
# A reply's note lacks the handles that it answers, and the cut may be followed by a link.
_CUT_SHORT = re.compile(r"((?:@\w+ )*+)(.+?)…(?:\s*https://t\.co/\w+)*", re.DOTALL)
_SECONDS_APART = (0, -1, 1, -2, 2)  # a note has no tweet's id, only a time close to its tweet's


@dataclass
class Completed(Chunk):
    tweets: Chunk
    notes: dict[int, list[str]]  # by Unix time

    def read(self, into: Collector, limit: int | None) -> None:
        self.tweets.read(into, limit)
        into.records.posts = [post._replace(text=self._whole(post)) for post in into.records.posts]

    def _whole(self, post: Post) -> str:
        if cut := _CUT_SHORT.fullmatch(post.text):
            handles, start = cut.groups()
            for apart in _SECONDS_APART:
                for note in self.notes.get(int(post.created_at.timestamp()) + apart, ()):
                    bare = re.sub(r"^(@\w+ )*", "", note)
                    if _without_links(bare).startswith(_without_links(start)):
                        return handles + bare
        return post.text


def completed(file: Input, chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    """The same chunks, with whole texts if this is an archive's file of tweets."""
    notes_file = file.beside(NOTES) if _TWEETS.fullmatch(PurePosixPath(file.name).name) else None
    if notes_file is None:
        yield from chunks
        return
    notes = _read_notes(notes_file)
    chunk = None
    for chunk in chunks:
        yield Completed(chunk.file, chunk.options, chunk, notes or {})
    if chunk and notes is None:
        reason = "it is damaged or too large, so long tweets stay cut short"
        yield Rejected(notes_file.name, chunk.options, [reject(0, reason)])


def _read_notes(file: Input) -> dict[int, list[str]] | None:
    script = bytearray()
    for block in file.text(None):
        script += block
        if len(script) > limits.NOTES_BYTES:
            return None
    notes = defaultdict(list)
    try:
        for entry in orjson.loads(script.partition(b"=")[2].strip().removesuffix(b";")):
            note = entry["noteTweet"]
            second = int(datetime.fromisoformat(note["createdAt"]).timestamp())
            if len(text := note["core"]["text"]) <= limits.TEXT_CHARACTERS:
                notes[second].append(values.storable(values.unescape(text)))
    except (AttributeError, LookupError, TypeError, ValueError):
        return None
    return notes


def _without_links(text: str) -> str:
    """The two files may shorten one link differently."""
    return " ".join(re.sub(r"https?://\S*", "", text).split())
