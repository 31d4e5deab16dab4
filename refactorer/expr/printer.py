"""Writes DSL text, in the platform's documented forms only."""

from decimal import Decimal

from refactorer.expr import tree
from refactorer.expr.tree import DataPath, Expr, path_expr

_CONDITIONAL, _OR, _AND, _NOT, _ORDER, _EQUALITY, _SUM, _PRODUCT, _NUMBER, _POSTFIX = range(10)
_LEVELS = {
    "OR": _OR,
    "AND": _AND,
    **dict.fromkeys(("<", "<=", ">", ">="), _ORDER),
    **dict.fromkeys(("==", "!=", "IN", "NOT IN"), _EQUALITY),
    **dict.fromkeys("+-", _SUM),
    **dict.fromkeys("*/", _PRODUCT),
}


def print_expression(expr: Expr) -> str:
    match expr:
        case tree.Text(value, written):
            return written if written and "\n" not in written else _quote(value)
        case tree.Number(number):
            return format(Decimal(repr(number)), "f")
        case tree.Boolean(truth):
            return "TRUE" if truth else "FALSE"
        case tree.Name(name):
            return name
        case tree.Member(target, name):
            return f"{print_operand(target)}.{name}"
        case tree.Index(target, index):
            return f"{print_operand(target)}[{print_expression(index)}]"
        case tree.Slice(target, low, high):
            bounds = ":".join(print_expression(bound) if bound else "" for bound in (low, high))
            return f"{print_operand(target)}[{bounds}]"
        case tree.Call(function, arguments, True):
            return f"{print_operand(arguments[0])}.${function}({_series(arguments[1:])})"
        case tree.Call(function, arguments):
            return f"${function}({_series(arguments)})"
        case tree.Lambda(parameter, body):
            return f"{parameter} => {print_expression(body)}"
        case tree.Binary(operator, left, right):
            level = _LEVELS[operator]
            # Readers expect another grouping where comparisons meet, so those always get brackets.
            floors = (_SUM, _SUM) if level in (_ORDER, _EQUALITY) else (level, level + 1)
            return f"{_at_least(left, floors[0])} {operator} {_at_least(right, floors[1])}"
        case tree.Not(operand):
            return f"NOT {print_operand(operand)}"
        case tree.If(condition, then, otherwise):
            return f"IF {_at_least(condition, _OR)} THEN {_at_least(then, _OR)} ELSE {print_expression(otherwise)}"
        case tree.ListOf(items):
            return f"[{_series(items)}]"
        case tree.ObjectOf(pairs):
            return "{" + ", ".join(f"{print_expression(k)}: {print_expression(v)}" for k, v in pairs) + "}"
        case tree.Group(inner):
            return f"({print_expression(inner)})"
    return "NULL"


def print_operand(expr: Expr) -> str:
    """Text that keeps its meaning wherever it is put inside another expression."""
    return _at_least(expr, _POSTFIX)


def print_conjunct(expr: Expr) -> str:
    """Text that keeps its meaning beside an `AND`."""
    return _at_least(expr, _AND)


def print_path(path: DataPath) -> str:
    return print_expression(path_expr(path))


def _quote(text: str) -> str:
    quote = "'" if '"' in text and "'" not in text else '"'
    return quote + text.replace("\\", "\\\\").replace(quote, "\\" + quote).replace("\n", "\\n") + quote


def _series(parts: tuple[Expr, ...]) -> str:
    return ", ".join(map(print_expression, parts))


def _at_least(expr: Expr, floor: int) -> str:
    text = print_expression(expr)
    return text if _level(expr) >= floor else f"({text})"


def _level(expr: Expr) -> int:
    match expr:
        case tree.Binary(operator):
            return _LEVELS[operator]
        case tree.Not():
            return _NOT
        case tree.If():
            return _CONDITIONAL
        case tree.Number() | tree.Boolean() | tree.Null():
            return _NUMBER
    return _POSTFIX
