"""Replacements of ranges of text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Splice:
    start: int
    end: int
    text: str


def in_order(splices: Iterable[Splice]) -> list[Splice]:
    return sorted(splices, key=lambda splice: (splice.start, splice.end))


def apply_splices(text: str, splices: Sequence[Splice], start: int = 0, end: int | None = None) -> str:
    """`text[start:end]` with the splices, which are in order, made."""
    parts = []
    for splice in splices:
        parts += [text[start : splice.start], splice.text]
        start = splice.end
    return "".join([*parts, text[start:end]])


def offset_before(offset: int, splices: Sequence[Splice]) -> int:
    """Where `offset` was before the splices. New text maps to the start of what it replaced."""
    growth = 0
    for splice in splices:
        if offset < splice.start + growth:
            break
        if offset < splice.start + growth + len(splice.text):
            return splice.start
        growth += len(splice.text) - (splice.end - splice.start)
    return offset - growth
