"""What a run leaves behind: a tree of events, with one subtree for each branch rather than each path."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from refactorer.source.document import Document
from refactorer.source.nodes import Node
from refactorer.verify.terms import Term

ASKS, CONFIRMS, DECLARES, ENDS = "asks for", "asks to confirm", "has the slot", "ends"
CONFIRMED = "action confirmed"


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


@dataclass(eq=False)
class Event:
    kind: str  # "asks for", "calls", "says", "decides", ...
    subject: str  # the slot or action, if there is one
    address: Hashable  # its branch, and how many like it came before there; other events do not change it
    place: Place
    details: Mapping[str, Term]
    failures: Sequence[Term]  # what was evaluated since the last event, and might fail
    branches: Sequence["Branch"] = ()
    covers: Sequence["Event"] = ()  # of a confirmation: what its activity does
    ends_turn: bool = False  # the model reads what came before, and acts
    origin: Node | None = None  # the block of the process from which it comes

    def with_inner(self) -> Iterator["Event"]:
        yield self
        yield from (
            inner for branch in self.branches for each in branch.events for inner in each.with_inner()
        )

    @property
    def is_prompt(self) -> bool:
        return self.kind in (ASKS, CONFIRMS, DECLARES)


@dataclass(frozen=True, eq=False)
class VisibleOutput:
    """An output that reaches the model."""

    action: str
    value: Term
    place: Place
    position: int  # how many events of its branch came before
    scope: Callable[[str, str], Term | None]  # `response`, or `data` and a key, as its mapper reads them
    passes: Sequence[Term] = ()  # what a mapper that holds only an instruction lets through
    cases: tuple[tuple[Hashable, int], ...] = ()  # the branches that lead to it, each with its decision


@dataclass
class Branch:
    address: Hashable = ()
    events: list[Event] = field(default_factory=list)
    outputs: list[VisibleOutput] = field(default_factory=list)
    counts: Counter[Hashable] = field(default_factory=Counter)

    def next_address(self, *what: str) -> Hashable:
        self.counts[what] += 1
        return self.address, what, self.counts[what]
