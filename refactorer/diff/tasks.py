"""One thing to do in Agent Studio's editor."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from refactorer.source.intent import node_data
from refactorer.source.nodes import Node, Scalar
from refactorer.source.splicer import emitter_for
from refactorer.source.style import Style


@dataclass(frozen=True)
class Text:
    """As the editor's field takes it."""

    value: str
    language: Literal["text", "yaml"]


@dataclass(frozen=True)
class Task:
    where: Sequence[str]  # the clicks that lead there
    do: str  # with names between backticks
    settings: Sequence[str] = ()
    paste: Text | None = None
    old: Text | None = None


def text_of(*nodes: Node | None) -> Text | None:
    """A single text is bare, and anything else is YAML."""
    found = [each for each in nodes if each]
    if len(found) == 1 and isinstance(found[0], Scalar):
        return Text(found[0].value.strip() or "NULL" * found[0].is_null, "text")
    data = node_data(found[0]) if len(found) == 1 else [node_data(each) for each in found]
    return Text("\n".join(emitter_for(Style()).block(data)), "yaml") if found else None


def replaced(where: Sequence[str], lead: str, what: str, old: Node | None, new: Node | None) -> list[Task]:
    """`lead` names the place for one who does not see `where`."""
    if (node_data(old) if old else None) == (node_data(new) if new else None):
        return []
    return [
        Task(where, f"{lead}{'set' if new else 'clear'} the {what}", paste=text_of(new), old=text_of(old))
    ]
