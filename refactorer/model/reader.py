"""Typed access to YAML nodes, with errors that say what to write."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from refactorer.errors import InputError, nearest
from refactorer.expr.mappers import Mapper, opaque, read_expression, read_mapper, read_template
from refactorer.source.document import Document
from refactorer.source.nodes import Mapping, Node, Scalar, Sequence, glued_key

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


# Other names that people guess for a key.
_GUESSES = {
    "confirmation_policy": r"(?:requires?_|needs?_|ask_)?confirm(?:ation|ed)?(?:_required)?",
    "input_mapper": r"input_args|inputs?|input_mapping",
    "output_mapper": r"output_mapping",
    "required_slots": r"slots|requires",
    "wait_execution": r"wait",
}


def _meant(key: str, absent: Collection[str]) -> str | None:
    guessed = (name for name in absent if name in _GUESSES and re.fullmatch(_GUESSES[name], key))
    return next(guessed, None) or nearest(key, absent)


@dataclass(frozen=True, eq=False)
class UnknownKey:
    node: Node  # the value under it
    meant: str | None  # the known key that it nearly is

    @property
    def content(self) -> Mapper:
        return opaque(self.node)


class Reader:
    """Also gathers every mapper and unknown key of the file, for the rules that look at them all."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.mappers: list[Mapper] = []
        self.unknown_keys: list[UnknownKey] = []

    def wrong_type(self, node: Node, wanted: str, example: str) -> InputError:
        if isinstance(node, Scalar) and (key := glued_key(node, starts_line=True)):
            return self.document.error(node.start, f"`{key}:` has no space after it; write `{key}: ...`")
        subject = f"`{node.name}`" if node.key else "this item"
        found = {Mapping: "a mapping", Sequence: "a list"}.get(type(node), "a single value")
        found = "empty" if node.is_null else found
        return self.document.error(node.start, f"{subject} must be {wanted}, but is {found}; write {example}")

    def mapping(self, node: Node, example: str) -> Mapping:
        if not isinstance(node, Mapping):
            raise self.wrong_type(node, "a mapping", example)
        return node

    def items(self, node: Node | None, example: str) -> list[Node]:
        if node is not None and not isinstance(node, Sequence):
            raise self.wrong_type(node, "a list", example)
        return node.children if node else []

    def scalar(self, node: Node) -> Scalar:
        if not isinstance(node, Scalar):
            raise self.wrong_type(node, "text", "it as one value, in quotes if it holds `: ` or brackets")
        return node

    def text(self, body: Mapping, *keys: str) -> str | None:
        node = body.get(*keys)
        return self.scalar(node).value.strip() if node else None

    def required_text(self, body: Mapping, key: str, owner: str) -> str:
        text = self.text(body, key)
        if not text:
            slip = nearest(key, body.entries.keys() - {key})
            advice = f"correct `{slip}`" if slip else "add it"
            raise self.document.error(body.start, f"this {owner} has no `{key}`; {advice}")
        return text

    def boolean(self, body: Mapping, key: str, default: bool) -> bool:
        node = body.get(key)
        if node is None:
            return default
        if not isinstance(node, Scalar) or node.value.lower() not in _BOOLEANS:
            raise self.document.error(node.start, f"`{key}` must be true or false; write one of those")
        return _BOOLEANS[node.value.lower()]

    def mapper(self, node: Node | None) -> Mapper | None:
        return self._gathered(read_mapper(node)) if node else None

    def expression(self, node: Node | None) -> Mapper | None:
        return self._gathered(read_expression(self.scalar(node))) if node else None

    def template(self, node: Node | None) -> Mapper | None:
        return self._gathered(read_template(self.scalar(node))) if node else None

    def _gathered(self, mapper: Mapper) -> Mapper:
        self.mappers.append(mapper)
        return mapper

    def unknown(self, body: Mapping, known: Collection[str]) -> list[UnknownKey]:
        absent = [key for key in known if key not in body.entries]
        found = [
            UnknownKey(node, _meant(key, absent)) for key, node in body.entries.items() if key not in known
        ]
        self.unknown_keys.extend(found)
        return found
