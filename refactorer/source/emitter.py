"""Writes drafts as YAML. Lines come back unindented, for the caller to place."""

import json
import re
import textwrap
from collections import abc

from refactorer.source.edits import Bare, Commented, Draft, Inline, Moved, Verbatim, Wrapped
from refactorer.source.intent import draft_data
from refactorer.source.nodes import RETYPED
from refactorer.source.style import Style

_WIDTH = 80
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\ud800-\udfff]")
_NOT_PLAIN = re.compile(r"""^[-?:,\[\]{}#&*!|>'"%@`\s]|^\.\.\.|: | #|[:\s]$""")
_NOT_PLAIN_IN_FLOW = re.compile(r"[,\[\]{}:?]")


def is_plain_safe(text: str, in_flow: bool) -> bool:
    return not (
        _NOT_PLAIN.search(text)
        or _UNPRINTABLE.search(text)
        or RETYPED.fullmatch(text)
        or (in_flow and _NOT_PLAIN_IN_FLOW.search(text))
    )


def escape(text: str, quote: str) -> str:
    """`text` as it is written inside a scalar of that style."""
    if quote == "'":
        return text.replace("'", "''")
    if quote == '"':
        escaped = json.dumps(text, ensure_ascii=False)[1:-1]
        return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", escaped)
    return text


def indented(lines: abc.Iterable[str], columns: int) -> list[str]:
    return [" " * columns + line if line else line for line in lines]


class Emitter:
    def __init__(self, style: Style, moved_lines: abc.Callable[[Moved], list[str]]) -> None:
        self.style = style
        self.moved_lines = moved_lines

    def scalar(self, text: str, in_flow: bool = False, quote: str = "") -> str:
        """On one line. `quote` asks for quotes of that kind, needed or not."""
        if self.style.json or _UNPRINTABLE.search(text):
            quote = '"'
        elif not quote:
            if is_plain_safe(text, in_flow):
                return text
            quote = "'" if '"' in text or "\\" in text else self.style.quote
        return quote + escape(text, quote) + quote

    def flow(self, draft: Draft) -> str:
        data = draft_data(draft)
        if isinstance(data, str):
            return self.scalar(data, in_flow=True)
        if isinstance(data, Bare):
            return data.text or "null"
        if isinstance(data, dict):
            return "{" + ", ".join(self.flow_entry(key, value) for key, value in data.items()) + "}"
        return "[" + ", ".join(map(self.flow, data)) + "]"

    def flow_entry(self, key: str | None, value: Draft) -> str:
        return self.flow(value) if key is None else f"{self.scalar(key, in_flow=True)}: {self.flow(value)}"

    def block(self, draft: Draft) -> list[str]:
        if isinstance(draft, abc.Mapping) and draft:
            return [line for key, value in draft.items() for line in self.entry(self.scalar(key), value)]
        if isinstance(draft, abc.Sequence) and not isinstance(draft, str) and draft:
            return [line for item in draft for line in self.item(item)]
        return self._leaf(draft)

    def entry(self, written_key: str, value: Draft, scalar_style: str = "") -> list[str]:
        if isinstance(value, Verbatim):
            return [f"{written_key}:", *indented(value.lines, self.style.indent)]
        if isinstance(value, Commented):
            first, *rest = self.entry(written_key, value.value, scalar_style)
            return [*value.above, f"{first}  {value.beside}" if value.beside else first, *rest]
        if isinstance(value, abc.Collection) and not isinstance(value, str) and value:
            step = self.style.indent if isinstance(value, abc.Mapping) else self.style.dash_indent
            return [f"{written_key}:", *indented(self.block(value), step)]
        first, *rest = self._leaf(value, scalar_style)
        return [f"{written_key}: {first}", *rest]

    def item(self, value: Draft) -> list[str]:
        if isinstance(value, Moved):
            return self.moved_lines(value)
        first, *rest = self.block(value)
        return [f"{'-':<{self.style.item_indent}}{first}", *indented(rest, self.style.item_indent)]

    def _leaf(self, draft: Draft, scalar_style: str = "") -> list[str]:
        if isinstance(draft, Wrapped):
            if len(draft.text) > _WIDTH and len(draft.parts) > 1 and not _UNPRINTABLE.search(draft.text):
                return [">-", *indented(draft.parts, self.style.indent)]
            draft = draft.text
        if isinstance(draft, str):
            quote = scalar_style if scalar_style in ("'", '"') else ""
            return (not quote and self._block_scalar(draft, scalar_style)) or [
                self.scalar(draft, quote=quote)
            ]
        return [self.flow(list(draft.items) if isinstance(draft, Inline) else draft)]

    def _block_scalar(self, text: str, scalar_style: str) -> list[str] | None:
        """`scalar_style` ends in `+` if the text had that header."""
        keeps = scalar_style.endswith("+") and text.endswith("\n")
        body = text.rstrip("\n") if keeps else text.removesuffix("\n")
        wanted = scalar_style.startswith(("|", ">")) or "\n" in text
        last = body.rpartition("\n")[2]
        if not (wanted and body[:1].strip() and last.strip()) or _UNPRINTABLE.search(body.replace("\n", "")):
            return None
        chomping = "+" if keeps else "" if text.endswith("\n") else "-"
        sign = ">" if scalar_style.startswith(">") else "|"
        lines = _folded(body) if sign == ">" else body.split("\n")
        return [sign + chomping, *indented(lines, self.style.indent), *[""] * (len(text) - len(body) - 1)]


def _folded(body: str) -> list[str]:
    """Under `>`, one line break between two lines is a space, unless either is indented."""
    lines: list[str] = []
    would_join = False
    for line in body.split("\n"):
        is_plain = bool(line[:1].strip())
        lines += [""] * (would_join and is_plain)
        can_wrap = is_plain and line.split(" ") == line.split()
        lines += (
            textwrap.wrap(line, _WIDTH, break_long_words=False, break_on_hyphens=False)
            if can_wrap
            else [line]
        )
        would_join = is_plain if line else would_join
    return lines
