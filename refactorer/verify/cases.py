"""Whether the order of a decision's cases can matter."""

from collections.abc import Sequence
from itertools import combinations

from refactorer.expr.values import is_number
from refactorer.verify.terms import Term, conjuncts


def are_exclusive(conditions: Sequence[Term]) -> bool:
    """Whether no two can hold at once."""
    return all(
        any(_contradicts(a, b) or _contradicts(b, a) for a in conjuncts(one) for b in conjuncts(other))
        for one, other in combinations(conditions, 2)
    )


def _contradicts(one: Term, other: Term) -> bool:
    if one.kind == "not":
        return one.parts[0] is other
    if one.kind != "binary" or other.kind != "binary":
        return False
    if (one.label, other.label) == ("==", "!="):
        return one.parts == other.parts
    if {one.label, other.label} <= {"<", "<="}:
        return one.parts[0] is other.parts[1] and _is_empty_range(other, one)
    allowed, others = _allowed(one), _allowed(other)
    return one.parts[0] is other.parts[0] and bool(allowed and others) and allowed.isdisjoint(others)


def _is_empty_range(lower: Term, upper: Term) -> bool:
    low, high = lower.parts[0], upper.parts[1]
    if low is high:
        return "<" in (lower.label, upper.label)
    are_numbers = all(each.kind == "constant" and is_number(each.label[0]) for each in (low, high))
    return are_numbers and low.label[0] > high.label[0]


def _allowed(test: Term) -> set[Term]:
    """The constants that the test's left side must be one of. Empty for any other test."""
    right = test.parts[1]
    values = (
        {right}
        if test.label == "=="
        else set(right.parts)
        if (test.label, right.kind) == ("IN", "list")
        else set()
    )
    return values if all(each.kind == "constant" for each in values) else set()
