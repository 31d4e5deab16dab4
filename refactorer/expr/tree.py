"""The DSL's syntax tree. Two trees are equal when they say the same, wherever they were written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

Step: TypeAlias = str | int
DataPath: TypeAlias = tuple[Step, ...]

KEYWORDS = frozenset({"AND", "OR", "NOT", "IN", "IF", "THEN", "ELSE", "TRUE", "FALSE", "NULL"})
_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def is_identifier(text: str) -> bool:
    return _IDENTIFIER.fullmatch(text) is not None and text.upper() not in KEYWORDS


@dataclass(frozen=True, slots=True)
class Expr:
    start: int = field(default=0, compare=False, kw_only=True, repr=False)
    end: int = field(default=0, compare=False, kw_only=True, repr=False)


@dataclass(frozen=True, slots=True)
class Text(Expr):
    value: str
    written: str = field(default="", compare=False, repr=False)  # keeps escapes that we do not know


@dataclass(frozen=True, slots=True)
class Number(Expr):
    value: int | float


@dataclass(frozen=True, slots=True)
class Boolean(Expr):
    value: bool


@dataclass(frozen=True, slots=True)
class Null(Expr):
    pass


@dataclass(frozen=True, slots=True)
class Name(Expr):
    name: str


@dataclass(frozen=True, slots=True)
class Member(Expr):
    target: Expr
    name: str


@dataclass(frozen=True, slots=True)
class Index(Expr):
    target: Expr
    index: Expr


@dataclass(frozen=True, slots=True)
class Slice(Expr):
    target: Expr
    low: Expr | None
    high: Expr | None


@dataclass(frozen=True, slots=True)
class Call(Expr):
    function: str  # without its `$`
    arguments: tuple[Expr, ...] = ()
    is_method: bool = False  # the first argument is written before the dot


@dataclass(frozen=True, slots=True)
class Lambda(Expr):
    parameter: str
    body: Expr


@dataclass(frozen=True, slots=True)
class Binary(Expr):
    operator: str
    left: Expr
    right: Expr


@dataclass(frozen=True, slots=True)
class Not(Expr):
    operand: Expr


@dataclass(frozen=True, slots=True)
class If(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(frozen=True, slots=True)
class ListOf(Expr):
    items: tuple[Expr, ...]


@dataclass(frozen=True, slots=True)
class ObjectOf(Expr):
    pairs: tuple[tuple[Expr, Expr], ...]


@dataclass(frozen=True, slots=True)
class Group(Expr):
    inner: Expr


def children(expr: Expr) -> tuple[Expr, ...]:
    match expr:
        case Member(only) | Lambda(_, only) | Not(only) | Group(only):
            return (only,)
        case Index(left, right) | Binary(_, left, right):
            return left, right
        case Slice(target, low, high):
            return tuple(part for part in (target, low, high) if part is not None)
        case Call(_, parts) | ListOf(parts):
            return parts
        case If(condition, then, otherwise):
            return condition, then, otherwise
        case ObjectOf(pairs):
            return tuple(part for pair in pairs for part in pair)
    return ()


def walk(expr: Expr) -> Iterator[Expr]:
    pending = [expr]
    while pending:
        yield (current := pending.pop())
        pending.extend(reversed(children(current)))


def ungrouped(expr: Expr) -> Expr:
    while isinstance(expr, Group):
        expr = expr.inner
    return expr


def descend(target: Expr, steps: DataPath) -> Expr:
    """`target.a["b-c"][0]`"""
    for step in steps:
        if isinstance(step, int):
            target = Index(target, Number(step))
        else:
            target = Member(target, step) if is_identifier(step) else Index(target, Text(step))
    return target


def path_expr(path: DataPath) -> Expr:
    return descend(Name(str(path[0])), path[1:])


def as_path(expr: Expr) -> tuple[DataPath, tuple[int, ...]] | None:
    """If `expr` is a name with only constant steps: those, and the offset at which each ends."""
    steps: list[Step] = []
    ends: list[int] = []
    while not isinstance(expr, Name):
        match expr:
            case Member():
                steps.append(expr.name)
            case Index(_, Text(step) | Number(int(step))):
                steps.append(step)
            case _:
                return None
        ends.append(expr.end)
        expr = expr.target
    return (expr.name, *reversed(steps)), (expr.end, *reversed(ends))


def member_prefix(path: DataPath) -> DataPath:
    """The path up to its first index: the part that can be read without risk of failing."""
    return next((path[:position] for position, step in enumerate(path) if isinstance(step, int)), path)
