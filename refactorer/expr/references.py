"""Finds the outside names that a mapper reads."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from refactorer.expr import tree
from refactorer.expr.mappers import Expression, Fields, Mapper, Operator, Template, submappers
from refactorer.expr.templates import Part, Section
from refactorer.expr.tree import DataPath, Expr, as_path, children

PLATFORM_ROOTS = frozenset({"data", "meta_info", "response", "requestor"})

_PER_ITEM = {"MAP": "converter", "FILTER": "condition", "SORT": "key", "COALESCE": "condition"}
# Fields that are evaluated whenever their operator is. COALESCE may stop before its later items.
_ALWAYS_EVALUATED = {"CONDITIONAL": {"condition"}, "LOOKUP": {"key"}, "COALESCE": set[str]()}


@dataclass(frozen=True, eq=False, slots=True)
class Reference:
    """A name and the constant steps after it, such as `data.rooms[0].name`."""

    leaf: Expression | Template
    path: DataPath
    start: int  # offsets are into the leaf's text
    ends: tuple[int, ...]  # where each step ends
    guarded: bool = False  # it might not be evaluated when its mapper is
    maybe_local: bool = False  # a loop whose names are unknown might bind its root
    count_span: tuple[int, int] | None = None  # the `$LENGTH()` call, if only its length is used
    shadowed: frozenset[str] = frozenset()  # names that mean something else where it stands

    @property
    def is_whole_leaf(self) -> bool:
        return self.leaf.text[self.start : self.ends[-1]] == self.leaf.text.strip()


@dataclass(frozen=True)
class _Scope:
    bound: frozenset[str]
    guarded: bool = False
    binds_unknown_names: bool = False

    def binding(self, *names: str) -> "_Scope":
        return replace(self, bound=self.bound.union(names))

    @property
    def under_guard(self) -> "_Scope":
        return replace(self, guarded=True)


def references(mapper: Mapper, bound: frozenset[str] = frozenset()) -> list[Reference]:
    """In source order. Text inside a string literal is not a reference."""
    if bound not in mapper.found:
        mapper.found[bound] = list(_in_mapper(mapper, _Scope(bound)))
    return mapper.found[bound]


def _in_mapper(mapper: Mapper, scope: _Scope) -> Iterator[Reference]:
    if isinstance(mapper, Expression):
        yield from _in_expression(mapper, mapper.tree, scope)
    elif isinstance(mapper, Template):
        yield from _in_template(mapper, mapper.parts, scope)
    elif isinstance(mapper, Operator) and isinstance(mapper.body, Fields):
        for name, operand in mapper.body.fields.items():
            yield from _in_mapper(operand, _operand_scope(mapper, name, scope))
    else:
        for part in submappers(mapper):
            yield from _in_mapper(part, scope)


def _operand_scope(operator: Operator, field: str, scope: _Scope) -> _Scope:
    if field == _PER_ITEM.get(operator.name):
        scope = scope.binding("item", "loop").under_guard
        return replace(scope, binds_unknown_names=True) if operator.get("context") else scope
    if operator.name in _ALWAYS_EVALUATED and field not in _ALWAYS_EVALUATED[operator.name]:
        scope = scope.under_guard
    if field in ("args", "context"):
        return scope
    if operator.get("args") and not isinstance(operator.get("args"), Fields):
        return replace(scope, binds_unknown_names=True)
    return scope.binding(*operator.arguments)


def _in_expression(leaf: Expression, expr: Expr, scope: _Scope) -> Iterator[Reference]:
    count_span = None
    match expr:
        case tree.Call("LENGTH", (items,)) if as_path(items):
            count_span, expr = (expr.start, expr.end), items
    if found := as_path(expr):
        path, ends = found
        if path[0] not in scope.bound:
            yield Reference(
                leaf,
                path,
                expr.start,
                ends,
                scope.guarded,
                scope.binds_unknown_names,
                count_span,
                scope.bound,
            )
    elif isinstance(expr, tree.Lambda):
        yield from _in_expression(leaf, expr.body, scope.binding(expr.parameter).under_guard)
    else:
        is_lazy = isinstance(expr, tree.If) or (
            isinstance(expr, tree.Binary) and expr.operator in ("AND", "OR")
        )
        for position, child in enumerate(children(expr)):
            yield from _in_expression(leaf, child, scope.under_guard if is_lazy and position else scope)


def _in_template(leaf: Template, parts: tuple[Part, ...], scope: _Scope) -> Iterator[Reference]:
    for part in parts:
        if isinstance(part, str):
            continue
        yield from _tag_reference(leaf, part.name, part.start, scope)
        if isinstance(part, Section):
            yield from _in_template(leaf, part.body, replace(scope, binds_unknown_names=True))
            if part.closing_start is not None:
                yield from _tag_reference(leaf, part.name, part.closing_start, scope)


def _tag_reference(leaf: Template, name: str, start: int, scope: _Scope) -> Iterator[Reference]:
    words = name.split(".")
    if words[0] in ("", "this") or words[0].startswith("@") or words[0] in scope.bound:
        return
    path = tuple(int(word) if word.isdecimal() and position else word for position, word in enumerate(words))
    ends = tuple(start + len(".".join(words[: position + 1])) for position in range(len(words)))
    # A tag renders as nothing where the DSL might fail, so it is never proof that a path is safe.
    yield Reference(
        leaf, path, start, ends, guarded=True, maybe_local=scope.binds_unknown_names, shadowed=scope.bound
    )
