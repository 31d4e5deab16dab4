"""What a rule may ask for: edits to nodes, and drafts of new content. Neither speaks of layout."""

from collections import abc
from dataclasses import dataclass
from typing import TypeAlias

from refactorer.source.document import Comment, Document
from refactorer.source.nodes import Node, Scalar


@dataclass(frozen=True)
class Bare:
    """A number, boolean or null, written without quotes. A `str` always stays text."""

    text: str


@dataclass(frozen=True)
class Wrapped:
    """One line of text that reads best broken between these parts."""

    parts: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(self.parts)


@dataclass(frozen=True)
class Inline:
    """A short list, written on one line."""

    items: tuple[str, ...]


@dataclass(frozen=True)
class Moved:
    """A list item carried to a new place with its comments. `Remove(node, moved=True)` vacates the old."""

    document: Document
    node: Node
    edits: tuple["Edit", ...] = ()


@dataclass(frozen=True)
class Commented:
    """The value of an entry, with the comments that it had elsewhere."""

    value: "Draft"
    above: tuple[str, ...]
    beside: str


@dataclass(frozen=True)
class Verbatim:
    """A mapping or a list, in the lines that a person pasted."""

    node: Node
    lines: tuple[str, ...]


Draft: TypeAlias = "str | Bare | Commented | Wrapped | Inline | Moved | Verbatim | abc.Sequence[Draft] | abc.Mapping[str, Draft]"


@dataclass(frozen=True)
class Set:
    """Gives a value, or a key, new content."""

    node: Node
    value: Draft


@dataclass(frozen=True)
class Substitute:
    """Replaces `node.value[start:end]`, leaving the rest as it is written."""

    node: Scalar
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Insert:
    """Adds an entry (with `key`) or an item (without) after `node`."""

    node: Node
    value: Draft
    key: str | None = None


@dataclass(frozen=True)
class Remove:
    """Deletes an entry or item. Its comments stay, unless it has moved and taken them along."""

    node: Node
    moved: bool = False


@dataclass(frozen=True)
class RemoveComment:
    """Deletes `comment.text[start:]`."""

    comment: Comment
    start: int = 0


@dataclass(frozen=True)
class EditComment:
    comment: Comment
    text: str


Edit: TypeAlias = Set | Substitute | Insert | Remove | RemoveComment | EditComment


class EditError(Exception):
    """The edit cannot be written without harm. The message says why."""
