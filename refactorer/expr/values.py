"""What evaluation works with: JSON values, and the answer "cannot determine"."""

from typing import Any, TypeAlias, TypeVar

Value: TypeAlias = Any
_T = TypeVar("_T")


class CannotDetermine(Exception):
    """The platform's documentation does not say what this gives."""


class WouldFail(CannotDetermine):
    """It has no value on any reading, as with an index past the end of a list."""


def is_number(value: Value) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def expect(value: Value, kind: type[_T], user: str) -> _T:
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise WouldFail(f"{user} was given {type_name(value)}")
    return value


def expect_number(value: Value, user: str) -> float:
    if not is_number(value):
        raise WouldFail(f"{user} was given {type_name(value)}")
    number: float = value
    return number


def type_name(value: Value) -> str:
    """As the editor names it."""
    if value is None:
        return "null"
    names = {bool: "boolean", int: "integer", float: "number", str: "string", list: "list"}
    return names.get(type(value), "object")


def equal(left: Value, right: Value) -> bool:
    if left is None or right is None:
        return left is right
    if type(left) is not type(right) and not (is_number(left) and is_number(right)):
        raise CannotDetermine(f"{type_name(left)} was compared with {type_name(right)}")
    return bool(left == right)
