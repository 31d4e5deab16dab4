"""Constraints as DSL, with values on each side of their limits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from refactorer.english.constraints import Bound, Constraint, Excluded, OneOf, Pattern, TimeBound
from refactorer.english.topic import Topic
from refactorer.expr.evaluator import Scope, evaluate
from refactorer.expr.parser import parse_expression
from refactorer.expr.printer import print_expression
from refactorer.expr.tree import (
    Binary,
    Boolean,
    Call,
    Expr,
    Group,
    If,
    Lambda,
    ListOf,
    Name,
    Not,
    Null,
    Number,
    Text,
)
from refactorer.expr.values import CannotDetermine, Value

# Rules are tried at a fixed time, so that a plan does not depend on the day that it is made.
TRIAL_TIME = datetime(2031, 3, 9, 12, tzinfo=UTC)
IS_NULL = Binary("==", Name("value"), Null())
_SECONDS = {"day": 86400, "hour": 3600, "minute": 60}
_ZONE = "(Z|:[0-9.]+[+-][0-9:]+)$"
_LONGEST_PROBE = 100_000


def lets_in(rule: Expr, value: Value, now: datetime = TRIAL_TIME) -> bool | None:
    """None where that cannot be determined."""
    try:
        verdict = evaluate(rule, Scope({"value": value}, now.timestamp()))
    except CannotDetermine:
        return None
    return verdict if isinstance(verdict, bool) else None


def conjuncts(rule: Expr) -> list[Expr]:
    if isinstance(rule, Group):
        return conjuncts(rule.inner)
    if isinstance(rule, Binary) and rule.operator == "AND":
        return conjuncts(rule.left) + conjuncts(rule.right)
    return [rule]


def all_of(tests: Sequence[Expr]) -> Expr:
    rule = tests[0]
    for test in tests[1:]:
        rule = Binary("AND", rule, test)
    return rule


def tidied(tests: Sequence[Expr]) -> list[Expr]:
    """With `>= n` and `<= n` as `== n`."""
    exact = [
        test
        for test in tests
        if isinstance(test, Binary) and test.operator == ">=" and replace(test, operator="<=") in tests
    ]
    twins = [replace(test, operator="<=") for test in exact]
    return [
        replace(test, operator="==") if isinstance(test, Binary) and test in exact else test
        for test in tests
        if test not in twins
    ]


@dataclass(frozen=True)
class PolicyWriter:
    topic: Topic
    utc_offsets: tuple[float, float]
    time_kind: str  # how the value gives a time: "day", "moment", "either" or "unix"
    may_have_zone: bool = False
    is_read_exactly: bool = False  # something reads the value as it is spelled

    def is_loose(self, constraint: Constraint) -> bool:
        """Whether its test accepts more than its words do, so as to lock nobody out in any time zone."""
        if not isinstance(constraint, TimeBound) or constraint.date:
            return False
        low, high = self.utc_offsets
        return low != high or (low != 0 and self.time_kind in ("moment", "either"))

    def test(self, constraint: Constraint) -> Expr:
        if self._is_per_element(constraint):
            # `$ANY` is attested and `$ALL` is not, but `$FILTER` also says what an empty list gives.
            failing = Lambda("each", Not(Group(self._test_of(constraint, Name("each")))))
            return Binary("==", _length(Call("FILTER", (Name("value"), failing), is_method=True)), Number(0))
        return self._test_of(constraint, Name("value"))

    def probes(self, constraint: Constraint) -> tuple[list[Value], list[Value]]:
        """Values just inside the constraint, and values just outside."""
        inside, outside = self._probes_of(constraint)
        if self._is_per_element(constraint):
            return [[value] for value in inside], [[value] for value in outside]
        return inside, outside

    def _is_per_element(self, constraint: Constraint) -> bool:
        return self.topic.is_list and not (isinstance(constraint, Bound) and constraint.measure == "count")

    def _test_of(self, constraint: Constraint, value: Expr) -> Expr:
        match constraint:
            case Bound(measure, side, limit, strict):
                symbol = (">" if side == "min" else "<") + ("" if strict else "=")
                return Binary(symbol, value if measure == "value" else _length(value), Number(limit))
            case Excluded(number):
                return Binary("!=", value, Number(number))
            case OneOf((bool(truth),)):
                return Binary("==", value, Boolean(truth))
            case OneOf(values, ignores_case):
                ignores_case = (
                    ignores_case
                    and not self.is_read_exactly
                    and any(str(each).lower() != str(each).upper() for each in values)
                )
                options = (
                    Text(v.lower() if ignores_case else v) if isinstance(v, str) else Number(v)
                    for v in values
                )
                return Binary(
                    "IN", Call("LOWERCASE", (value,), True) if ignores_case else value, ListOf(tuple(options))
                )
            case Pattern(regex) if _forbids_one_case(constraint):
                # `$MATCH` may ignore case, and would then refuse the other case too.
                return Binary("==", Call("REPLACE", (value, Text(regex), Text("")), is_method=True), value)
            case Pattern(regex):
                matches = _length(Call("MATCH", (value, Text(regex), Boolean(True)), is_method=True))
                return Binary("==" if constraint.forbidden else ">", matches, Number(0))
        assert isinstance(constraint, TimeBound)
        return self._time_test(constraint, value)

    def _time_test(self, bound: TimeBound, value: Expr) -> Expr:
        if bound.date:
            limit = f'$PARSE_TIME("{bound.date}")' + " + 86400" * (bound.side == "max")
            return Binary(">=" if bound.side == "min" else "<", *self._in_one_unit(value, limit))
        is_about_days = self.time_kind == "day" or (bound.unit == "day" and abs(bound.amount) == 1)
        if is_about_days or (self.time_kind == "either" and not self.topic.has_time_of_day):
            return self._day_test(bound, value)
        if self.time_kind != "either":
            return self._moment_test(bound, value)
        has_clock = Binary(">", _length(value), Number(len("YYYY-MM-DD")))
        return Group(If(has_clock, self._moment_test(bound, value), self._day_test(bound, value)))

    def _moment_test(self, bound: TimeBound, value: Expr) -> Expr:
        is_min = bound.side == "min"
        # A time without a zone may be on the earliest or the latest clock in use.
        zone = min(self.utc_offsets[0], 0) if is_min else max(self.utc_offsets[1], 0)
        exact = (bound.amount, _SECONDS[bound.unit])
        limit = _from_now(exact, (0 if self.time_kind == "unix" else zone, 3600))
        if zone and self.may_have_zone:
            zones = Call("MATCH", (value, Text(_ZONE), Boolean(True)), is_method=True)
            limit = f"(IF {print_expression(_length(zones))} > 0 THEN {_from_now(exact)} ELSE {limit})"
        return Binary(">=" if is_min else "<=", *self._in_one_unit(value, limit))

    def _day_test(self, bound: TimeBound, value: Expr) -> Expr:
        """Both sides go through the same parser, so whatever time of day it gives a date cancels out."""
        is_min = bound.side == "min"
        runs_to_midnight = not is_min and self.time_kind != "day"
        offsets: list[tuple[float, int]] = [(bound.amount, _SECONDS[bound.unit]), (runs_to_midnight, 86400)]
        if bound.unit == "day":
            offsets = [(bound.amount + runs_to_midnight, 86400)]
        now = _from_now(*offsets, (self.utc_offsets[0 if is_min else 1], 3600))
        day = f'$PARSE_TIME($FORMAT_TIME({now}, "%Y-%m-%d"))'
        return Binary(">=" if is_min else "<" if runs_to_midnight else "<=", *self._in_one_unit(value, day))

    def _in_one_unit(self, value: Expr, seconds: str) -> tuple[Expr, Expr]:
        limit = parse_expression(seconds)
        if self.time_kind != "unix":
            return Call("PARSE_TIME", (value,)), limit
        return value, limit if self.topic.ticks_a_second == 1 else Binary("*", limit, Number(1000))

    def _probes_of(self, constraint: Constraint) -> tuple[list[Value], list[Value]]:
        match constraint:
            case Bound(measure, side, limit, strict):
                step = (0.01 if measure == "value" and self.topic.kind == "number" else 1) * (
                    1 if side == "max" else -1
                )
                sizes = (round(limit - step, 9), limit) if strict else (limit, round(limit + step, 9))
                inside, outside = (self._of_size(measure, size) for size in sizes)
                return inside, outside
            case Excluded(number):
                return [], [number]
            case OneOf(values):
                first = values[0]
                other = (
                    not first
                    if isinstance(first, bool)
                    else "anything else"
                    if isinstance(first, str)
                    else None
                )
                return list(values), [max(map(float, values)) + 1 if other is None else other]
            case Pattern():
                other_case = constraint.bad.swapcase()
                is_let_in = _forbids_one_case(constraint) and not re.search(constraint.regex, other_case)
                return [*[constraint.good] * bool(constraint.good), *[other_case] * is_let_in], [
                    constraint.bad
                ]
        assert isinstance(constraint, TimeBound)
        origin = datetime.fromisoformat(f"{constraint.date}T12:00Z") if constraint.date else TRIAL_TIME
        limit_time = origin + timedelta(seconds=constraint.amount * _SECONDS[constraint.unit])
        outward = timedelta(days=1 if constraint.side == "max" else -1)
        test = self._time_test(constraint, Name("value"))
        beyond = [self.written(limit_time + outward * days) for days in (1, 2, 3)]
        # What is kept out must be so at any hour, and what is let in must be today somewhere.
        hours = [TRIAL_TIME + timedelta(minutes=minutes) for minutes in (-720, 719)]
        low, high = self.utc_offsets
        shift = timedelta(
            hours=0 if constraint.date else max(low, 0) if constraint.side == "min" else min(high, 0)
        )
        refused = [value for value in beyond if not any(lets_in(test, value, now) for now in hours)]
        return [self.written(limit_time + shift)], refused[:1]

    def _of_size(self, measure: str, size: float) -> list[Value]:
        if measure == "value":
            return [size]
        if not 0 <= size <= _LONGEST_PROBE:
            return []
        return ["a" * int(size) if measure == "length" else [1 if self.topic.is_numeric else "a"] * int(size)]

    def written(self, moment: datetime) -> Value:
        if self.time_kind == "unix":
            return int(moment.timestamp()) * self.topic.ticks_a_second
        return (
            moment.isoformat().replace("+00:00", "Z")
            if self.time_kind == "moment"
            else moment.date().isoformat()
        )


def _forbids_one_case(pattern: Pattern) -> bool:
    letters = re.sub(r"\\.|A-Za-z|a-zA-Z", "", pattern.regex)
    is_a_domain = pattern.regex.startswith("@")
    return pattern.forbidden and not is_a_domain and letters.lower() != letters.upper()


def _length(value: Expr) -> Expr:
    return Call("LENGTH", (value,), is_method=True)


def _from_now(*offsets: tuple[float, int]) -> str:
    terms = (
        f" {'+' if count > 0 else '-'} {abs(count):g} * {seconds}" for count, seconds in offsets if count
    )
    return "$TIME()" + "".join(terms)
