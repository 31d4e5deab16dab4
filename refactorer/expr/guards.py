"""Mappers that do not fail where a reply lacks a list, or has a shorter one than the sample."""

from functools import reduce

from refactorer.expr.mappers import Expression, Fields, Items, Mapper, Operator, expression, operator
from refactorer.expr.rewriting import narrow, select
from refactorer.expr.tree import (
    Binary,
    Call,
    DataPath,
    Expr,
    If,
    ListOf,
    Name,
    Null,
    Number,
    descend,
    ungrouped,
)


def guarded(source: Mapper, path: DataPath) -> Mapper:
    """What is at `path` in the source's value, or null if an index on the way is out of range."""
    inner, taken = narrow(source, path)
    rest = path[taken:]
    if not any(isinstance(step, int) for step in rest):
        return select(source, path)
    root = inner.tree if isinstance(inner, Expression) else Name("mapped")
    tests: list[Expr] = []
    for position, step in enumerate(rest):
        if isinstance(step, int):
            items = descend(root, rest[:position])
            length = Call("LENGTH", (items,), is_method=True)
            tests += (
                Binary("!=", items, Null()),
                Binary(">", length, Number(step if step >= 0 else -step - 1)),
            )
    value = expression(
        If(reduce(lambda left, right: Binary("AND", left, right), tests), descend(root, rest), Null())
    )
    return (
        value
        if isinstance(inner, Expression)
        else operator("EVAL", expression=value, args=Fields({"mapped": inner}))
    )


def map_over(items: Mapper, converter: Mapper, keeps_null: bool = False) -> Mapper:
    """A null list becomes an empty one, unless it `keeps_null` for a reader that tells the two apart."""
    if not isinstance(items, Expression):
        return operator("MAP", items=items, converter=converter)
    if keeps_null:
        return unless_null(items, operator("MAP", items=items, converter=converter))
    or_empty = If(Binary("==", items.tree, Null()), ListOf(()), items.tree)
    return operator("MAP", items=expression(or_empty), converter=converter)


def only_first(items: Expression, element: Mapper) -> Mapper:
    """A list that holds only this, in place of the first element. A null or empty list stays as it is."""
    return operator(
        "CONDITIONAL",
        condition=expression(_has_a_first(items.tree)),
        on_pass=Items((element,)),
        on_fail=items,
    )


def first_only(mapper: Mapper) -> tuple[Expression, Mapper] | None:
    """The list and the element, if the mapper is of that form."""
    if isinstance(mapper, Operator) and mapper.name == "CONDITIONAL":
        test, one, items = map(mapper.get, ("condition", "on_pass", "on_fail"))
        if (
            isinstance(test, Expression)
            and isinstance(items, Expression)
            and isinstance(one, Items)
            and len(one.items) == 1
            and test.tree == _has_a_first(items.tree)
        ):
            return items, one.items[0]
    return None


def unless_null(tested: Expression, mapper: Mapper) -> Mapper:
    is_null = expression(Binary("==", tested.tree, Null()))
    return operator("CONDITIONAL", condition=is_null, on_pass=expression(Null()), on_fail=mapper)


def _has_a_first(items: Expr) -> Expr:
    return Binary(
        "AND", Binary("!=", items, Null()), Binary(">", Call("LENGTH", (items,), is_method=True), Number(0))
    )


def without_guard(expr: Expr) -> Expr:
    """The value that one of these guards protects."""
    expr = ungrouped(expr)
    match expr:
        case If(Binary("==", tested, Null()), ListOf(()), value) if ungrouped(tested) == ungrouped(value):
            return without_guard(value)
        case If(Binary("AND", _, Binary(">", Call("LENGTH"), Number())), value, Null()):
            return value
    return expr
