"""Terms and events in words."""

import json

from refactorer.expr.printer import print_path
from refactorer.source.nodes import Collection, Mapping, Node, Scalar
from refactorer.verify.terms import Term
from refactorer.verify.trace import Event

_DEEPEST = 6
_LONGEST = 160
_MOST_PARTS = 8
_COMPARISONS = ("==", "!=", "<", "<=", "IN")
_TAKE_OPERANDS = ("binary", "index", "element", "slice", "no list")
_FORMS = {
    "variable": "item",
    "loop": "loop",
    "data": "data",
    "index": "{0}[{1}]",
    "element": "{0}[]",
    "list": "[{all}]",
    "object": "{{{all}}}",
    "each": "MAP({all})",
    "first": "[{1}]",
    "not": "NOT ({0})",
    "if": "IF {0} THEN {1} ELSE {2}",
    "no list": "the list {0}",
    "everything": "<the whole reply>",
    "unreturned": "<no `return`, after {0}>",
    "earlier rounds": "<the loop's output so far>",
    "perhaps": "<the output of a step in the `try`, or else {0}>",
}


def describe_event(event: Event) -> str:
    return f"{event.kind} `{event.subject}`" if event.subject else event.kind


def describe_node(node: Node) -> str:
    """On one line, with all text in quotes, so that the result is the same only for the same data."""
    if isinstance(node, Scalar):
        return node.value if node.is_typed else json.dumps(node.value, ensure_ascii=False)
    assert isinstance(node, Collection)
    if isinstance(node, Mapping):
        return "{" + ", ".join(f"{each.name}: {describe_node(each)}" for each in node.children) + "}"
    return f"[{', '.join(map(describe_node, node.children))}]"


def describe(term: Term) -> str:
    text = _text(term, _DEEPEST)
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 3]}..."


def describe_change(old: Term, new: Term, null: str = "null") -> str:
    was, now = (null if each.label == (None, False) else describe(each) for each in (old, new))
    if was != now:
        return f"was {was} and is now {now}"
    if "..." in was:
        return f"differs further into {was}"
    return f"is still written {was}, but that now stands for another value"


def _text(term: Term, depth: int) -> str:
    if term.kind == "member":
        return _operand(term.parts[0], depth) + print_path(("_", term.label))[1:]
    if not depth:
        return "..."
    if term.kind in ("text", "tag", "section"):
        return json.dumps(_template(term, depth), ensure_ascii=False)
    show = _operand if term.kind in _TAKE_OPERANDS else _text
    parts = [show(part, depth - 1) for part in term.parts[:_MOST_PARTS]]
    parts += ["..."] * (len(term.parts) > _MOST_PARTS)
    if term.kind in _FORMS:
        return _FORMS[term.kind].format(*parts, all=", ".join(parts))
    match term.kind:
        case "constant":
            return json.dumps(term.label[0], ensure_ascii=False)
        case "reply":
            return f"<reply of {term.label[0]}>"
        case "input" | "option":
            return print_path(("data", term.label))
        case "root" | "local" | "opaque" | "written":
            return str(term.label) or "".join(parts)
        case "round":
            return "<the loop's index>" if term.label[1] else "<the loop's item>"
        case "slice":
            bounds = ["", *parts[1:]] if term.label else [*parts[1:], ""]
            return f"{parts[0]}[{':'.join([*bounds, ''][:2])}]"
        case "record":
            fields = [f"{key}: {part}" for key, part in zip(term.label, parts[:_MOST_PARTS], strict=False)]
            return "{" + ", ".join([*fields, *parts[_MOST_PARTS:]]) + "}"
        case "binary":
            return f" {term.label} ".join(parts)
        case "choice":
            return " or ".join(dict.fromkeys(parts))
        case "call" | "nondeterministic":
            return f"${term.label if term.kind == 'call' else term.label[0]}({', '.join(parts)})"
        case "operator":
            return f"{term.label}({', '.join(parts)})"
    return parts[-1]  # the other kinds only say when or where this value holds


def _operand(term: Term, depth: int) -> str:
    text = _text(term, depth)
    is_loose = term.kind in ("if", "choice") or (term.kind == "binary" and term.label not in _COMPARISONS)
    return f"({text})" if is_loose else text


def _template(term: Term, depth: int) -> str:
    if term.kind == "constant":
        return str(term.label[0])
    if term.kind == "text":
        return "".join(_template(part, depth) for part in term.parts)
    name = _text(term.parts[0], depth - 1)
    if term.kind == "tag":
        is_escaped, is_outer = term.label
        tag = f"../{name}" if is_outer else name
        return "{{" + (tag if is_escaped else "{" + tag + "}") + "}}"
    opening = term.label if term.label in ("#", "^") else f"#{term.label} "
    return "{{" + str(opening) + name + "}}" + _template(term.parts[1], depth) + "{{/}}"
