"""Evaluates mappers to terms. It needs no data, and no knowledge of what a function does."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from refactorer.expr import mappers, tree
from refactorer.expr.functions import FUNCTIONS
from refactorer.expr.mappers import Mapper, Operator
from refactorer.expr.templates import Part, Variable
from refactorer.expr.tree import Expr
from refactorer.expr.values import is_number
from refactorer.source import nodes
from refactorer.source.nodes import Collection, Node
from refactorer.verify.frames import Frame
from refactorer.verify.spellings import Spellings
from refactorer.verify.terms import Term

_MIRRORED = {">": "<", ">=": "<="}
_PER_ITEM = {"MAP": "converter", "FILTER": "condition", "SORT": "key", "COALESCE": "condition"}
_LAZY_FIELDS = frozenset({"mapping", "default"})
_NEVER_FAIL = frozenset({"TIME", "STRINGIFY_JSON"})
_MENTION = re.compile(r"""data\s*[.\[]\s*["']?([\w-]+)|(?<![\w.-])([\w-]+)""")


def value_of(mapper: Mapper | None, frame: Frame) -> Term:
    terms = frame.terms
    if mapper and mapper.node and mapper.node in frame.spellings.at:
        frame = replace(frame, spellings=frame.spellings.at[mapper.node])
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
            return terms.constant(text.strip()) if is_text else frame.may_fail(_opaque(mapper, frame))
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
        return frame.terms.make("opaque", "", structure_of(mapper.node, frame.apart()))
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
            frame.needs_a_position(items, position)
            return terms.index(items, position)
        case tree.Call():
            return _call(expr, frame)
        case tree.Binary():
            return _binary(expr, frame)
        case tree.Not(operand):
            return terms.make("not", None, frame.needs_a_truth(_expression(operand, frame)))
        case tree.If(condition, then, otherwise):
            test = frame.needs_a_truth(_expression(condition, frame))
            return _either(test, partial(_expression, then), partial(_expression, otherwise), frame)
        case tree.ObjectOf(pairs) if all(isinstance(key, tree.Text) for key, _ in pairs):
            return terms.record({getattr(key, "value", ""): _expression(each, frame) for key, each in pairs})
    parts = [_expression(child, frame) for child in tree.children(expr)]
    if isinstance(expr, tree.Slice):
        return frame.may_fail(terms.make("slice", expr.low is None, *parts))
    return terms.make("list" if isinstance(expr, tree.ListOf) else "object", None, *parts)


def _either(
    test: Term, then: Callable[[Frame], Term], otherwise: Callable[[Frame], Term], frame: Frame
) -> Term:
    return frame.terms.conditional(
        test, frame.only_if(test, True, then), frame.only_if(test, False, otherwise)
    )


def _call(call: tree.Call, frame: Frame) -> Term:
    terms, function = frame.terms, call.function
    match call.arguments:
        case (listed, tree.Lambda() as test) if function in ("MAP", "FILTER", "ANY", "ALL"):
            items = _expression(listed, frame)
            source, each = frame.per_item(items, partial(_lambda, test))
            if function == "MAP":
                frame.needs_a_list(items)
                return terms.each(source, each)
            value = terms.make("call", function, source, each)
            return frame.some_of(items, value) if function == "FILTER" else frame.may_fail(value)
    arguments = [
        frame.per_item(terms.null, partial(_lambda, each))[1]
        if isinstance(each, tree.Lambda)
        else _expression(each, frame)
        for each in call.arguments
    ]
    if function == "LENGTH" and len(arguments) == 1:
        frame.needs_a_list(arguments[0])
        return terms.length(arguments[0])
    if function in FUNCTIONS:
        value = terms.make("call", function, *arguments)
    else:  # `$TIME()`, or a function that we do not know, may give another value after another call
        value = terms.make("nondeterministic", (function, frame.moment), *arguments)
    return value if function in _NEVER_FAIL else frame.may_fail(value)


def _lambda(function: tree.Lambda, frame: Frame, item: Term, _: Term) -> Term:
    return _expression(function.body, frame.binding({function.parameter: item}))


def _binary(expr: tree.Binary, frame: Frame) -> Term:
    terms, symbol = frame.terms, expr.operator
    left = _expression(expr.left, frame)
    if symbol in ("AND", "OR"):
        right = frame.only_if(
            frame.needs_a_truth(left),
            symbol == "AND",
            lambda inner: inner.needs_a_truth(_expression(expr.right, inner)),
        )
        chains = (
            each.parts if (each.kind, each.label) == ("binary", symbol) else (each,) for each in (left, right)
        )
        return terms.make("binary", symbol, *(part for chain in chains for part in chain))
    right = _expression(expr.right, frame)
    if symbol in ("IN", "NOT IN"):
        frame.needs_a_list(right)
        test = terms.make("binary", "IN", left, right)
        return test if symbol == "IN" else terms.make("not", None, test)
    if symbol in _MIRRORED or (symbol in ("==", "!=") and left.kind == "constant" != right.kind):
        symbol, left, right = _MIRRORED.get(symbol, symbol), right, left
    value = terms.comparison(symbol, left, right)
    cannot_fail = symbol in ("==", "!=") or (symbol != "/" and _is_a_number(left) and _is_a_number(right))
    return value if cannot_fail else frame.may_fail(value)


def _is_a_number(term: Term) -> bool:
    return (term.kind, term.label) == ("call", "LENGTH") or (
        term.kind == "constant" and is_number(term.label[0])
    )


def _operator(operator: Operator, frame: Frame) -> Term:
    terms, body = frame.terms, operator.body
    if not isinstance(body, mappers.Fields) or mappers.OPERATORS[operator.name] is None:
        return frame.may_fail(terms.make("operator", operator.name, value_of(body, frame)))
    binder = "context" if operator.name == "CONDITIONAL" else "args"
    operands = dict(body.fields)
    if isinstance(operands.get(binder), mappers.Fields):
        del operands[binder]
        frame = frame.binding({name: value_of(each, frame) for name, each in operator.arguments.items()})
    if operator.name == "CONDITIONAL" and binder not in operands:
        then, otherwise = (partial(value_of, operands.get(name)) for name in ("on_pass", "on_fail"))
        return _either(value_of(operands["condition"], frame), then, otherwise, frame)
    values = _operands(operator.name, operands, frame)
    if operator.name in ("EVAL", "RENDER") and len(values) == 1:
        return next(iter(values.values()))
    items = values.get("items", terms.null)
    if (per_item := _PER_ITEM.get(operator.name, "")) in operands:
        source, values[per_item] = frame.per_item(items, partial(_converted, operands[per_item]))
        if operator.name == "MAP" and len(values) == 2:
            frame.needs_a_list(items)
            return terms.each(source, values["converter"])
        if operator.name == "FILTER" and len(values) == 2:
            return frame.some_of(
                items, terms.make("operator", "FILTER", terms.record({**values, "items": source}))
            )
    return frame.may_fail(terms.make("operator", operator.name, terms.record(values)))


def _operands(operator_name: str, operands: Mapping[str, Mapper], frame: Frame) -> dict[str, Term]:
    """The operator's own failure stands for those of the operands that it may not evaluate."""
    return {
        name: value_of(each, frame.apart() if name in _LAZY_FIELDS or operator_name == "COALESCE" else frame)
        for name, each in operands.items()
        if name != _PER_ITEM.get(operator_name)
    }


def _converted(mapper: Mapper, frame: Frame, item: Term, place: Term) -> Term:
    return value_of(mapper, frame.binding({"item": item, "loop": frame.terms.make("loop", None, place)}))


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
            pieces.append(terms.make("tag", (part.escaped, part.is_outer), _tag(part.name, frame, depth)))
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
