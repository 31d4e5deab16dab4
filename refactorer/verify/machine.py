"""The state that processes and compound actions share while they run."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from refactorer.expr.mappers import Mapper, opaque
from refactorer.model.compound import placeholder_in
from refactorer.model.reader import UnknownKey
from refactorer.source.document import Document
from refactorer.source.nodes import Collection, Node
from refactorer.verify.cases import are_exclusive
from refactorer.verify.describe import describe_node
from refactorer.verify.frames import Frame
from refactorer.verify.symbolic import value_of
from refactorer.verify.terms import Term, Terms
from refactorer.verify.trace import ENDS, Branch, Event, Place, VisibleOutput
from refactorer.verify.world import World

MAX_EVENTS = 100_000


class TooLarge(Exception):
    """Compound actions that call each other many times over."""


@dataclass
class Shared:
    """What the two runs of a comparison have in common."""

    is_opened: Callable[[str], bool]  # whether a compound action is run in place
    output_keys: frozenset[str]  # of either side
    terms: Terms = field(default_factory=Terms)
    case_orders: dict[Hashable, list[Term]] = field(default_factory=dict)


@dataclass
class State:
    """One data bank, at one point."""

    document: Document
    branch: Branch
    missing: Callable[[str], Term]
    data: dict[str, Term] = field(default_factory=dict)
    names: Mapping[str, Term] = field(default_factory=dict)
    collected: frozenset[str] = frozenset()
    ending: str = ""  # how it has ended, if it has
    outputs: frozenset[str] = frozenset()  # keys that are null until an activity writes them

    def held(self, key: str, null: Term) -> Term:
        return self.data.get(key) or (null if key in self.outputs else self.missing(key))

    def fork(self, address: Hashable) -> "State":
        return replace(self, branch=Branch(address), data=dict(self.data))


Run = Callable[[State], None]


class Machine:
    def __init__(self, shared: Shared, world: World) -> None:
        self.shared = shared
        self.terms = shared.terms
        self.world = world
        self.closed_calls: Counter[str] = Counter()  # of compound actions that were not run in place
        self.failures: list[Term] = []
        self.origin: Node | None = None
        self._events = 0

    def outside(self, key: str) -> Term:
        """A slot or an input argument."""
        return self.terms.make("input", self.world.spellings.slots.get(key, key))

    def frame(self, state: State) -> Frame:
        moment = state.branch.address, state.branch.counts["steps"]
        return Frame(
            self.terms, state.data, state.missing, moment, self.world.spellings, self.failures, state.names
        )

    def value(self, mapper: Mapper | None, state: State) -> Term:
        return value_of(mapper, self.frame(state))

    def written(self, node: Node | None) -> Term:
        """A setting that is compared as it stands."""
        if node is None:
            return self.terms.null
        return self.terms.make("written", describe_node(node))

    def unknown(self, keys: Iterable[UnknownKey], state: State) -> dict[str, Term]:
        details = {}
        for node in (key.node for key in keys):
            is_progress = node.name == "progress_updates" and isinstance(node, Collection)
            parts = node.children if is_progress and isinstance(node, Collection) else [node]
            for part in (part for part in parts if not placeholder_in(part)):
                content = value_of(opaque(part), self.frame(state).apart())
                details[f"key `{part.name}`"] = self.terms.make("opaque", describe_node(part), content)
        return details

    def emit(
        self, state: State, kind: str, subject: str, node: Node, details: Mapping[str, Term] | None = None
    ) -> Event:
        self._events += 1
        if self._events > MAX_EVENTS:
            raise TooLarge
        address = state.branch.next_address(kind, subject)
        event = Event(kind, subject, address, Place(state.document, node), details or {}, self.failures[:])
        event.origin = self.origin
        self.failures.clear()
        state.branch.events.append(event)
        state.branch.counts["steps"] += not event.is_prompt
        return event

    def show(
        self,
        state: State,
        action: str,
        value: Term,
        node: Node,
        reply: Term | None,
        passes: Sequence[Term] = (),
    ) -> None:
        """`reply` is an activity's. Other mappers read their replies from `data`, as it stands at their end."""
        frame = self.frame(state)

        def scope(root: str, key: str) -> Term | None:
            if root == "data":
                return None if reply else frame.datum(key)
            return reply or frame.root(root)

        place = Place(state.document, node)
        state.branch.outputs.append(
            VisibleOutput(action, value, place, len(state.branch.events), scope, passes)
        )

    def decide(
        self,
        state: State,
        node: Node,
        cases: Sequence[tuple[Mapper | None, Run]],
        details: dict[str, Term],
        is_switch: bool,
    ) -> Event:
        """The last case is the default. Where their order cannot matter, a decision and a `switch` are one thing."""
        frames = [self.frame(state).apart() for _ in cases[:-1]]
        conditions = [value_of(case[0], frame) for case, frame in zip(cases, frames, strict=False)]
        # A later case may not be tried, so only what all of them evaluate is sure.
        for failure in (each for frame in frames for each in frame.failures):
            is_sure = all(failure in frame.failures for frame in frames)
            self.failures.append(
                failure if is_sure else self.terms.make("when", None, self.terms.null, failure)
            )
        event = self.emit(state, "decides", "", node, details)
        order = list(range(len(conditions)))
        if are_exclusive(conditions):
            first = self.shared.case_orders.setdefault(event.address, conditions)
            order.sort(key=lambda at: first.index(conditions[at]) if set(first) == set(conditions) else at)
        else:
            details["order of the cases"] = self.terms.make(
                "opaque", "top to bottom" if is_switch else "not documented"
            )
        details.update((f"condition {number}", conditions[at]) for number, at in enumerate(order, start=1))
        event.details = details
        self.branch(state, event, [cases[at][1] for at in (*order, -1)])
        return event

    def branch(self, state: State, event: Event, runs: Sequence[Run], in_parallel: bool = False) -> None:
        """Runs each branch once, then joins them, so that time grows with size and not with paths."""
        ends = [state.fork((event.address, number)) for number in range(len(runs))]
        for run, end in zip(runs, ends, strict=True):
            run(end)
            self.close(end, event.place.node)
        event.branches = [end.branch for end in ends]
        live = [end for end in ends if not end.ending]
        if not live:
            state.ending = ENDS
            return
        state.collected = frozenset.intersection(*(end.collected for end in live))
        changed = {key for end in live for key, value in end.data.items() if state.data.get(key) is not value}
        for key in sorted(changed):
            old = state.data.get(key)
            writers = [end for end in live if not in_parallel or end.data.get(key) is not old]
            state.data[key] = self.terms.choice(
                event.address, (end.held(key, self.terms.null) for end in writers)
            )

    def close(self, state: State, node: Node) -> None:
        self.emit(state, state.ending or "goes on", "", node)
