"""A file's text with its span tree, lines and comments."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from refactorer.errors import InputError
from refactorer.source.fences import MARKDOWN_SUFFIXES, Fence, yaml_fences
from refactorer.source.nodes import Collection, Node, Scalar
from refactorer.source.parser import YamlError, parse
from refactorer.workspace.encoding import Encoding, decode

# Not `str.splitlines`, which also breaks at form feeds and U+2028.
LINE_BREAK = re.compile(r"\r\n|\r|\n")
_COMMENT = re.compile(r"(?<![^\s,\[\]{}\"'])#[^\r\n]*")


@dataclass(frozen=True)
class Comment:
    start: int
    end: int
    text: str


class Document:
    def __init__(self, path: Path, text: str, encoding: Encoding | None = None) -> None:
        self.path = path
        self.text = text
        self.encoding = encoding or Encoding()
        self.roots: list[Node] = []
        self.broken_fences: list[tuple[str, InputError]] = []  # each with its text
        self.is_markdown = path.name.lower().endswith(MARKDOWN_SUFFIXES)
        self._regions: list[tuple[int, int]] = []
        for fence in yaml_fences(text) if self.is_markdown else [Fence(0, len(text), True)]:
            self._read(fence)

    def _read(self, fence: Fence) -> None:
        body = self.text[fence.start : fence.end]
        try:
            self.roots += parse(body, fence.start)
            self._regions.append((fence.start, fence.end))
        except YamlError as error:
            if not self.is_markdown:
                raise self.error(error.offset, error.message) from error
            if fence.is_marked:
                self.broken_fences.append((body, self.error(error.offset, error.message)))

    @classmethod
    def from_bytes(cls, path: Path, data: bytes) -> "Document":
        return cls(path, *decode(path, data))

    def to_bytes(self) -> bytes:
        return self.encoding.encode(self.text)

    def error(self, offset: int, message: str) -> InputError:
        return InputError(self.path, message, *self.position(offset))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in LINE_BREAK.finditer(self.text))]

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line_start(self, offset: int) -> int:
        return offset - self.column(offset)

    def line_end(self, offset: int) -> int:
        match = LINE_BREAK.search(self.text, offset)
        return match.start() if match else len(self.text)

    def next_line(self, offset: int) -> int:
        match = LINE_BREAK.search(self.text, offset)
        return match.end() if match else len(self.text)

    def column(self, offset: int) -> int:
        """From 0."""
        return self.position(offset)[1] - 1

    def starts_line(self, offset: int) -> bool:
        return not self.text[self.line_start(offset) : offset].strip()

    @cached_property
    def comments(self) -> list[Comment]:
        if "#" not in self.text:
            return []
        found: list[Comment] = []
        gap_start = 0
        for start, end in [*sorted(self._scalar_bodies()), (len(self.text), len(self.text))]:
            matches = _COMMENT.finditer(self.text, gap_start, start)
            found.extend(Comment(*match.span(), match[0]) for match in matches)
            gap_start = end
        if self.is_markdown:
            return [each for each in found if any(start <= each.start < end for start, end in self._regions)]
        return found

    def _scalar_bodies(self) -> set[tuple[int, int]]:
        """Where `#` is text. A block scalar's header line may hold a comment."""
        bodies = set()
        pending = list(self.roots)
        while pending:
            node = pending.pop()
            if self.text.find("#", node.lead, node.end) < 0:
                continue
            pending += node.children if isinstance(node, Collection) else ()
            for part in (node.key, node):
                if isinstance(part, Scalar):
                    start = min(self.line_end(part.start), part.end) if part.is_block else part.start
                    bodies.add((start, part.end))
        return bodies

    def comments_between(self, start: int, end: int) -> list[Comment]:
        return self.comments[self._comment_index(start) : self._comment_index(end)]

    def _comment_index(self, offset: int) -> int:
        return bisect_left(self.comments, offset, key=lambda comment: comment.start)

    def comments_above(self, node: Node) -> list[Comment]:
        """The unbroken run of comment lines over the line on which the node starts."""
        edge = self.line_start(node.lead)
        last = first = self._comment_index(edge)
        while first > 0:
            comment = self.comments[first - 1]
            if self.next_line(comment.end) != edge or not self.starts_line(comment.start):
                break
            first, edge = first - 1, self.line_start(comment.start)
        above = self.comments[first:last]
        # Deeper lines at the top of the run close the node before.
        if edge and self.text[self.line_start(edge - 1) : edge].strip()[-1:] not in ("", ":"):
            while above and self.column(above[0].start) > self.column(node.lead):
                del above[0]
        return above

    def extent(self, node: Node) -> tuple[int, int]:
        """A block node's span with its comments: those above, beside, and indented under it."""
        above = self.comments_above(node) if self.starts_line(node.lead) else []
        is_file_header = bool(above) and self.line_start(above[0].start) == 0
        start = above[0].start if above and not is_file_header else node.lead
        end = self.line_end(node.end)
        for index in range(self._comment_index(end), len(self.comments)):
            comment = self.comments[index]
            if (
                self.line_start(comment.start) != self.next_line(end)
                or not self.starts_line(comment.start)
                or self.column(comment.start) <= self.column(node.lead)
            ):
                break
            end = comment.end
        return start, end
