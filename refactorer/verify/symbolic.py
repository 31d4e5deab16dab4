"""Evaluates mappers to terms. It needs no data, and no knowledge of what a function does."""

import re
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace

from refactorer.expr import mappers, tree
from refactorer.expr.functions import FUNCTIONS
from refactorer.expr.mappers import Mapper, Operator
from refactorer.expr.templates import Part, Variable
from refactorer.expr.tree import Expr
from refactorer.source import nodes
from refactorer.source.nodes import Collection, Node
from refactorer.verify.spellings import Spellings
from refactorer.verify.terms import Term, Terms, unmapped

_MIRRORED = {">": "<", ">=": "<="}
_PER_ITEM = {"MAP": "converter", "FILTER": "condition", "SORT": "key", "COALESCE": "condition"}
_LAZY_FIELDS = frozenset({"on_pass", "on_fail", "mapping", "default"})
_MENTION = re.compile(r"""data\s*[.\[]\s*["']?([\w-]+)|(?<![\w.-])([\w-]+)""")


@dataclass(frozen=True)
class Frame:
    """What an expression can see."""

    terms: Terms
    data: Mapping[str, Term]
    missing: Callable[[str], Term]  # for a key that `data` lacks
    clock: Hashable  # changes with every event, as `$TIME()` does
    spellings: Spellings
    risks: set[Term] | None  # gathers what is surely evaluated and might fail; None under a guard
    names: Mapping[str, Term] = field(default_factory=dict)

    def binding(self, names: Mapping[str, Term]) -> "Frame":
        return replace(self, names={**self.names, **names})

    def guarded(self) -> "Frame":
        return replace(self, risks=None)

    def risk(self, term: Term) -> Term:
        if self.risks is not None:
            self.risks.add(term)
        return term

    def datum(self, key: str) -> Term:
        return self.data.get(key) or self.missing(key)

    def root(self, name: str) -> Term:
        if name in self.names:
            return self.names[name]
        if name == "data":
            return self.terms.make("data", None, self.terms.record(self.data))
        # The vendor's docs disagree on whether a bare name is looked up in `data`.
        return self.terms.make(
            "root", self.spellings.slots.get(name, name), *([self.data[name]] if name in self.data else [])
        )


def value_of(mapper: Mapper | None, frame: Frame) -> Term:
    terms = frame.terms
    match mapper:
        case mappers.Expression(text, expr):
            return (
                terms.constant(text.strip())
                if text.strip() in frame.spellings.words
                else _expression(expr, frame)
            )
        case mappers.Fields(fields):
            return terms.record({key: value_of(value, frame) for key, value in fields.items()})
        case mappers.Items(items):
            return terms.make("list", None, *(value_of(item, frame) for item in items))
        case mappers.Template(_, parts):
            return _template(parts, frame, 0)
        case mappers.RawText(text):
            return terms.constant(text)
        case mappers.Prose(text):
            return terms.constant(text.strip())
        case mappers.Unparsed(text):
            is_text = not text.strip() or mapper.reads_as_prose or text.strip() in frame.spellings.words
            return terms.constant(text.strip()) if is_text else _opaque(mapper, frame)
        case Operator():
            return _operator(mapper, frame)
    return terms.null


def structure_of(node: Node, frame: Frame) -> Term:
    """Of settings whose meaning is not modelled, such as a message's buttons: each value under its keys."""
    if isinstance(node, nodes.Mapping):
        keys = frame.spellings.arguments if node.name == "input_args" else {}
        return frame.terms.record(
            {keys.get(key, key): structure_of(each, frame) for key, each in node.entries.items()}
        )
    if isinstance(node, nodes.Scalar) and node.name == "action_name":
        return frame.terms.constant(frame.spellings.actions.get(node.value, node.value))
    if isinstance(node, Collection):
        return frame.terms.make("list", None, *(structure_of(each, frame) for each in node.children))
    return value_of(mappers.read_mapper(node), frame)


def _opaque(mapper: mappers.Unparsed, frame: Frame) -> Term:
    """Stands for the same value only while its text, and all that it might read, stay the same."""
    if isinstance(mapper.node, Collection):
        return frame.terms.make("opaque", "", structure_of(mapper.node, frame.guarded()))
    read = []
    for match in _MENTION.finditer(mapper.text):
        word = match[2]
        if match[1]:
            read.append(frame.datum(match[1]))
        elif word in frame.names:
            read.append(frame.names[word])
        elif word in frame.data and (mapper.problem or mapper.text[match.end() :][:1] in (".", "[")):
            read.append(frame.data[word])
    return frame.terms.make("opaque", " ".join(mapper.text.split()), *read)


def _expression(expr: Expr, frame: Frame) -> Term:
    terms = frame.terms
    if frame.spellings.paths and (found := tree.as_path(expr)) and found[0][0] not in frame.names:
        expr, frame = tree.path_expr(frame.spellings.path(found[0])), replace(frame, spellings=Spellings())
    match expr:
        case tree.Member() if not isinstance(expr.target, tree.Name):  # most are, and this test is quick
            return terms.member(_expression(expr.target, frame), expr.name)
        case tree.Member(tree.Name("data"), key) | tree.Index(tree.Name("data"), tree.Text(key)) if (
            "data" not in frame.names
        ):
            return frame.datum(key)
        case tree.Member(tree.Name("error_data") as target, key):
            return terms.member(_expression(target, frame), frame.spellings.slots.get(key, key))
        case tree.Member(target, key) | tree.Index(target, tree.Text(key)):
            return terms.member(_expression(target, frame), key)
        case tree.Name(name):
            return frame.root(name)
        case tree.Text(constant) | tree.Number(constant) | tree.Boolean(constant):
            return terms.constant(constant)
        case tree.Null():
            return terms.null
        case tree.Group(inner):
            return _expression(inner, frame)
        case tree.Index(target, index):
            items, position = _expression(target, frame), _expression(index, frame)
            frame.risk(terms.make("index", None, unmapped(items), position))
            return terms.index(items, position)
        case tree.Call(function, arguments):
            return frame.risk(_call(function, [_expression(each, frame) for each in arguments], frame))
        case tree.Lambda(parameter, body):
            variable = terms.variable()
            return terms.function(variable, _expression(body, frame.binding({parameter: variable}).guarded()))
        case tree.Binary():
            return _binary(expr, frame)
        case tree.If(condition, then, otherwise):
            options = (_expression(each, frame.guarded()) for each in (then, otherwise))
            return terms.make("if", None, _expression(condition, frame), *options)
        case tree.ObjectOf(pairs) if all(isinstance(key, tree.Text) for key, _ in pairs):
            return terms.record({getattr(key, "value", ""): _expression(each, frame) for key, each in pairs})
    parts = [_expression(child, frame) for child in tree.children(expr)]
    if isinstance(expr, tree.Slice):
        return frame.risk(terms.make("slice", expr.low is None, *parts))
    kind = "list" if isinstance(expr, tree.ListOf) else "not" if isinstance(expr, tree.Not) else "object"
    return terms.make(kind, None, *parts)


def _call(function: str, arguments: list[Term], frame: Frame) -> Term:
    if function == "LENGTH" and len(arguments) == 1:
        return frame.terms.length(arguments[0])
    if function == "MAP" and len(arguments) == 2 and arguments[1].kind == "function":
        return frame.terms.make("each", None, *arguments)
    if function in FUNCTIONS:
        return frame.terms.make("call", function, *arguments)
    # `$TIME()`, or a function that we do not know, may give another value after another event.
    return frame.terms.make("nondeterministic", (function, frame.clock), *arguments)


def _binary(expr: tree.Binary, frame: Frame) -> Term:
    terms, symbol = frame.terms, expr.operator
    left = _expression(expr.left, frame)
    right = _expression(expr.right, frame.guarded() if symbol in ("AND", "OR") else frame)
    if symbol == "NOT IN":
        return terms.make("not", None, terms.make("binary", "IN", left, right))
    if symbol in ("AND", "OR"):
        chains = (
            each.parts if (each.kind, each.label) == ("binary", symbol) else (each,) for each in (left, right)
        )
        return terms.make("binary", symbol, *(part for chain in chains for part in chain))
    if symbol in _MIRRORED or (symbol in ("==", "!=") and left.kind == "constant" != right.kind):
        symbol, left, right = _MIRRORED.get(symbol, symbol), right, left
    return terms.make("binary", symbol, left, right)


def _operator(operator: Operator, frame: Frame) -> Term:
    terms, body = frame.terms, operator.body
    if not isinstance(body, mappers.Fields) or mappers.OPERATORS[operator.name] is None:
        return terms.make("operator", operator.name, value_of(body, frame))
    binder = "context" if operator.name == "CONDITIONAL" else "args"
    operands = dict(body.fields)
    if isinstance(operands.get(binder), mappers.Fields):
        del operands[binder]
        frame = frame.binding({name: value_of(each, frame) for name, each in operator.arguments.items()})
    values = {name: _operand(operator, name, each, frame) for name, each in operands.items()}
    if operator.name in ("EVAL", "RENDER") and len(values) == 1:
        return next(iter(values.values()))
    if operator.name == "MAP" and len(values) == 2:
        return terms.make("each", None, values["items"], values["converter"])
    return terms.make("operator", operator.name, terms.record(values))


def _operand(operator: Operator, name: str, mapper: Mapper, frame: Frame) -> Term:
    if name == _PER_ITEM.get(operator.name):
        item = frame.terms.variable()
        inner = frame.binding({"item": item, "loop": frame.terms.make("loop", None, item)}).guarded()
        return frame.terms.function(item, value_of(mapper, inner))
    return value_of(mapper, frame.guarded() if name in _LAZY_FIELDS or operator.name == "COALESCE" else frame)


def _template(parts: tuple[Part, ...], frame: Frame, depth: int) -> Term:
    terms = frame.terms
    pieces = []
    for position, part in enumerate(parts):
        if isinstance(part, str):
            # A block scalar may gain or lose its last line break when it moves.
            is_last = not depth and position == len(parts) - 1
            if text := part.removesuffix("\n") if is_last else part:
                pieces.append(terms.constant(text))
        elif isinstance(part, Variable):
            pieces.append(terms.make("tag", part.escaped, _tag(part.name, frame, depth)))
        else:
            body = _template(part.body, frame, depth + 1)
            pieces.append(terms.make("section", part.kind, _tag(part.name, frame, depth), body))
    return terms.make("text", None, *pieces)


def _tag(name: str, frame: Frame, depth: int) -> Term:
    terms = frame.terms
    written = tuple(name.split("."))
    root, *steps = map(str, written if written[0] in frame.names else frame.spellings.path(written))
    if depth and root not in frame.names and root not in ("data", "meta_info", "response", "requestor"):
        return terms.make("local", name)
    value = (
        frame.datum(steps.pop(0))
        if root == "data" and steps and root not in frame.names
        else frame.root(root)
    )
    for step in steps:
        value = terms.index(value, terms.constant(int(step) if step.isdecimal() else step))
    return value
