"""The state that processes and compound actions share while they run."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from refactorer.expr.mappers import Mapper
from refactorer.expr.values import Value
from refactorer.model.compound import CompoundAction
from refactorer.model.reader import UnknownKey
from refactorer.model.samples import Sample
from refactorer.source.document import Document
from refactorer.source.intent import node_data
from refactorer.source.nodes import Node
from refactorer.verify.concrete import UNKNOWN, Bank, sampled
from refactorer.verify.spellings import Spellings
from refactorer.verify.symbolic import Frame, value_of
from refactorer.verify.terms import Term, Terms
from refactorer.verify.trace import Event, Place, Sight, Trace

MAX_EVENTS = 200_000


class TooLarge(Exception):
    """Compound actions that call each other many times over."""


@dataclass(frozen=True)
class World:
    """What lies around the file that is run."""

    compound_action: Callable[[str, Document], CompoundAction | None]
    sample: Callable[[str, Document], Sample | None]
    # Actions whose mapper is only an instruction to the model, and is taken to let the reply through.
    passes_through: Collection[str] = ()
    spellings: Spellings = field(default_factory=Spellings)


@dataclass
class State:
    """One data bank, at one point."""

    document: Document
    events: list[Event]
    missing: Callable[[str], Term]
    data: dict[str, Term] = field(default_factory=dict)
    samples: dict[str, Value] = field(default_factory=Bank)
    names: Mapping[str, Term] = field(default_factory=dict)
    collected: frozenset[str] = frozenset()
    is_live: bool = True
    outputs: frozenset[str] = frozenset()  # keys that are null until an activity writes them

    def held(self, key: str, null: Term) -> Term:
        return self.data.get(key) or (null if key in self.outputs else self.missing(key))

    def fork(self) -> "State":
        return replace(self, events=[], data=dict(self.data), samples=type(self.samples)(self.samples))


class Machine:
    def __init__(self, terms: Terms, world: World) -> None:
        self.terms = terms
        self.world = world
        self.trace = Trace()
        self.clock = 0
        self.turn = 0
        self.risks: set[Term] = set()
        self.has_samples = False

    def outside(self, key: str) -> Term:
        """A slot or an input argument."""
        return self.terms.make("input", self.world.spellings.slots.get(key, key))

    def frame(self, state: State) -> Frame:
        return Frame(
            self.terms, state.data, state.missing, self.clock, self.world.spellings, self.risks, state.names
        )

    def value(self, mapper: Mapper | None, state: State) -> Term:
        return value_of(mapper, self.frame(state))

    def sampled(self, mapper: Mapper | None, state: State, reply: Value = UNKNOWN) -> Value:
        if not self.has_samples or self.world.spellings.paths or self.world.spellings.words:
            return UNKNOWN
        unknown = dict.fromkeys(("meta_info", "requestor", *state.names), UNKNOWN)
        return sampled(mapper, {**unknown, "data": state.samples, "response": reply})

    def written(self, node: Node | None) -> Term:
        """A setting that is compared as it stands."""
        text = (
            json.dumps(node_data(node), default=lambda bare: bare.text, ensure_ascii=False) if node else None
        )
        return self.terms.make("written", text) if text else self.terms.null

    def unknown(self, keys: Iterable[UnknownKey], state: State) -> dict[str, Term]:
        return {
            f"key `{key.node.name}`": self.terms.make(
                "opaque", repr(node_data(key.node)), self.value(key.content, state)
            )
            for key in keys
        }

    def emit(
        self, state: State, kind: str, subject: str, node: Node, details: Mapping[str, Term] | None = None
    ) -> Event:
        if self.clock > MAX_EVENTS:
            raise TooLarge
        event = Event(kind, subject, Place(state.document, node), details or {}, self.risks)
        state.events.append(event)
        self.risks = set()
        self.clock += 1
        self.turn += kind != "calls"
        return event

    def show(self, state: State, action: str, value: Term, node: Node) -> None:
        self.trace.sights.append(Sight(action, value, Place(state.document, node), self.turn))

    def branch(
        self, state: State, event: Event, runs: Sequence[Callable[[State], None]], in_parallel: bool = False
    ) -> None:
        """Runs each branch once, then joins them, so that time grows with size and not with paths."""
        where = self.clock
        ends = [state.fork() for _ in runs]
        for run, end in zip(runs, ends, strict=True):
            run(end)
            self.emit(end, "goes on" if end.is_live else "ends", "", event.place.node)
        event.branches = [end.events for end in ends]
        live = [end for end in ends if end.is_live]
        state.is_live = bool(live)
        if not live:
            return
        state.collected = frozenset.intersection(*(end.collected for end in live))
        changed = {key for end in live for key, value in end.data.items() if state.data.get(key) is not value}
        for key in changed:
            old = state.data.get(key)
            writers = [end for end in live if not in_parallel or end.data.get(key) is not old]
            state.data[key] = self.terms.choice(where, (end.held(key, self.terms.null) for end in writers))
            state.samples[key] = writers[0].samples.get(key)
