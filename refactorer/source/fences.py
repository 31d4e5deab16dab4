"""Finds the fenced YAML in a Markdown file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
_FENCE = re.compile(
    r"^[ \t]*(?:(?:[-*+]|[0-9]+[.)])[ \t]+)?(`{3,}|~{3,})[ \t]*([^\s`]*)[^\r\n`]*(?:\r\n|\r|\n|\Z)",
    re.MULTILINE,
)
# People label fences carelessly.
_OUR_KEY = re.compile(r"^[ \t-]*(?:steps|activities|slots|action_name|output_mapper):", re.MULTILINE)


@dataclass(frozen=True)
class Fence:
    start: int
    end: int
    is_marked: bool  # as YAML; any other may be anything


def yaml_fences(text: str) -> Iterator[Fence]:
    opening = None
    for line in _FENCE.finditer(text):
        if opening is None:
            opening = line
        elif line[1].startswith(opening[1]) and not line[2]:
            is_marked = opening[2].lower() in ("yaml", "yml")
            if is_marked or not opening[2] or _OUR_KEY.search(text, opening.end(), line.start()):
                yield Fence(opening.end(), line.start(), is_marked)
            opening = None
