"""The mapper tree: YAML nodes read as the Data Mapper reads them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from refactorer.expr.errors import ExpressionError
from refactorer.expr.parser import parse_expression
from refactorer.expr.printer import print_expression
from refactorer.expr.templates import Part, parse_template
from refactorer.expr.tree import Expr, Null, Text, ungrouped
from refactorer.source import nodes
from refactorer.source.edits import Draft
from refactorer.source.intent import node_data

INSTRUCTION_KEYS = ("system_instructions", "display_instructions_for_model", "instructions_for_model")
CITATION_KEYS = ("result", "results")
RESERVED_KEYS = frozenset({*INSTRUCTION_KEYS, *CITATION_KEYS})

# Each operator's required fields, then its optional ones. None: its body is a mapper itself.
OPERATORS: Mapping[str, tuple[tuple[str, ...], tuple[str, ...]] | None] = {
    "EVAL": (("expression",), ("args",)),
    "MAP": (("items", "converter"), ("context",)),
    "FILTER": (("items",), ("condition", "context")),
    "SORT": (("items",), ("key", "desc", "context")),
    "COALESCE": (("items",), ("condition", "context")),
    "CONDITIONAL": (("condition",), ("on_pass", "on_fail", "context")),
    "LOOKUP": (("key", "mapping"), ("default",)),
    "CONCAT": (("items",), ("separator",)),
    "RENDER": (("template",), ("args",)),
    "FLATTEN": None,
    "MERGE": None,
    "STRIP_HTML": None,
}
NEVER_TEXT = (
    "condition",
    "in",
    "items",
    "rule",
    "expression",
    "input_args",
    "input_mapper",
    "output_mapper",
    "args",
    "fallback",
)
_ADDRESS = re.compile(r"https?://[^\s{}$]+|[\w.+-]+@[\w.-]+")
_WORDS = re.compile(r"\w[^=<>\[\]{}$+*]*\s[^=<>\[\]{}$+]*|[^\W\d_]+[!?.]", re.DOTALL)
_DSL_SIGN = re.compile(
    r"\b(?:data|item|response|requestor|meta_info|loop)\.\w|^\w+\.\w|^\w+:\S|^(?:IF|NOT) |\b(?:THEN|ELSE|NULL)\b|\w\(|&&|\|\||\s[%^]\s"
)
_NUMBERS_WITH_DASHES = re.compile(r"[0-9]+(?:-[0-9]+){2,}|[0-9]{3,}-[0-9]{3,}")
_CODE = re.compile(r"\w+(?:[-,/]\w+)+")
_BARE_WORD = re.compile(r"[A-Za-z][\w/-]*(?: [A-Za-z]+)*")
_OPERATOR_KEY = re.compile(r"\$?\w+\(\)")


@dataclass(frozen=True, eq=False)
class Mapper:
    node: nodes.Node | None = field(default=None, kw_only=True, repr=False)  # None if we made it
    found: dict[frozenset[str], list[Any]] = field(
        default_factory=dict, init=False, repr=False
    )  # its references


@dataclass(frozen=True, eq=False)
class Expression(Mapper):
    text: str
    tree: Expr


@dataclass(frozen=True, eq=False)
class Template(Mapper):
    text: str
    parts: tuple[Part, ...]


@dataclass(frozen=True, eq=False)
class RawText(Mapper):
    """Text that is not DSL: a separator."""

    text: str


@dataclass(frozen=True, eq=False)
class Prose(Mapper):
    """An instruction to the model written without DSL quotes, as the vendor's own examples do."""

    text: str


@dataclass(frozen=True, eq=False)
class Unparsed(Mapper):
    """Kept exactly as it is. `problem` is empty where the platform may well accept it."""

    text: str
    problem: str = ""
    offset: int = 0
    is_dsl: bool = False

    @property
    def reads_as_prose(self) -> bool:
        """Whether it is plainly words or an address, with no sign of being a broken expression."""
        text = self.text.strip()
        may_be_text = self.is_dsl and self.node is not None and self.node.name not in NEVER_TEXT
        return may_be_text and bool(
            _ADDRESS.fullmatch(text) or (_WORDS.fullmatch(text) and not _DSL_SIGN.search(text))
        )


@dataclass(frozen=True, eq=False)
class Fields(Mapper):
    fields: Mapping[str, Mapper]


@dataclass(frozen=True, eq=False)
class Items(Mapper):
    items: tuple[Mapper, ...]


@dataclass(frozen=True, eq=False)
class Operator(Mapper):
    name: str
    body: Mapper
    lacks_brackets: bool = False  # `RENDER:`, which the platform may take for a plain key

    def get(self, field_name: str) -> Mapper | None:
        return self.body.fields.get(field_name) if isinstance(self.body, Fields) else None

    @property
    def arguments(self) -> Mapping[str, Mapper]:
        """The names that it binds."""
        bound = self.get("context" if self.name == "CONDITIONAL" else "args")
        return bound.fields if isinstance(bound, Fields) else {}


def expression(tree: Expr) -> Expression:
    return Expression(print_expression(tree), tree)


def operator(name: str, **fields: Mapper) -> Operator:
    return Operator(name, Fields(fields))


def literal_text(mapper: Mapper) -> str | None:
    """The words of a constant text, quoted or not."""
    if isinstance(mapper, Prose):
        return mapper.text.strip()
    if isinstance(mapper, Expression) and isinstance(tree := ungrouped(mapper.tree), Text):
        return tree.value
    return None


def is_unquoted_constant(part: Expression | Unparsed) -> bool:
    node, text = part.node, part.text.strip()
    if node is None or node.borrowed or node.name in NEVER_TEXT:
        return False
    if isinstance(part, Expression):
        return _NUMBERS_WITH_DASHES.fullmatch(text) is not None
    return part.is_dsl and not part.reads_as_prose and _CODE.fullmatch(text) is not None


def is_a_bare_word(part: Mapper) -> bool:
    """As in `status: open`, where text may stand."""
    return (
        isinstance(part, Expression)
        and part.node is not None
        and part.node.name not in (*NEVER_TEXT, "output_key")
        and _BARE_WORD.fullmatch(part.text.strip()) is not None
    )


def is_only_instructions(mapper: Mapper) -> bool:
    """Whether it maps no data at all, and only tells the model what to do with the reply."""
    return (
        isinstance(mapper, Fields)
        and bool(mapper.fields)
        and all(
            literal_text(field) is not None if key in INSTRUCTION_KEYS else is_only_instructions(field)
            for key, field in mapper.fields.items()
        )
    )


def read_mapper(node: nodes.Node) -> Mapper:
    if isinstance(node, nodes.Scalar):
        return read_expression(node)
    if isinstance(node, nodes.Mapping):
        return _read_operator(node) or _read_fields(node)
    assert isinstance(node, nodes.Sequence)
    return Items(tuple(map(read_mapper, node.children)), node=node)


def read_expression(node: nodes.Scalar) -> Mapper:
    if node.is_null:
        return Expression("NULL", Null(), node=node)
    if not node.value.strip():
        return Unparsed(node.value, node=node)
    try:
        return Expression(node.value, parse_expression(node.value), node=node)
    except ExpressionError as error:
        if node.name in INSTRUCTION_KEYS:
            return Prose(node.value, node=node)
        return Unparsed(node.value, error.message, error.offset, is_dsl=True, node=node)


def read_template(node: nodes.Node) -> Mapper:
    if not isinstance(node, nodes.Scalar):
        return opaque(node, "a template must be text")
    try:
        return Template(node.value, parse_template(node.value), node=node)
    except ExpressionError as error:
        return Unparsed(node.value, error.message, error.offset, node=node)


def opaque(node: nodes.Node, problem: str = "") -> Unparsed:
    """A node that we do not understand. Its text still tells which names it might read."""
    values = (part.value for part in node.walk() if isinstance(part, nodes.Scalar))
    return Unparsed("\n".join(values), problem, node=node)


def _read_fields(node: nodes.Mapping) -> Fields:
    return Fields({key: read_mapper(value) for key, value in node.entries.items()}, node=node)


def _read_operator(node: nodes.Mapping) -> Mapper | None:
    key = next((key for key in node.entries if _OPERATOR_KEY.fullmatch(key)), None)
    if key is None:
        legacy = node.get("RENDER")
        if len(node.entries) > 1 or not isinstance(legacy, nodes.Mapping) or "template" not in legacy.entries:
            return None
        key = "RENDER"
    name, body = key.removesuffix("()"), node.entries[key]
    if name not in OPERATORS:
        return opaque(node)
    if len(node.entries) > 1:
        return opaque(node, f"`{key}` must be the only key of its mapping")
    signature = OPERATORS[name]
    if signature is None:
        return Operator(name, read_mapper(body), node=node)
    required, optional = signature
    entries = body.entries if isinstance(body, nodes.Mapping) else {}
    if missing := [field_name for field_name in required if field_name not in entries]:
        return opaque(node, f"`{key}` needs `{missing[0]}`")
    if not entries.keys() <= {*required, *optional}:
        return opaque(node)
    fields = {field_name: _read_operand(name, value) for field_name, value in entries.items()}
    return Operator(name, Fields(fields, node=body), lacks_brackets=key == name, node=node)


def _read_operand(operator_name: str, node: nodes.Node) -> Mapper:
    if node.name == "template":
        return read_template(node)
    if node.name == "separator" and isinstance(node, nodes.Scalar):
        return RawText(node.value, node=node)
    if node.name == "context" and operator_name != "CONDITIONAL":
        return opaque(node)  # it renames the loop's variables, by fields that are unpublished
    return read_mapper(node)


def submappers(mapper: Mapper) -> tuple[Mapper, ...]:
    if isinstance(mapper, Fields):
        return tuple(mapper.fields.values())
    if isinstance(mapper, Items):
        return mapper.items
    return (mapper.body,) if isinstance(mapper, Operator) else ()


def walk_mapper(mapper: Mapper) -> Iterator[Mapper]:
    yield mapper
    for part in submappers(mapper):
        yield from walk_mapper(part)


def to_draft(mapper: Mapper) -> Draft:
    """The mapper as new YAML content, in the documented spellings."""
    match mapper:
        case Fields(fields):
            return {key: to_draft(value) for key, value in fields.items()}
        case Items(items):
            return [to_draft(item) for item in items]
        case Operator(name, body):
            return {f"{name}()": to_draft(body)}
        case Expression(text):
            return text.strip()
        case Prose(text):
            return print_expression(Text(text.strip()))
        case Template(text) | RawText(text):
            return text
    assert mapper.node is not None
    return node_data(mapper.node)
