"""Finds the fenced YAML in a Markdown file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
_FENCE = re.compile(
    r"^[ \t]*(?:(?:[-*+]|[0-9]+[.)])[ \t]+)?(`{3,}|~{3,})[ \t]*([^\s`]*)[^\r\n`]*(?:\r\n|\r|\n|\Z)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Fence:
    start: int
    end: int
    is_marked: bool  # as YAML; one that names no language may be anything


def yaml_fences(text: str) -> Iterator[Fence]:
    opening = None
    for line in _FENCE.finditer(text):
        if opening is None:
            opening = line
        elif line[1].startswith(opening[1]) and not line[2]:
            if opening[2].lower() in ("yaml", "yml", ""):
                yield Fence(opening.end(), line.start(), bool(opening[2]))
            opening = None
