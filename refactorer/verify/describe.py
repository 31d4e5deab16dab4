"""Terms and events in words."""

import json

from refactorer.expr.printer import print_path
from refactorer.verify.terms import Term
from refactorer.verify.trace import Event

_DEEPEST = 6
_LONGEST = 160


def describe_event(event: Event) -> str:
    return f"{event.kind} `{event.subject}`" if event.subject else event.kind


def describe(term: Term) -> str:
    text = _text(term, _DEEPEST)
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 3]}..."


def _text(term: Term, depth: int) -> str:
    if term.kind == "member":
        return _text(term.parts[0], depth) + print_path(("_", term.label))[1:]
    if not depth:
        return "..."
    parts = [_text(part, depth - 1) for part in term.parts[:8]]
    match term.kind:
        case "constant":
            return json.dumps(term.label[0], ensure_ascii=False)
        case "reply":
            return f"<reply of {term.label[0]}>"
        case "input" | "option":
            return print_path(("data", term.label))
        case "root" | "local" | "opaque" | "written":
            return str(term.label) or "".join(parts)
        case "variable":
            return "item"
        case "index":
            return f"{parts[0]}[{parts[1]}]"
        case "element":
            return f"{parts[0]}[]"
        case "no list":
            return f"the list {parts[0]}"
        case "record":
            return (
                "{" + ", ".join(f"{key}: {part}" for key, part in zip(term.label, parts, strict=False)) + "}"
            )
        case "list":
            return f"[{', '.join(parts)}]"
        case "binary":
            return f" {term.label} ".join(parts)
        case "choice":
            return " or ".join(dict.fromkeys(parts))
        case "call" | "nondeterministic":
            return f"${term.label if term.kind == 'call' else term.label[0]}({', '.join(parts)})"
        case "function" | "overlay" | "in round" | "when" | "for each" | "or empty" | "no truth" | "fallback":
            return parts[-1]
        case "tag":
            return "{{" + parts[0] + "}}"
        case "text":
            pieces = (p.label[0] if p.kind == "constant" else _text(p, depth - 1) for p in term.parts)
            return json.dumps("".join(pieces), ensure_ascii=False)
    name = term.label if term.kind == "operator" else "MAP" if term.kind == "each" else term.kind
    return f"{name}({', '.join(parts)})"
