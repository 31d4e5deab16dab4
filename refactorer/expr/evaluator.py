"""Evaluates DSL expressions. Whatever the vendor leaves open raises `CannotDetermine`."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from refactorer.expr import functions, tree
from refactorer.expr.tree import Expr
from refactorer.expr.values import Value, WouldFail, equal, expect, expect_number

_ON_NUMBERS: dict[str, Callable[[float, float], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Scope:
    names: Mapping[str, Value]
    now: float | None = None  # Unix seconds; without it `$TIME()` cannot be determined
    match_ignores_case: bool = False  # one meaning that the last argument of `$MATCH` may have

    def binding(self, names: Mapping[str, Value]) -> "Scope":
        return Scope({**self.names, **names}, self.now, self.match_ignores_case)


def evaluate(expr: Expr, scope: Scope) -> Value:
    match expr:
        case tree.Member():
            return _step(evaluate(expr.target, scope), expr.name)
        case tree.Name():
            return scope.names.get(expr.name)
        case tree.Text(constant) | tree.Number(constant) | tree.Boolean(constant):
            return constant
        case tree.Index(target, index):
            return _step(evaluate(target, scope), evaluate(index, scope))
        case tree.Slice(target, low, high):
            bounds = [
                expect(evaluate(bound, scope), int, "a slice") if bound else None for bound in (low, high)
            ]
            whole = evaluate(target, scope)
            return (whole if isinstance(whole, str) else expect(whole, list, "a slice"))[slice(*bounds)]
        case tree.Call("TIME", ()) if scope.now is not None:
            return scope.now
        case tree.Call("MATCH", (text, tree.Text(pattern), flag)) if scope.match_ignores_case:
            return functions.call("MATCH", [evaluate(text, scope), f"(?i){pattern}", evaluate(flag, scope)])
        case tree.Call(function, arguments):
            return functions.call(function, [evaluate(argument, scope) for argument in arguments])
        case tree.Lambda(parameter, body):
            return lambda value: evaluate(body, scope.binding({parameter: value}))
        case tree.Binary("AND", left, right):
            return _test(left, scope) and _test(right, scope)
        case tree.Binary("OR", left, right):
            return _test(left, scope) or _test(right, scope)
        case tree.Binary(symbol, left, right):
            return _binary(symbol, evaluate(left, scope), evaluate(right, scope))
        case tree.Not(operand):
            return not _test(operand, scope)
        case tree.If(condition, then, otherwise):
            return evaluate(then if _test(condition, scope) else otherwise, scope)
        case tree.ListOf(items):
            return [evaluate(item, scope) for item in items]
        case tree.ObjectOf(pairs):
            return {
                expect(evaluate(key, scope), str, "a key"): evaluate(value, scope) for key, value in pairs
            }
        case tree.Group(inner):
            return evaluate(inner, scope)
    return None


def _test(expr: Expr, scope: Scope) -> bool:
    return expect(evaluate(expr, scope), bool, "a logical operator")


def _step(target: Value, step: Value) -> Value:
    if isinstance(step, str):
        return target.get(step) if isinstance(target, dict) else None
    items, position = expect(target, list, "an index"), expect(step, int, "an index")
    if not -len(items) <= position < len(items):
        raise WouldFail("an index is out of range")
    return items[position]


def _binary(symbol: str, left: Value, right: Value) -> Value:
    if symbol in ("==", "!="):
        return equal(left, right) == (symbol == "==")
    if symbol in ("IN", "NOT IN"):
        return any(equal(left, item) for item in expect(right, list, "IN")) == (symbol == "IN")
    try:
        return _ON_NUMBERS[symbol](expect_number(left, f"`{symbol}`"), expect_number(right, f"`{symbol}`"))
    except ArithmeticError as error:
        raise WouldFail(str(error)) from error
