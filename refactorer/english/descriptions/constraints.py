"""The kinds of rule that a description can state."""

from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

Side: TypeAlias = Literal["min", "max"]
Measure: TypeAlias = Literal["value", "length", "count"]


def opposite(side: Side) -> Side:
    return "max" if side == "min" else "min"


@dataclass(frozen=True)
class Bound:
    measure: Measure
    side: Side
    limit: int | float
    strict: bool = False
    unit: str = field(default="", compare=False)
    hint: str = field(default="", compare=False)  # carries a unit that the rest does not give
    is_guess: bool = field(default=False, compare=False)  # nothing says that the value is in that unit

    def negated(self) -> "Bound":
        return replace(self, side=opposite(self.side), strict=not self.strict)


@dataclass(frozen=True)
class Excluded:
    value: int | float


@dataclass(frozen=True)
class OneOf:
    values: tuple[str | int | float | bool, ...]
    ignores_case: bool = False
    hint: str = field(default="", compare=False)
    is_bare: bool = field(default=False, compare=False)  # plain words, with nothing that calls them values
    is_guess: bool = field(default=False, compare=False)  # the last two may be one value


@dataclass(frozen=True)
class Pattern:
    regex: str
    says: str = field(compare=False)  # completes "It must ..."
    good: str = field(compare=False)
    bad: str = field(compare=False)
    hint: str = field(default="", compare=False)  # without one, the words that stated it stay
    forbidden: bool = False  # the text must not match
    time_kind: Literal["", "day", "moment", "either", "other"] = ""  # "other": `$PARSE_TIME` cannot read it


@dataclass(frozen=True)
class TimeBound:
    side: Side
    amount: int  # from now, inclusive; below zero is the past
    unit: Literal["day", "hour", "minute"] = "day"
    says: str = field(default="", compare=False)  # set where the limit is only close, as for months
    date: str = ""  # to count from, in place of now


@dataclass(frozen=True)
class Unenforced:
    """Understood, but no rule can check it, so its words stay."""


Constraint: TypeAlias = Bound | Excluded | OneOf | Pattern | TimeBound | Unenforced


@dataclass(frozen=True)
class Predicate:
    """A phrase that says something of the value, such as `at most 5 days`."""

    end: int
    holds: tuple[Constraint, ...]
    fails: tuple[Constraint, ...] | None = None  # what its denial requires, if that can be said
    is_exhaustive: bool = False  # it is a rule even after "can be"
    stands_alone: bool = False  # it is a rule even without "must be"

    @property
    def is_of_a_text(self) -> bool:
        """A length or a format can only be about a text, where a number may be about anything."""
        return all(
            isinstance(each, Pattern) or getattr(each, "measure", "") == "length" for each in self.holds
        )

    @property
    def is_list(self) -> bool:
        return any(isinstance(each, OneOf) for each in self.holds)
