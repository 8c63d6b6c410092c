"""Stretches of a file. The main process cuts them, and workers parse them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from datetime import time

from burstmap.ingest.post import Records, Reject
from burstmap.ingest.readers.collector import Collector
from burstmap.ingest.readers.read_options import ReadOptions
from burstmap.ingest.readers.times import as_day


@dataclass
class Chunk(ABC):
    file: str
    options: ReadOptions
    size: int = field(default=0, kw_only=True)  # the bytes on disk, or the given records, that it stands for

    def parse(self) -> Records:
        return self.collect().records

    def collect(self, limit: int | None = None) -> Collector:
        """Parse all of it, or only so many records."""
        collector = Collector(self.file, self.options)
        self.read(collector, limit)
        if collector.clock.at_midnight == {True}:  # sheets and data frames keep a date as its midnight
            collector.records.posts = [
                post._replace(created_at=as_day(post.created_at))
                if post.created_at.time() == time.min
                else post
                for post in collector.records.posts
            ]
        return collector

    @abstractmethod
    def read(self, into: Collector, limit: int | None) -> None: ...


@dataclass
class Rejected(Chunk):
    """What went wrong while a file was being cut."""

    rejects: list[Reject]

    def read(self, into: Collector, limit: int | None) -> None:
        into.records.rejects += self.rejects
