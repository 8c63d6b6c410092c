"""A memo that costs one dictionary look-up, for the loops that run on every word of every post."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

LIMIT = 250_000


class Memo(dict[Key, Value]):
    """`memo[key]` is `function(key)`. It starts afresh when full, so memory is bounded on any stream."""

    def __init__(self, function: Callable[[Key], Value]) -> None:
        self._function = function

    def __missing__(self, key: Key) -> Value:
        if len(self) >= LIMIT:
            self.clear()
        value = self[key] = self._function(key)
        return value
