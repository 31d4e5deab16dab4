"""The map from offsets in a scalar's value to offsets in the file."""

import re
from collections.abc import Iterator

from refactorer.source.document import Document
from refactorer.source.nodes import Scalar

_UNIT = {
    "'": re.compile(r"''|.", re.DOTALL),
    '"': re.compile(
        r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\(?:x..|u.{4}|U.{8}|\r\n|.)|.",
        re.DOTALL,
    ),
}
_CHARACTER = re.compile(r".", re.DOTALL)
_BLANK_ESCAPES = frozenset("tnvfr \tN_LP\n\r")


def source_span(document: Document, scalar: Scalar, start: int, end: int) -> tuple[int, int]:
    """Where `scalar.value[start:end]` is written. Blanks at its edges are left out.

    Folding, indentation and escapes only add or drop blanks, so the other characters of the value
    and of the source pair off in order.
    """
    if scalar.is_alias:
        return scalar.start, scalar.end
    part = scalar.value[start:end]
    if part and part == part.strip() and document.text[scalar.start : scalar.end] == scalar.value:
        return scalar.start + start, scalar.start + start + len(part)
    units = list(_visible_units(document, scalar))
    before = sum(not character.isspace() for character in scalar.value[:start])
    inside = sum(not character.isspace() for character in part)
    if before >= len(units):
        offset = units[-1][1] if units else scalar.start
        return offset, offset
    first = units[before][0]
    return first, units[before + inside - 1][1] if inside else first


def _visible_units(document: Document, scalar: Scalar) -> Iterator[tuple[int, int]]:
    start, end = scalar.start, scalar.end
    if scalar.is_block:
        start = document.line_end(start)
    elif scalar.style:
        start, end = start + 1, end - 1
    for match in _UNIT.get(scalar.style, _CHARACTER).finditer(document.text, start, end):
        if not _is_blank(match[0]):
            yield match.span()


def _is_blank(unit: str) -> bool:
    if len(unit) == 1 or unit == "''":
        return unit.isspace()
    if unit[1] in "xuU":
        return len(unit) <= 10 and chr(int(unit[2:], 16)).isspace()
    return unit[1] in _BLANK_ESCAPES
