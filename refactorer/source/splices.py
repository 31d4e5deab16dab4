"""Replacements of ranges of text."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from refactorer.source.lines import diff_lines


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


def splices_between(before: str, after: str) -> list[Splice]:
    """One for each run of changed lines."""
    if before == after:
        return []
    splices: list[Splice] = []
    offset, is_open = 0, False
    for sign, line in diff_lines(*(each.replace("\n", "\n\0").split("\0") for each in (before, after))):
        if sign != " ":
            last = splices.pop() if is_open else Splice(offset, offset, "")
            splices.append(
                Splice(last.start, last.end + len(line) * (sign == "-"), last.text + line * (sign == "+"))
            )
        offset, is_open = offset + len(line) * (sign != "+"), sign != " "
    return splices


class OffsetMap:
    """From offsets after some splices to those before. New text maps to the start of what it replaced."""

    def __init__(self, splices: Sequence[Splice]) -> None:
        self.splices = splices
        growths = accumulate((len(each.text) - (each.end - each.start) for each in splices), initial=0)
        self.starts = [each.start + growth for each, growth in zip(splices, growths, strict=False)]

    def before(self, offset: int) -> int:
        position = bisect_right(self.starts, offset) - 1
        if position < 0:
            return offset
        splice, beyond = (
            self.splices[position],
            offset - self.starts[position] - len(self.splices[position].text),
        )
        return splice.start if beyond < 0 else splice.end + beyond
