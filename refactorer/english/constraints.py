"""The kinds of rule that a description can state."""

from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

Side: TypeAlias = Literal["min", "max"]
Measure: TypeAlias = Literal["value", "length", "count"]


@dataclass(frozen=True)
class Bound:
    measure: Measure
    side: Side
    limit: int | float
    strict: bool = False
    unit: str = field(default="", compare=False)
    characters: str = field(default="", compare=False)  # those that are counted, as for a regex class
    hint: str = field(default="", compare=False)  # carries a unit that the rest does not give


@dataclass(frozen=True)
class Excluded:
    value: int | float


@dataclass(frozen=True)
class OneOf:
    values: tuple[str | int | float | bool, ...]
    ignores_case: bool = False
    hint: str = field(default="", compare=False)
    is_bare: bool = field(default=False, compare=False)  # plain words, with nothing that calls them values
    is_finished: bool = field(default=True, compare=False)  # by an "or", an "and" or a bracket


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
    amount: int  # from now; below zero is the past
    unit: str = "day"
    says: str = field(default="", compare=False)  # set where the limit is only close, as for months
    date: str = ""  # to count from, in place of now
    strict: bool = False


@dataclass(frozen=True)
class Relative:
    """A limit that is counted from another value, as in "at most 30 days after the start date"."""

    side: Side
    other: str  # empty for the one that was named before
    amount: int | float = 0
    unit: str = ""
    strict: bool = False


@dataclass(frozen=True)
class Unchecked:
    """It is understood, but no rule is written for it, so its words stay unless the slot's type says as much."""

    name: str
    step: int | float = 0  # of which the value is a multiple


Constraint: TypeAlias = Bound | Excluded | OneOf | Pattern | TimeBound | Relative | Unchecked
Limit: TypeAlias = Bound | TimeBound | Relative


def opposite(limit: Limit) -> Limit:
    return replace(limit, side="max" if limit.side == "min" else "min", strict=not limit.strict)


@dataclass(frozen=True)
class Predicate:
    """What a phrase says of the value. Either part is None if no constraints can say it."""

    holds: tuple[Constraint, ...] | None
    fails: tuple[Constraint, ...] | None = None  # what its denial requires
    stands_alone: bool = True  # it is a rule even without "must be"
    is_exhaustive: bool = False  # it is a rule even after "can be"
    subject: tuple[str, ...] = ()  # as in "the maximum loan period"
    is_glossed: bool = False  # it also explains its values
