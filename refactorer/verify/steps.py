"""Runs calls, and the steps of compound actions."""

from collections.abc import Hashable
from functools import partial

from refactorer.expr.mappers import Mapper, is_only_instructions
from refactorer.model.compound import Branch, CompoundAction, Step, walk_steps
from refactorer.source.nodes import Collection, Mapping, Node, Scalar
from refactorer.verify.machine import Machine, State
from refactorer.verify.symbolic import structure_of, value_of
from refactorer.verify.terms import Term
from refactorer.verify.trace import ENDS

_RESULT = "\0result"
_KINDS = {"notify": "notifies", "raise": "raises an error"}


def arguments_of(machine: Machine, mapper: Mapper | None, state: State) -> Term:
    return machine.value(mapper, state) if mapper else machine.terms.record({})


def call(
    machine: Machine,
    state: State,
    action: str,
    arguments: Term,
    node: Node,
    details: dict[str, Term],
    callers: tuple[str, ...] = (),
) -> Term:
    """The reply. `details` are whatever else there is to the call."""
    spelled = machine.world.spellings.actions.get(action, action)
    callee = machine.world.compound_action(action, state.document.path)
    if callee and action not in callers:
        if not machine.shared.is_opened(action):
            machine.closed_calls[action] += 1
        else:
            if details:
                machine.emit(state, "starts", spelled, node, details)
            inner = State(callee.document, state.branch, partial(machine.terms.member, arguments))
            inner.data = arguments.fields if arguments.kind == "record" else {}
            return CompoundRun(machine, callee, callers).called(inner)
    event = machine.emit(state, "calls", spelled, node, {"arguments": arguments, **details})
    return machine.terms.make("reply", (spelled, event.address))


class CompoundRun:
    def __init__(self, machine: Machine, action: CompoundAction, callers: tuple[str, ...] = ()) -> None:
        self.machine = machine
        self.terms = machine.terms
        self.action = action
        self.callers = (*callers, action.name)
        self.results: dict[Hashable, Term] = {}  # by the branch that returns each
        self.is_shown = False
        self.returns_at_the_end = False

    def alone(self, state: State) -> None:
        """With no caller, so that each `return` is an output of its own."""
        self.is_shown = True
        self._run(state)

    def called(self, state: State) -> Term:
        self.returns_at_the_end = _returns_only_at_the_end(self.action.steps)
        if self.returns_at_the_end:
            self._steps(self.action.steps, state)
            return state.data.get(_RESULT, self.terms.null)
        self._run(state)
        if len(self.results) > 1:
            # The steps before this may be skipped by a `return`, and the caller's after it may not.
            self.machine.emit(state, "comes back from a compound action", "", self.action.node)
        return (
            self.terms.choice(tuple(self.results), self.results.values()) if self.results else self.terms.null
        )

    def _run(self, state: State) -> None:
        self._steps(self.action.steps, state)
        if not state.ending:
            # What a compound action gives without a `return` is not documented.
            self._return(
                self.terms.make("unreturned", None, self.terms.record(state.data)), self.action.node, state
            )

    def _return(self, value: Term, node: Node, state: State, passes_all: bool = False) -> None:
        if self.returns_at_the_end:  # it skips nothing, so the branches join as a decision's do
            state.data[_RESULT] = value
            return
        state.ending = "returns"
        if self.is_shown:
            passes = list(state.data.values()) if passes_all else ()
            self.machine.show(state, self.action.name, value, node, None, passes)
        else:
            self.results[state.branch.address] = value

    def _steps(self, steps: list[Step], state: State) -> None:
        for step in steps:
            if state.ending:
                return
            self._step(step, state)

    def _step(self, step: Step, state: State) -> None:
        machine, details = self.machine, self._details(step, state)
        inputs = step.mappers.get("input_args")
        if step.kind == "action":
            name = step.action_name or str(getattr(_setting(step.body, "action_id"), "value", ""))
            value = call(
                machine, state, name, arguments_of(machine, inputs, state), step.node, details, self.callers
            )
        elif step.node in machine.world.scripts:
            value = value_of(machine.world.scripts[step.node], machine.frame(state).apart())
        elif step.kind == "script":
            details["code"] = self.terms.make(
                "opaque", getattr(_setting(step.body, "code"), "value", "").strip()
            )
            details["arguments"] = arguments_of(machine, inputs, state)
            value = self.terms.make(
                "reply", ("a script", machine.emit(state, "runs a script", "", step.node, details).address)
            )
        elif step.kind == "return":
            mapper = step.mappers.get("output_mapper")
            if details:
                machine.emit(state, "has keys that are not known", "", step.node, details)
            self._return(
                machine.value(mapper, state), step.node, state, bool(mapper and is_only_instructions(mapper))
            )
            return
        elif step.is_loop:
            value = self._loop(step, state, details)
        elif step.branches:
            self._branches(step, state, details)
            return
        else:
            machine.emit(state, _KINDS.get(step.kind, "takes an unknown step"), "", step.node, details)
            state.ending = ENDS * (step.kind == "raise")
            value = self.terms.null
        if step.output_key:
            state.data[step.output_key] = value

    def _details(self, step: Step, state: State) -> dict[str, Term]:
        details = self.machine.unknown(step.unknown_keys, state)
        for name, mapper in step.mappers.items():
            if name in ("actions", "resources") and isinstance(mapper.node, Collection):
                details[f"`{name}`"] = structure_of(mapper.node, self.machine.frame(state).apart())
            elif name not in ("input_args", "output_mapper"):
                details[f"`{name}`"] = self.machine.value(mapper, state)
        return details

    def _loop(self, step: Step, state: State, details: dict[str, Term]) -> Term:
        machine, terms = self.machine, self.terms
        # A loop over a mapped list is one over the list itself, with each item mapped.
        items = details.get("`in`", terms.null)
        is_mapped = items.kind == "each" and step.names_its_item
        details["`in`"] = items.parts[0] if is_mapped else items
        event = machine.emit(
            state, "loops" if step.kind == "for" else "loops in parallel", "", step.node, details
        )
        body = state.fork(event.address)
        rounds = {
            name: terms.make("round", (event.address, role)) for role, name in enumerate(step.loop_names)
        }
        if is_mapped:
            rounds[step.loop_names[0]] = terms.apply(items.parts[1], rounds[step.loop_names[0]])
        body.names = {**state.names, **rounds}
        if step.output_key:
            body.data[step.output_key] = terms.make("earlier rounds", event.address)
        self._steps(step.branches[0].steps, body)
        machine.close(body, step.node)
        event.branches = [body.branch]
        written = {each.output_key for each in walk_steps(step.branches[0].steps)}
        item = terms.variable()
        gathered = {
            key: terms.make("in round", event.address, item, value)
            for key, value in body.data.items()
            if key in written
        }
        return terms.each(details.get("`in`", terms.null), terms.function(item, terms.record(gathered)))

    def _branches(self, step: Step, state: State, details: dict[str, Term]) -> None:
        machine = self.machine
        runs = [partial(self._steps, branch.steps) for branch in step.branches]
        if step.kind == "switch":
            cases = [(branch.condition, run) for branch, run in zip(step.branches, runs, strict=True)]
            machine.decide(state, step.node, cases, details, is_switch=True)
        elif step.kind == "parallel":
            machine.branch(
                state, machine.emit(state, "runs in parallel", "", step.node, details), runs, in_parallel=True
            )
        else:
            codes = _setting(_setting(step.body, "catch"), "on_status_code")
            written = (
                sorted({each.value for each in codes.walk() if isinstance(each, Scalar)}) if codes else []
            )
            details["status codes"] = self.terms.make("written", ", ".join(written) or "all")
            event = machine.emit(state, "tries", "", step.node, details)
            machine.branch(state, event, [runs[0], partial(self._catch, step.branches[0], step.branches[1])])

    def _catch(self, attempt: Branch, rescue: Branch, state: State) -> None:
        """The `try` may have failed after any of its steps."""
        for position, step in enumerate(walk_steps(attempt.steps)):
            if key := step.output_key:
                old = state.data.get(key) or state.missing(key)
                state.data[key] = self.terms.make("perhaps", (state.branch.address, position), old)
        self._steps(rescue.steps, state)


def _returns_only_at_the_end(steps: list[Step]) -> bool:
    if not steps or any(each.kind == "return" for each in walk_steps(steps[:-1])):
        return False
    last = steps[-1]
    return last.kind == "return" or (
        last.kind == "switch" and all(_returns_only_at_the_end(each.steps) for each in last.branches)
    )


def _setting(body: Node | None, key: str) -> Node | None:
    return body.get(key) if isinstance(body, Mapping) else None
