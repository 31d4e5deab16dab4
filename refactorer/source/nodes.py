"""The span tree. Offsets count characters of the decoded file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

GLUED_KEY = re.compile(r"([A-Za-z_]\w*(?:\(\))?):(?!//)[^\s:]")
# Plain text that YAML 1.1 or 1.2 reads as something other than a string.
RETYPED = re.compile(
    r"""|~|null|true|false|yes|no|on|off|=|<<|[-+]?\.(?:inf|nan)
    |[-+]?(?:0[xob][0-9a-f_]+|(?:[0-9][0-9_:]*(?:\.[0-9_]*)?|\.[0-9][0-9_]*)(?:e[-+]?[0-9]+)?)
    |[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[t ][-+0-9:. z]*)?""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(eq=False, slots=True, repr=False)
class Node:
    """An alias appears as a copy of what it names: its children keep the spans of the originals."""

    start: int  # after any anchor or tag
    end: int
    lead: int = 0  # where its key or dash starts
    parent: "Collection | None" = None
    key: "Scalar | None" = None
    anchored: bool = False
    is_alias: bool = False
    borrowed: bool = False  # reached through an alias or `<<`: its text is elsewhere

    def walk(self) -> Iterator["Node"]:
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            if isinstance(node, Collection):
                pending.extend(reversed(node.children))

    def lineage(self) -> Iterator["Node"]:
        """This node, then each one around it."""
        node: Node | None = self
        while node is not None:
            yield node
            node = node.parent

    @property
    def name(self) -> str:
        """The key that it stands under, if any."""
        return self.key.value if self.key else ""

    @property
    def in_flow(self) -> bool:
        return self.parent is not None and self.parent.flow

    @property
    def is_null(self) -> bool:
        return isinstance(self, Scalar) and not self.style and self.value in ("", "~", "null", "Null", "NULL")


@dataclass(eq=False, slots=True, repr=False)
class Scalar(Node):
    value: str = ""
    style: str = ""  # "" for plain, else one of ' " | >

    @property
    def is_block(self) -> bool:
        return self.style in ("|", ">")

    @property
    def is_typed(self) -> bool:
        """Whether YAML reads it as a number, boolean, date or null."""
        return not self.style and RETYPED.fullmatch(self.value) is not None


def glued_key(scalar: Scalar, starts_line: bool) -> str | None:
    """The key in `key:value`, where that stands in a key's place."""
    match = (
        GLUED_KEY.match(scalar.value) if not scalar.style and (starts_line or scalar.key is None) else None
    )
    return match[1] if match else None


@dataclass(eq=False, slots=True, repr=False)
class Collection(Node):
    flow: bool = False
    children: list[Node] = field(default_factory=list)


@dataclass(eq=False, slots=True, repr=False)
class Sequence(Collection):
    pass


@dataclass(eq=False, slots=True, repr=False)
class Mapping(Collection):
    entries: dict[str, Node] = field(default_factory=dict)

    def get(self, *keys: str) -> Node | None:
        """The value under the first of `keys` that has one. An empty value counts as none."""
        for key in keys:
            node = self.entries.get(key)
            if node is not None and not node.is_null:
                return node
        return None
