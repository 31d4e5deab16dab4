"""What a run leaves behind: a tree of events, with one subtree for each branch rather than each path."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from refactorer.expr.values import Value
from refactorer.source.document import Document
from refactorer.source.nodes import Node
from refactorer.verify.concrete import UNKNOWN
from refactorer.verify.terms import Term


@dataclass(frozen=True)
class Place:
    document: Document
    node: Node

    @property
    def path(self) -> Path:
        return self.document.path

    @property
    def position(self) -> tuple[int, int]:
        return self.document.position(self.node.lead)


@dataclass
class Event:
    kind: str  # "asks for", "calls", "says", "decides", ...
    subject: str  # the slot or action, if there is one
    place: Place
    details: Mapping[str, Term] = field(default_factory=dict)
    risks: set[Term] = field(default_factory=set)  # evaluated since the last event, and might fail
    sample: Value = field(default_factory=lambda: UNKNOWN)  # its arguments or text, on the samples
    branches: Sequence[list["Event"]] = ()


@dataclass(frozen=True)
class Sight:
    """An output that reaches the model."""

    action: str
    value: Term
    place: Place
    turn: int  # how many events other than calls came before


@dataclass
class Trace:
    events: list[Event] = field(default_factory=list)
    sights: list[Sight] = field(default_factory=list)
