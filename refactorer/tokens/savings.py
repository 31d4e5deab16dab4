"""Costs that may be only partly known, and the difference between two."""

from collections.abc import Iterable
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


@dataclass(frozen=True, slots=True)
class Total:
    """Savings added up. What was measured stays apart from what is assumed."""

    measured: int = 0
    assumed: tuple[int, int] = (0, 0)  # if every missing reply is small, and if every one is large

    @classmethod
    def of(cls, savings: Iterable[Saving]) -> "Total":
        parts = (
            cls(assumed=each.saved_range) if each.basis == "assumed" else cls(each.saved) for each in savings
        )
        return sum(parts, cls())

    def __add__(self, other: "Total") -> "Total":
        (low, high), (more_low, more_high) = self.assumed, other.assumed
        return Total(self.measured + other.measured, (low + more_low, high + more_high))

    def __mul__(self, factor: float) -> "Total":
        low, high = self.assumed
        return Total(round(self.measured * factor), (round(low * factor), round(high * factor)))

    @property
    def middle(self) -> int:
        return self.measured + sum(self.assumed) // 2


NO_SAVING = Saving(Cost(), Cost(), "counted")
