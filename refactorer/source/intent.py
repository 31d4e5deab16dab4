"""The data that edits are meant to give, worked out without touching text."""

from collections import abc, defaultdict
from dataclasses import replace
from typing import TypeAlias

from refactorer.source.document import Comment
from refactorer.source.edits import (
    Bare,
    Commented,
    Draft,
    Edit,
    EditComment,
    Inline,
    Insert,
    Moved,
    Remove,
    RemoveComment,
    Set,
    Substitute,
    Verbatim,
    Wrapped,
)
from refactorer.source.nodes import Collection, Mapping, Node, Scalar

Data: TypeAlias = "str | Bare | list[Data] | dict[str, Data]"


class EditIndex:
    """Edits, by the node that each applies to."""

    def __init__(self, edits: abc.Iterable[Edit]) -> None:
        self.sets: dict[Node, Draft] = {}
        self.substitutions: dict[Scalar, list[Substitute]] = defaultdict(list)
        self.inserts: dict[Node, list[Insert]] = defaultdict(list)
        self.removals: dict[Node, Remove] = {}
        self.cut_comments: dict[Comment, str] = {}  # each with what is left of it
        for edit in edits:
            match edit:
                case Set():
                    self.sets[edit.node] = edit.value
                case Substitute():
                    self.substitutions[edit.node].append(edit)
                case Insert():
                    self.inserts[edit.node].append(edit)
                case Remove():
                    self.removals[edit.node] = edit
                case EditComment():
                    self.cut_comments[edit.comment] = edit.text
                case RemoveComment():
                    self.cut_comments[edit.comment] = edit.comment.text[: edit.start].rstrip()

    def surviving(self, comments: abc.Iterable[Comment]) -> list[Comment]:
        left = (replace(comment, text=self.cut_comments.get(comment, comment.text)) for comment in comments)
        return [comment for comment in left if comment.text]

    def substituted(self, scalar: Scalar) -> str:
        value = scalar.value
        for edit in sorted(self.substitutions[scalar], key=lambda edit: -edit.start):
            value = value[: edit.start] + edit.text + value[edit.end :]
        return value

    def _key(self, node: Node) -> str:
        if node.key in self.substitutions:
            return self.substituted(node.key)
        return str(self.sets.get(node.key, node.name)) if node.key else ""

    def data(self, node: Node) -> Data:
        if node in self.sets:
            return draft_data(self.sets[node])
        if isinstance(node, Scalar):
            return self.substituted(node) if node in self.substitutions else _as_written(node)
        assert isinstance(node, Collection)
        entries: list[tuple[str, Data]] = []
        for child in node.children:
            if child not in self.removals:
                entries.append((self._key(child), self.data(child)))
            entries.extend((edit.key or "", draft_data(edit.value)) for edit in self.inserts.get(child, ()))
        return dict(entries) if isinstance(node, Mapping) else [value for _, value in entries]


def node_data(node: Node, edits: abc.Iterable[Edit] = ()) -> Data:
    return EditIndex(edits).data(node) if edits else _as_written(node)


def _as_written(node: Node) -> Data:
    if isinstance(node, Scalar):
        return Bare(node.value) if node.is_typed else node.value
    assert isinstance(node, Collection)
    if isinstance(node, Mapping):
        return {child.name: _as_written(child) for child in node.children}
    return [_as_written(child) for child in node.children]


def draft_data(draft: Draft) -> Data:
    match draft:
        case str() | Bare():
            return draft
        case Wrapped():
            return draft.text
        case Verbatim():
            return node_data(draft.node)
        case Commented():
            return draft_data(draft.value)
        case Inline():
            return list(draft.items)
        case Moved():
            return node_data(draft.node, draft.edits)
        case abc.Mapping():
            return {key: draft_data(value) for key, value in draft.items()}
        case _:
            return [draft_data(item) for item in draft]


def same_data(left: Data, right: Data) -> bool:
    if left == right:
        return True
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same_data(left[key], right[key]) for key in left)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same_data, left, right))
    if isinstance(left, str) and isinstance(right, str):
        # A block scalar gains or loses its last break at the end of a file that has no final newline.
        return left + "\n" == right or left == right + "\n"
    return False
