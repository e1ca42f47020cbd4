"""Token counts, and the limit on them."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Usage:
    calls: int = 0
    """Replies from the model, readable or not."""
    input_tokens: int = 0
    """All that it read, from the cache or not."""
    output_tokens: int = 0
    cached_tokens: int = 0
    """The part of the input that was read from the cache."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cached_tokens + other.cached_tokens,
        )


class Budget(Protocol):
    def check(self) -> None:
        """Raises MindUnavailable once the day's limit is reached."""

    def spent(self, tokens: int) -> None: ...
