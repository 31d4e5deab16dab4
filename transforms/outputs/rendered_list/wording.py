"""Finds the fixed wording of a template that the data's own keys do not say."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from refactorer.english.words import nouns

_EMPTY_WORDS = frozenset(
    nouns("here are is the your a an of list following below these all found we i have you for and")
)
_UNIT_BEFORE = re.compile(r"[$€£¥]\s?$")
_UNIT_AFTER = re.compile(r"\s?[%€]")
_LAYOUT = re.compile(r"[$€£¥]\s?\0|\0\s?[%€]|[-–—]+(?!\0)|(?<=\0)[-–—]|[\w\s\0,.;:|/()\[\]*•·'\"“”‘’`#]")


@dataclass(frozen=True)
class Printed:
    """A value, by its key in the new structure."""

    key: str
    is_list: bool = False


def informative_wording(parts: Sequence[str | Printed], list_name: str) -> Iterator[tuple[str, str]]:
    """Each piece to keep, with a key for it. `list_name` is that of the loop that these parts are in."""
    keys = {word for part in parts if isinstance(part, Printed) for word in nouns(part.key)}
    known = _EMPTY_WORDS | keys | set(nouns(list_name))
    sentences = []
    for line in _lines(parts):
        own = {word for part in line if isinstance(part, Printed) for word in nouns(part.key)}
        said = {word for part in line if isinstance(part, str) for word in nouns(part)}
        if said - (_EMPTY_WORDS | own if own else known) or _has_a_symbol(line):
            text = "".join(part if isinstance(part, str) else f"<{part.key}>" for part in line)
            sentences.append(" ".join(text.split()).removeprefix("- ").strip("*•: "))
        else:
            yield from _units(line)
    if sentences:
        yield f"{list_name}_wording" if list_name else "wording", " / ".join(sentences)


def _has_a_symbol(line: Sequence[str | Printed]) -> bool:
    """Whether it has more than layout and units around its values: `+` and `-` may say what is added and removed."""
    text = "".join(part if isinstance(part, str) else "\0" for part in line)
    return "\0" in text and bool(_LAYOUT.sub("", text))


def _lines(parts: Sequence[str | Printed]) -> list[list[str | Printed]]:
    lines: list[list[str | Printed]] = [[]]
    for part in parts:
        if isinstance(part, str):
            first, *rest = part.split("\n")
            lines[-1].append(first)
            lines += ([line] for line in rest)
        elif part.is_list:
            lines.append([])
        else:
            lines[-1].append(part)
    return lines


def _units(line: Sequence[str | Printed]) -> Iterator[tuple[str, str]]:
    for before, part, behind in zip(["", *line], line, [*line[1:], ""], strict=False):
        if isinstance(part, Printed):
            unit = _UNIT_BEFORE.search(str(before)) or _UNIT_AFTER.match(str(behind))
            if unit:
                yield f"{part.key}_unit", unit[0].strip()
