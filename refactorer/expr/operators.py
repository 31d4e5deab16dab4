"""Evaluates mappers, with the Data Mapper's twelve operators."""

from collections.abc import Callable, Iterator

from refactorer.expr import mappers
from refactorer.expr.evaluator import Scope, evaluate
from refactorer.expr.mappers import Mapper, Operator
from refactorer.expr.rendering import render, strip_html
from refactorer.expr.values import CannotDetermine, Value, expect


def run_mapper(mapper: Mapper, scope: Scope) -> Value:
    match mapper:
        case mappers.Expression(_, tree):
            return evaluate(tree, scope)
        case mappers.Template(_, parts):
            return "".join(render(parts, [scope.names]))
        case mappers.RawText(text):
            return text
        case mappers.Prose(text):
            return text.strip()
        case mappers.Fields(fields):
            return {key: run_mapper(value, scope) for key, value in fields.items()}
        case mappers.Items(items):
            return [run_mapper(item, scope) for item in items]
        case Operator(name):
            if mapper.get("context"):
                raise CannotDetermine(f"the `context` of `{name}()` is not documented")
            return _OPERATORS[name](mapper, scope)
    raise CannotDetermine("part of the mapper does not parse")


def _operand(operator: Operator, field: str, scope: Scope) -> Value:
    """An absent field gives null."""
    mapper = operator.get(field)
    return run_mapper(mapper, scope) if mapper else None


def _with_arguments(operator: Operator, scope: Scope) -> Scope:
    return scope.binding(expect(_operand(operator, "args", scope) or {}, dict, "`args`"))


def _elements(operator: Operator, scope: Scope) -> Iterator[tuple[Value, Scope]]:
    items = _operand(operator, "items", scope)
    is_object = isinstance(items, dict) and operator.name != "MAP"
    keyed = (
        items.items() if is_object else ((None, item) for item in expect(items, list, f"{operator.name}()"))
    )
    for position, (key, item) in enumerate(keyed):
        loop = {"index0": position, "index1": position + 1, "key": key}
        yield item, scope.binding({"item": item, "loop": loop})


def _passing(operator: Operator, scope: Scope) -> Iterator[Value]:
    for item, inner in _elements(operator, scope):
        if _operand(operator, "condition", inner) if operator.get("condition") else item:
            yield item


def _sort(operator: Operator, scope: Scope) -> Value:
    keyed = [(_operand(operator, "key", inner), item) for item, inner in _elements(operator, scope)]
    try:
        keyed.sort(key=lambda pair: pair[0], reverse=bool(_operand(operator, "desc", scope)))
    except TypeError as error:
        raise CannotDetermine("SORT() was given null keys, or keys of mixed types") from error
    return [item for _, item in keyed]


def _lookup(operator: Operator, scope: Scope) -> Value:
    key = expect(_operand(operator, "key", scope), str, "LOOKUP()")
    table = operator.get("mapping")
    if not isinstance(table, mappers.Fields):
        raise CannotDetermine("LOOKUP() is only documented with a literal `mapping`")
    chosen = table.fields.get(key) or operator.get("default")
    if chosen is None:
        raise CannotDetermine("LOOKUP() missed, and has no `default`")
    return run_mapper(chosen, scope)


def _flatten(operator: Operator, scope: Scope) -> Value:
    entries = expect(run_mapper(operator.body, scope), list, "FLATTEN()")
    return [item for entry in entries for item in (entry if isinstance(entry, list) else [entry])]


def _merge(operator: Operator, scope: Scope) -> Value:
    entries = expect(run_mapper(operator.body, scope), list, "MERGE()")
    return {key: value for entry in entries for key, value in expect(entry, dict, "MERGE()").items()}


def _concat(operator: Operator, scope: Scope) -> Value:
    separator = expect(_operand(operator, "separator", scope) or "", str, "CONCAT()")
    return separator.join(expect(item, str, "CONCAT()") for item, _ in _elements(operator, scope))


def _conditional(operator: Operator, scope: Scope) -> Value:
    return _operand(operator, "on_pass" if _operand(operator, "condition", scope) else "on_fail", scope)


_OPERATORS: dict[str, Callable[[Operator, Scope], Value]] = {
    "EVAL": lambda op, scope: _operand(op, "expression", _with_arguments(op, scope)),
    "RENDER": lambda op, scope: _operand(op, "template", _with_arguments(op, scope)),
    "MAP": lambda op, scope: [_operand(op, "converter", inner) for _, inner in _elements(op, scope)],
    "FILTER": lambda op, scope: list(_passing(op, scope)),
    "COALESCE": lambda op, scope: next(_passing(op, scope), None),
    "STRIP_HTML": lambda op, scope: strip_html(expect(run_mapper(op.body, scope), str, "STRIP_HTML()")),
    "SORT": _sort,
    "CONDITIONAL": _conditional,
    "LOOKUP": _lookup,
    "FLATTEN": _flatten,
    "MERGE": _merge,
    "CONCAT": _concat,
}
