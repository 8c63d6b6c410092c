"""What became of the records that were read."""

from collections import Counter
from dataclasses import dataclass, field, fields
from typing import Self


@dataclass
class Summary:
    loaded: int = 0  # new posts, those set aside included
    duplicate: int = 0
    notices: int = 0
    removed: int = 0  # posts that a notice or `forget` keeps out
    frozen: int = 0  # posts of pruned windows
    deleted: int = 0  # stored posts that a notice took away
    clashing: int = 0  # duplicates by id that look like other posts
    derived_ids: int = 0
    set_aside: Counter[str] = field(default_factory=Counter)
    reject_reasons: Counter[str] = field(default_factory=Counter)  # each batch's, under its first reason
    failures: list[str] = field(default_factory=list)  # one message for each file that could not be read

    @property
    def rejected(self) -> int:
        return self.reject_reasons.total()

    @property
    def read(self) -> int:
        return self.loaded + self.duplicate + self.rejected + self.removed + self.frozen

    def __iadd__(self, other: Self) -> Self:
        for part in fields(self):
            setattr(self, part.name, getattr(self, part.name) + getattr(other, part.name))
        return self

    def lines(self) -> list[str]:
        reasons = ", ".join(f"{count:,} {name}" for name, count in sorted(self.set_aside.items()))
        headline = (
            f"{self.read:,} read, {self.loaded:,} loaded, {self.duplicate:,} duplicate, "
            f"{self.set_aside.total():,} set aside{f' ({reasons})' if reasons else ''}, "
            f"{self.rejected:,} rejected."
        )
        remarks = {
            "Notices, which are no posts: {:,}.": self.notices,
            "Stored posts removed by delete notices: {:,}.": self.deleted,
            "Posts left out because they were deleted or forgotten: {:,}.": self.removed,
            "Posts left out because their windows are pruned: {:,}.": self.frozen,
            "Ids that were missing or rounded, and were derived from the content: {:,}.": self.derived_ids,
            "Duplicates by id whose time and text differ: {:,}. If each file numbers its own posts, load "
            "each with a --source of its own.": self.clashing,
        }
        examples = [
            f"The view burstmap.rejects has each rejected record. One of them: {reason}"
            for reason, _ in self.reject_reasons.most_common(1)
        ]
        return [headline, *examples, *(remark.format(count) for remark, count in remarks.items() if count)]
