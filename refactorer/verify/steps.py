"""Runs calls. A compound action of the workspace is run in place, so that only the real calls are events."""

from functools import partial

from refactorer.expr.mappers import Mapper
from refactorer.expr.values import Value
from refactorer.model.compound import Branch, CompoundAction, Step, walk_steps
from refactorer.source.nodes import Collection, Mapping, Node, Scalar
from refactorer.verify.concrete import UNKNOWN, Bank
from refactorer.verify.machine import Machine, State
from refactorer.verify.symbolic import structure_of, value_of
from refactorer.verify.terms import Term

_DEEPEST_CALL = 20


def arguments_of(machine: Machine, mapper: Mapper | None, state: State) -> Term:
    return machine.value(mapper, state) if mapper else machine.terms.record({})


def call(
    machine: Machine,
    state: State,
    action: str,
    inputs: Mapper | None,
    node: Node,
    details: dict[str, Term],
    callers: tuple[str, ...] = (),
) -> tuple[Term, Value]:
    """The reply, and its sample. `details` are whatever else there is to the call."""
    arguments, sample = arguments_of(machine, inputs, state), machine.sampled(inputs, state)
    spelled = machine.world.spellings.actions.get(action, action)
    callee = machine.world.compound_action(action, state.document)
    if callee and "waiting" not in details and action not in callers and len(callers) < _DEEPEST_CALL:
        if details.keys() - {"`progress_updates`"}:
            machine.emit(state, "starts", spelled, node, details)
        inner = State(callee.document, state.events, partial(machine.terms.member, arguments))
        inner.data = arguments.fields if arguments.kind == "record" else {}
        inner.samples = dict(sample) if type(sample) is dict else Bank()
        return CompoundRun(machine, callee, callers).run(inner)
    machine.emit(state, "calls", spelled, node, {"arguments": arguments, **details}).sample = (
        sample if inputs else UNKNOWN
    )
    saved = machine.world.sample(action, state.document)
    machine.has_samples = machine.has_samples or saved is not None
    return machine.terms.make("reply", (spelled, machine.clock)), saved.value if saved else UNKNOWN


class CompoundRun:
    def __init__(self, machine: Machine, action: CompoundAction, callers: tuple[str, ...] = ()) -> None:
        self.machine = machine
        self.terms = machine.terms
        self.action = action
        self.callers = (*callers, action.name)
        self.results: list[tuple[Term, Value]] = []

    def run(self, state: State) -> tuple[Term, Value]:
        where = self.machine.clock
        self._steps(self.action.steps, state)
        if state.is_live or not self.results:
            # What a compound action gives without a `return` is not documented.
            self.results.append((self.terms.make("unreturned", None, self.terms.record(state.data)), UNKNOWN))
        value = self.terms.choice(("return", where), (term for term, _ in self.results))
        return value, self.results[0][1]

    def _steps(self, steps: list[Step], state: State) -> None:
        for step in steps:
            if not state.is_live:
                return
            self._step(step, state)

    def _step(self, step: Step, state: State) -> None:
        machine = self.machine
        details = machine.unknown(step.unknown_keys, state)
        details |= {
            f"`{name}`": machine.value(mapper, state)
            for name, mapper in step.mappers.items()
            if name not in ("input_args", "output_mapper")
        }
        for name, part in step.mappers.items() if step.kind == "notify" else ():
            if isinstance(part.node, Collection) and name in ("actions", "resources"):
                details[f"`{name}`"] = structure_of(part.node, machine.frame(state).guarded())
        inputs, sample = step.mappers.get("input_args"), UNKNOWN
        if step.kind == "action":
            name = step.action_name or str(getattr(_setting(step.body, "action_id"), "value", ""))
            value, sample = call(machine, state, name, inputs, step.node, details, self.callers)
        elif step.kind == "script":
            code = getattr(_setting(step.body, "code"), "value", "").strip()
            script = self.terms.make("opaque", code)
            value = self.terms.make(
                "script", None, script, arguments_of(machine, inputs, state), *details.values()
            )
        elif step.kind == "return":
            mapper = step.mappers.get("output_mapper")
            self.results.append((machine.value(mapper, state), machine.sampled(mapper, state)))
            state.is_live = False
            return
        elif step.is_loop:
            value = self._loop(step, state, details)
        elif step.branches:
            self._branches(step, state, details)
            return
        else:
            kind = {"notify": "notifies", "raise": "raises an error"}.get(step.kind, "takes an unknown step")
            machine.emit(state, kind, "", step.node, details)
            state.is_live = step.kind != "raise"
            value = self.terms.null
        if step.output_key:
            state.data[step.output_key], state.samples[step.output_key] = value, sample

    def _loop(self, step: Step, state: State, details: dict[str, Term]) -> Term:
        machine, where = self.machine, self.machine.clock
        event = machine.emit(
            state, "loops" if step.kind == "for" else "loops in parallel", "", step.node, details
        )
        body = state.fork()
        body.names = {
            **state.names,
            **{name: self.terms.make("round", (where, role)) for role, name in enumerate(step.loop_names)},
        }
        if step.output_key:
            body.data[step.output_key] = self.terms.make("earlier rounds", where)
            body.samples[step.output_key] = UNKNOWN
        self._steps(step.branches[0].steps, body)
        machine.emit(body, "goes on" if body.is_live else "ends", "", step.node)
        event.branches = [body.events]
        written = {each.output_key for each in walk_steps(step.branches[0].steps)}
        gathered = self.terms.record({key: value for key, value in body.data.items() if key in written})
        items = details.get("`in`", self.terms.null)
        return self.terms.make("each", None, items, self._round(where, gathered))

    def _round(self, where: int, gathered: Term) -> Term:
        item = self.terms.variable()
        fields = {
            key: self.terms.make("in round", where, item, value) for key, value in gathered.fields.items()
        }
        return self.terms.function(item, self.terms.record(fields))

    def _branches(self, step: Step, state: State, details: dict[str, Term]) -> None:
        machine = self.machine
        for number, branch in enumerate(step.branches, start=1):
            if branch.condition:
                inner = machine.frame(state) if number == 1 else machine.frame(state).guarded()
                details[f"condition {number}"] = value_of(branch.condition, inner)
        runs = [partial(self._steps, branch.steps) for branch in step.branches]
        if step.kind == "try_catch":
            codes = _setting(_setting(step.body, "catch"), "on_status_code")
            written = (
                sorted({each.value for each in codes.walk() if isinstance(each, Scalar)}) if codes else []
            )
            details["status codes"] = self.terms.make("written", ", ".join(written) or "all")
            runs[1] = partial(self._catch, step.branches[0], step.branches[1])
        kind = {"switch": "switches", "parallel": "runs in parallel", "try_catch": "tries"}[step.kind]
        machine.branch(
            state, machine.emit(state, kind, "", step.node, details), runs, step.kind == "parallel"
        )

    def _catch(self, attempt: Branch, rescue: Branch, state: State) -> None:
        """The `try` may have failed after any of its steps."""
        for position, step in enumerate(walk_steps(attempt.steps)):
            if key := step.output_key:
                old = state.data.get(key) or state.missing(key)
                state.data[key] = self.terms.make("perhaps", (self.machine.clock, position), old)
                state.samples[key] = UNKNOWN
        self._steps(rescue.steps, state)


def _setting(body: Node | None, key: str) -> Node | None:
    return body.get(key) if isinstance(body, Mapping) else None
