"""Costs that may be only partly known, and the difference between two."""

from dataclasses import dataclass
from typing import Literal

from refactorer.tokens.counting import PREVIEW_THRESHOLD

Basis = Literal["counted", "sampled", "assumed"]


@dataclass(frozen=True, slots=True)
class Cost:
    low: int = 0
    high: int = 0

    @classmethod
    def exactly(cls, tokens: int) -> "Cost":
        return cls(tokens, tokens)

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.low + other.low, self.high + other.high)

    @property
    def middle(self) -> int:
        return (self.low + self.high) // 2

    def capped(self) -> "Cost":
        return Cost(min(self.low, PREVIEW_THRESHOLD), min(self.high, PREVIEW_THRESHOLD))


# The vendor's 2 to 5 KB a reply, at its own ratio of 4 bytes a token.
ASSUMED_REPLY = Cost(500, 1250)
ASSUMED_FIELD = Cost(5, 25)


@dataclass(frozen=True, slots=True)
class Saving:
    before: Cost
    after: Cost
    basis: Basis

    @property
    def saved(self) -> int:
        return self.before.middle - self.after.middle

    @property
    def saved_range(self) -> tuple[int, int]:
        """If every missing reply is small, and if every one is large."""
        ends = self.before.low - self.after.low, self.before.high - self.after.high
        return min(ends), max(ends)


NO_SAVING = Saving(Cost(), Cost(), "counted")
