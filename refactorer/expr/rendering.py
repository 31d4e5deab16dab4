"""The two operators that make text: `RENDER()` and `STRIP_HTML()`."""

from collections.abc import Iterator, Sequence
from html.parser import HTMLParser

from refactorer.expr.templates import Part, Section, Variable
from refactorer.expr.values import CannotDetermine, Value, is_number, type_name

_BLOCK_TAGS = frozenset({"div", "p", "br", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6"})


def render(parts: Sequence[Part], contexts: Sequence[Value]) -> Iterator[str]:
    """`contexts` runs from the outermost scope to the innermost. Nothing is HTML-escaped."""
    for part in parts:
        if isinstance(part, str):
            yield part
        elif isinstance(part, Variable):
            yield _as_text(_look_up(part.name, contexts))
        else:
            for inner in _section_contexts(part, contexts):
                yield from render(part.body, inner)


def _section_contexts(section: Section, contexts: Sequence[Value]) -> list[Sequence[Value]]:
    value = _look_up(section.name, contexts)
    if section.kind in ("^", "unless"):
        return [] if value else [contexts]
    if not value:
        return []
    if section.kind == "if":
        return [contexts]
    return [[*contexts, item] for item in (value if isinstance(value, list) else [value])]


def _look_up(name: str, contexts: Sequence[Value]) -> Value:
    if name == ".":
        return contexts[-1]
    first, *rest = name.split(".")
    if first.startswith("@"):
        raise CannotDetermine(f"`{first}` is not Mustache")
    holders = (context for context in reversed(contexts) if isinstance(context, dict) and first in context)
    value = contexts[-1] if first == "this" else next((holder[first] for holder in holders), None)
    for step in rest:
        if isinstance(value, list) and step.isdecimal():
            value = value[int(step)] if int(step) < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def _as_text(value: Value) -> str:
    if value is None:
        return ""
    if isinstance(value, str) or is_number(value):
        return str(value)
    raise CannotDetermine(f"how a template prints {type_name(value)} is not documented")


class _TextCollector(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines = [""]

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCK_TAGS and self.lines[-1]:
            self.lines.append("")

    def handle_data(self, data: str) -> None:
        self.lines[-1] += data


def strip_html(html: str) -> str:
    collector = _TextCollector()
    collector.feed(html)
    collector.close()
    return "\n".join(line for line in collector.lines if line)
