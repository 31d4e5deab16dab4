"""Reads Mustache templates, and the Handlebars blocks that the vendor's articles mix in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from refactorer.expr.errors import ExpressionError
from refactorer.expr.parser import MAX_DEPTH

_NAME = re.compile(r"\.|[\w@:-]+(?:\.[\w@:-]+)*")
_HELPER = re.compile(r"(each|if|unless|with)\s+")


@dataclass(frozen=True)
class Variable:
    name: str
    start: int  # of the name
    escaped: bool = True
    is_outer: bool = False  # Handlebars' `../`


@dataclass(frozen=True)
class Section:
    name: str
    start: int
    kind: str  # "#", "^", or a Handlebars helper
    body: tuple["Part", ...]
    closing_start: int | None  # where the closing tag repeats the name


Part: TypeAlias = str | Variable | Section


def parse_template(text: str) -> tuple[Part, ...]:
    """Raises `ExpressionError`."""
    parts: list[Part] = []
    enclosing: list[tuple[str, int, str, list[Part]]] = []
    position = 0
    for opening, closing, sigil, name, start in _tags(text):
        if sigil in ("#", "^", "/", "!"):
            opening, closing = _with_own_line(text, opening, closing)
        if opening > position:
            parts.append(text[position:opening])
        position = closing
        if sigil == "!":
            continue
        if sigil == "#" and (helper := _HELPER.match(name)):
            sigil, name, start = helper[1], name[helper.end() :], start + helper.end()
        is_outer = (
            sigil in ("", "&") and name.startswith("../") and any(each[2] == "each" for each in enclosing)
        )
        if is_outer:
            name, start = name[3:], start + 3
        if not _NAME.fullmatch(name):
            raise ExpressionError(start, "a template's tag holds only a dotted name")
        if sigil in ("", "&"):
            parts.append(Variable(name, start, escaped=not sigil, is_outer=is_outer))
        elif sigil != "/":
            if len(enclosing) >= MAX_DEPTH:
                raise ExpressionError(start, f"it is nested more than {MAX_DEPTH} levels deep")
            enclosing.append((name, start, sigil, parts))
            parts = []
        else:
            parts = _close(enclosing, parts, name, start)
    if enclosing:
        raise ExpressionError(enclosing[-1][1], f"the section `{enclosing[-1][0]}` is never closed")
    return (*parts, text[position:]) if position < len(text) else tuple(parts)


def _close(
    enclosing: list[tuple[str, int, str, list[Part]]], body: list[Part], closing_name: str, closing_start: int
) -> list[Part]:
    if enclosing:
        name, start, kind, outer = enclosing.pop()
        repeats_name = kind in ("#", "^")
        if closing_name == (name if repeats_name else kind):
            outer.append(Section(name, start, kind, tuple(body), closing_start if repeats_name else None))
            return outer
    raise ExpressionError(closing_start, f"`{closing_name}` closes no open section")


def _tags(text: str) -> Iterator[tuple[int, int, str, str, int]]:
    """Each tag's span, its sigil, its name and where that starts."""
    opening = text.find("{{")
    while opening >= 0:
        is_triple = text.startswith("{{{", opening)
        braces = 3 if is_triple else 2
        end = text.find("}" * braces, opening)
        if end < 0:
            raise ExpressionError(opening, "a `{{` is never closed")
        inner = text[opening + braces : end].lstrip()
        sigil = "&" if is_triple else ""
        if not is_triple and inner[:1] in tuple("#^/!&"):
            sigil, inner = inner[0], inner[1:].lstrip()
        yield opening, end + braces, sigil, inner.rstrip(), end - len(inner)
        opening = text.find("{{", end + braces)


def _with_own_line(text: str, opening: int, closing: int) -> tuple[int, int]:
    """Mustache drops the whole line of a section tag that stands alone."""
    start, end = opening, closing
    while start and text[start - 1] in " \t":
        start -= 1
    while end < len(text) and text[end] in " \t":
        end += 1
    if text[start - 1 : start] in ("", "\n") and text[end : end + 1] in ("", "\n"):
        return start, min(end + 1, len(text))
    return opening, closing
