"""Finds the web addresses that a template puts together. The model must not be left to do that."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from refactorer.expr.templates import Part, Variable

_TAG = "\0"
_CHARACTER = r"""[^\s()<>\[\]"'|\1]"""
_LINK = re.compile(rf"(?:\w+://|www\.|mailto:|{_TAG}(?=/\w)|(?<=\]\()){_CHARACTER}*(?<![.,;:!?])")


@dataclass(frozen=True)
class Link:
    pieces: tuple[str | Variable, ...]


def with_links(parts: Sequence[Part]) -> Iterator[Part | Link]:
    """The same parts, with each address that holds a tag as one."""
    units: list[Part] = [unit for part in parts for unit in (list(part) if isinstance(part, str) else [part])]
    outline = "".join(
        unit if isinstance(unit, str) else _TAG if isinstance(unit, Variable) else "\1" for unit in units
    )
    position = 0
    for match in _LINK.finditer(outline):
        if _TAG in match[0] and len(match[0]) > 1:
            yield from _joined(units[position : match.start()])
            yield Link(
                tuple(
                    each
                    for each in _joined(units[match.start() : match.end()])
                    if isinstance(each, str | Variable)
                )
            )
            position = match.end()
    yield from _joined(units[position:])


def _joined(units: Sequence[Part]) -> Iterator[Part]:
    for is_text, run in groupby(units, key=lambda unit: isinstance(unit, str)):
        parts = list(run)
        yield from ["".join(map(str, parts))] if is_text else parts
