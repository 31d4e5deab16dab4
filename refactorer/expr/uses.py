"""What a mapper needs of each value that it reads, followed through lambdas, `MAP()` and `EVAL()`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, TypeAlias

from refactorer.expr import tree
from refactorer.expr.guards import first_only
from refactorer.expr.mappers import Expression, Fields, Items, Mapper, Operator, Template, submappers
from refactorer.expr.projection import EACH
from refactorer.expr.references import Reference, references
from refactorer.expr.tree import DataPath, Expr, as_path, children, ungrouped

# All of it; how many elements it has; whether it has any; whether it is null; or only that it can be reached.
Kind: TypeAlias = Literal["value", "count", "empty", "null", "exists"]


class Use(NamedTuple):
    path: DataPath
    kind: Kind = "value"


Uses: TypeAlias = tuple[Use, ...]  # in the order in which they are written
ALL: Uses = (Use(()),)
_Bound: TypeAlias = Mapping[str, list[Use]]

_TESTS_FOR_NONE = {("==", 0), ("!=", 0), (">", 0), ("<=", 0), ("<", 1), (">=", 1)}


def uses_in(mapper: Mapper, wanted: Uses = ALL) -> dict[Reference, Uses]:
    """For each reference, what is needed of the value at its path, if `wanted` is needed of the mapper's own."""
    walk = _Walk()
    walk.mapper(mapper, wanted, {})
    return {each: distinct(walk.found.get((each.leaf, each.start), ALL)) for each in references(mapper)}


def distinct(uses: Iterable[Use]) -> Uses:
    return tuple(dict.fromkeys(uses))


def within(path: DataPath, uses: Iterable[Use]) -> Uses:
    """The same uses, seen from `path` steps further out."""
    return tuple(Use((*path, *each.path), each.kind) for each in uses) or (Use(path, "exists"),)


def of_field(uses: Uses, key: str) -> Uses:
    return (
        ALL
        if ALL[0] in uses
        else tuple(Use(each.path[1:], each.kind) for each in uses if each.path[:1] == (key,))
    )


def of_elements(uses: Uses) -> Uses:
    inner = (Use(each.path[1:], each.kind) for each in uses if each.path and is_an_element(each.path[0]))
    return ALL if ALL[0] in uses else distinct(inner)


def is_an_element(step: str | int) -> bool:
    return step == EACH or isinstance(step, int)


def of_a_list(element: Iterable[Use]) -> Uses:
    """What a loop over a list needs of it."""
    return (Use((), "count"), *within((EACH,), element))


class _Walk:
    def __init__(self) -> None:
        self.found: dict[tuple[Mapper, int], list[Use]] = defaultdict(list)

    def mapper(self, mapper: Mapper | None, wanted: Uses, bound: _Bound) -> None:
        if isinstance(mapper, Expression):
            self._expression(mapper, mapper.tree, wanted, bound)
        elif isinstance(mapper, Template):
            for each in (each for each in references(mapper) if each.path[0] in bound):
                bound[str(each.path[0])].append(Use(each.path[1:]))
        elif isinstance(mapper, Fields):
            for key, field in mapper.fields.items():
                self.mapper(field, ALL if "." in key or "[" in key else of_field(wanted, key), bound)
        elif isinstance(mapper, Items):
            for item in mapper.items:
                self.mapper(item, of_elements(wanted), bound)
        elif isinstance(mapper, Operator):
            self._operator(mapper, wanted, bound)

    def _operator(self, operator: Operator, wanted: Uses, bound: _Bound) -> None:
        element: list[Use] = []
        inner = {**bound, "item": element, "loop": []}
        if operator.get("context"):
            self._all_of(operator, bound)
        elif first := first_only(operator):
            self.mapper(operator.get("condition"), ALL, bound)
            self.mapper(first[1], of_elements(wanted), bound)
            self.mapper(operator.get("on_fail"), (Use((), "empty"),), bound)
        elif operator.name == "MAP":
            self.mapper(operator.get("converter"), of_elements(wanted), inner)
            self.mapper(operator.get("items"), of_a_list(element), bound)
        elif operator.name == "FILTER" and operator.get("condition") and _is_used_as_a_list(wanted):
            self.mapper(operator.get("condition"), ALL, inner)
            self.mapper(operator.get("items"), of_a_list([*element, *of_elements(wanted)]), bound)
        elif operator.name == "CONDITIONAL":
            for name in ("condition", "on_pass", "on_fail"):
                self.mapper(operator.get(name), ALL if name == "condition" else wanted, bound)
        elif operator.name == "EVAL" and isinstance(operator.get("args"), Fields):
            names: dict[str, list[Use]] = {name: [] for name in operator.arguments}
            self.mapper(operator.get("expression"), wanted, {**bound, **names})
            for name, argument in operator.arguments.items():
                self.mapper(argument, distinct(names[name]), bound)
        else:
            self._all_of(operator, bound)

    def _all_of(self, operator: Operator, bound: _Bound) -> None:
        """Where it is not known what it does with its operands. A name that it binds may count for an outer one too."""
        for part in submappers(operator):
            self.mapper(part, ALL, bound)

    def _expression(self, leaf: Expression, expr: Expr, wanted: Uses, bound: _Bound) -> None:
        def need(part: Expr, uses: Uses, names: _Bound = bound) -> None:
            self._expression(leaf, part, uses, names)

        if found := as_path(expr):
            root, *steps = found[0]
            if root in bound:
                bound[str(root)].extend(within(tuple(steps), wanted))
            else:
                self.found[leaf, expr.start].extend(within((), wanted))
            return
        match expr:
            case tree.Group(inner):
                need(inner, wanted)
            case tree.Member(target, step) | tree.Index(target, tree.Text(step) | tree.Number(int(step))):
                need(target, within((step,), wanted))
            case tree.Binary("==" | "!=", tested, tree.Null()) | tree.Binary(
                "==" | "!=", tree.Null(), tested
            ):
                need(tested, (Use((), "null"),))
            case tree.Binary(symbol, tree.Call("LENGTH", (items,)), tree.Number(limit)) if (
                symbol,
                limit,
            ) in _TESTS_FOR_NONE:
                need(items, (Use((), "empty"),))
            case tree.Call("LENGTH", (items,)):
                need(items, (Use((), "count"),))
            case tree.Call("MAP" | "FILTER" | "ANY" | "ALL" as function, (items, tree.Lambda(name, body))):
                element: list[Use] = []
                need(body, of_elements(wanted) if function == "MAP" else ALL, {**bound, name: element})
                element += of_elements(wanted) if function == "FILTER" else ()
                need(items, of_a_list(element) if function != "FILTER" or _is_used_as_a_list(wanted) else ALL)
            case tree.If(condition, then, otherwise):
                need(condition, ALL)
                need(then, wanted)
                need(otherwise, wanted)
            case tree.Lambda(name, body):
                need(body, ALL, {**bound, name: []})
            case _:
                for child in children(ungrouped(expr)):
                    need(child, ALL)


def _is_used_as_a_list(wanted: Uses) -> bool:
    """A filter also takes a record, and then gives one."""
    return bool(wanted) and all(
        is_an_element(each.path[0]) if each.path else each.kind in ("count", "empty") for each in wanted
    )
