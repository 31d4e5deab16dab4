"""The type of what a mapper gives, as far as the file and the samples show it. What is not known is None."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from refactorer.engine.rules import Context
from refactorer.expr import tree
from refactorer.expr.mappers import Expression, Fields, Items, Mapper, Operator, is_only_instructions
from refactorer.expr.projection import values_at
from refactorer.expr.references import references
from refactorer.expr.tree import DataPath, Expr, as_path, ungrouped
from refactorer.expr.values import Value, is_number
from refactorer.fields.sources import plain_path
from refactorer.model.compound import CompoundAction, Step
from refactorer.model.inputs import inputs_of
from refactorer.model.process import Activity, Process
from refactorer.model.user import TEXT_ATTRIBUTES


@dataclass(frozen=True)
class Type:
    name: str
    element: "Type | None" = None

    def __str__(self) -> str:
        return {"text": "text", "object": "an object"}.get(self.name, f"a {self.name}")


TEXT, NUMBER, BOOLEAN, OBJECT, LIST = map(Type, ("text", "number", "boolean", "object", "list"))
_DECLARED = {
    "string": TEXT,
    "boolean": BOOLEAN,
    "list": LIST,
    **dict.fromkeys(("integer", "number"), NUMBER),
    **dict.fromkeys(("object", "user", "ticket"), OBJECT),
}
_OF_FUNCTIONS = {
    **dict.fromkeys(
        (
            "CONCAT",
            "FORMAT_TIME",
            "LOWERCASE",
            "REPLACE",
            "STRINGIFY_JSON",
            "TEXT",
            "TITLECASE",
            "TRIM",
            "UPPERCASE",
        ),
        TEXT,
    ),
    **dict.fromkeys(("INTEGER", "LENGTH", "PARSE_TIME", "TIME"), NUMBER),
    **dict.fromkeys(("ALL", "ANY", "STARTS_WITH"), BOOLEAN),
    "SPLIT": Type("list", TEXT),
}
_OF_OPERATORS = {
    "RENDER": TEXT,
    "STRIP_HTML": TEXT,
    "MAP": LIST,
    "SORT": LIST,
    "FLATTEN": LIST,
    "MERGE": OBJECT,
}
_OfPath = Callable[[Expr, DataPath], Type | None]


def declared_type(written: str | None) -> Type | None:
    name = (written or "").strip().lower()
    element = re.fullmatch(r"list\s*\[(.*)\]", name)
    return Type("list", declared_type(element[1])) if element else _DECLARED.get(name)


def type_of(mapper: Mapper, context: Context, unit: Process | CompoundAction) -> Type | None:
    if isinstance(mapper, Items):
        return _list_of([type_of(each, context, unit) for each in mapper.items])
    if isinstance(mapper, Operator):
        return _OF_OPERATORS.get(mapper.name)
    if not isinstance(mapper, Expression):
        return OBJECT if isinstance(mapper, Fields) else None
    flow = context.flow(unit) if isinstance(unit, Process) else context.steps_flow(unit)

    def of_path(expr: Expr, path: DataPath) -> Type | None:
        if path[:2] == ("meta_info", "user"):
            return (
                OBJECT if len(path) == 2 else TEXT if len(path) == 3 and path[2] in TEXT_ATTRIBUTES else None
            )
        if path[0] != "data" or len(path) < 2:
            return None
        read = next((flow.read_at(each) for each in references(mapper) if each.start == expr.start), None)
        if read and read.writers:
            return _only({_of_an_output(each, path[2:], context) for each in read.writers})
        return _of_an_input(str(path[1]), context, unit) if len(path) == 2 else None

    return _of_an_expression(mapper.tree, of_path)


def _of_an_expression(expr: Expr, of_path: _OfPath) -> Type | None:
    match expr := ungrouped(expr):
        case tree.Text():
            return TEXT
        case tree.Number() | tree.Binary("-" | "*" | "/"):
            return NUMBER
        case (
            tree.Boolean() | tree.Not() | tree.Binary("==" | "!=" | "<" | "<=" | ">" | ">=" | "IN" | "NOT IN")
        ):
            return BOOLEAN
        case tree.ObjectOf():
            return OBJECT
        case tree.ListOf(items):
            return _list_of([_of_an_expression(each, of_path) for each in items])
        case tree.Call(function):
            return _OF_FUNCTIONS.get(function)
        case tree.If(_, then, otherwise):
            return _only(
                {_of_an_expression(each, of_path) for each in (then, otherwise) if each != tree.Null()}
            )
    found = as_path(expr)
    return of_path(expr, found[0]) if found else None


def _of_an_input(name: str, context: Context, unit: Process | CompoundAction) -> Type | None:
    if isinstance(unit, CompoundAction):
        inputs = inputs_of(unit, context.catalog, context.settings)
        return declared_type(inputs.types.get(name)) if inputs else None
    slot = unit.slots.get(name)
    if slot is None or (slot.has_resolver and not slot.has_options):
        return None
    if slot.has_options:
        return Type("list", OBJECT) if slot.element_type else OBJECT
    return declared_type(slot.data_type)


def _of_an_output(writer: Activity | Step, path: DataPath, context: Context) -> Type | None:
    if isinstance(writer, Step) and writer.is_loop:
        return None if path else LIST
    start = part_of_the_reply(writer)
    sample = context.sample(writer.action_name) if writer.action_name else None
    if sample is None or start is None:
        return None
    return _only({_of_a_value(each) for each in values_at(sample.merged, (*start, *path))})


def part_of_the_reply(writer: Activity | Step) -> DataPath | None:
    """Where in its reply the writer's output is. None if a mapper builds it."""
    mapper = writer.output_mapper if isinstance(writer, Activity) else None
    source = ("response",) if mapper is None or is_only_instructions(mapper) else plain_path(mapper)
    return source[1:] if source and source[0] == "response" else None


def _of_a_value(value: Value) -> Type | None:
    if isinstance(value, list):
        return _list_of([_of_a_value(each) for each in value[:1]])
    return NUMBER if is_number(value) else {str: TEXT, bool: BOOLEAN, dict: OBJECT}.get(type(value))


def _list_of(elements: list[Type | None]) -> Type:
    return Type("list", _only(set(elements)))


def _only(types: set[Type | None]) -> Type | None:
    return next(iter(types)) if len(types) == 1 else None
