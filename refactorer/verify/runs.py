"""Runs a process, a compound action or a fragment to its trace."""

from dataclasses import replace
from functools import partial

from refactorer.expr.mappers import is_only_instructions
from refactorer.model.compound import CompoundAction
from refactorer.model.files import MapperFragment, Unit
from refactorer.model.process import Activity, Block, Content, Decision, Exit, Process, walk_blocks
from refactorer.model.slots import Slot
from refactorer.source.document import Document
from refactorer.source.nodes import Mapping
from refactorer.verify.concrete import UNKNOWN
from refactorer.verify.machine import Machine, State, World
from refactorer.verify.steps import CompoundRun, arguments_of, call
from refactorer.verify.symbolic import value_of
from refactorer.verify.terms import Term, Terms
from refactorer.verify.trace import Trace


def run(document: Document, unit: Unit, terms: Terms, world: World, outputs: frozenset[str]) -> Trace:
    """`outputs` are the keys that an activity writes, in this unit or in the one that it is compared with."""
    machine = Machine(terms, world)
    state = State(document, machine.trace.events, machine.outside, outputs=outputs)
    if isinstance(unit, CompoundAction):
        result, _ = CompoundRun(machine, unit).run(state)
        machine.show(state, unit.name, result, unit.node)
    elif isinstance(unit, MapperFragment):
        machine.show(state, document.path.stem, machine.value(unit.mapper, state), unit.node)
    else:
        _ProcessRun(machine, unit).run(state)
    machine.emit(state, "ends", "", unit.node)
    return machine.trace


class _ProcessRun:
    def __init__(self, machine: Machine, process: Process) -> None:
        self.machine = machine
        self.terms = machine.terms
        self.process = process

    def run(self, state: State) -> None:
        state.missing = self._slot_value
        required = {name for block in walk_blocks(self.process.blocks) for name in block.required_slots}
        slots = {*self.process.slots, *required}
        state.outputs -= slots
        self._blocks(self.process.blocks, state)
        for name in [name for name in self.process.slots if name not in required]:
            # Nothing here requires it, so it might be collected at any time.
            self._ask(name, self.process.slots[name], state, "has the slot")
        if details := self.machine.unknown(self.process.unknown_keys, state):
            self.machine.emit(state, "has keys that are not known", "", self.process.node, details)

    def _slot_value(self, name: str) -> Term:
        value, slot = self.machine.outside(name), self.process.slots.get(name)
        # A static resolver wraps the value that was chosen.
        return (
            self.terms.make(
                "overlay", None, self.terms.record({"value": value}), self.terms.make("option", value.label)
            )
            if slot and slot.has_options
            else value
        )

    def _blocks(self, blocks: list[Block], state: State) -> None:
        for block in blocks:
            if not state.is_live:
                return
            for name in block.required_slots:
                if name not in state.collected:
                    self._ask(name, self.process.slots.get(name) or Slot(name, block.node), state, "asks for")
            self._block(block, state)

    def _ask(self, name: str, slot: Slot, state: State, kind: str) -> None:
        machine, terms = self.machine, self.terms
        # A slot may be collected in several places, and in some an output is not written yet.
        frame = replace(machine.frame(state).guarded(), missing=lambda key: state.held(key, terms.null))
        policy = slot.policy
        resolver = slot.node.get("resolver") if isinstance(slot.node, Mapping) else None
        options = resolver.get("options") if isinstance(resolver, Mapping) else resolver
        message = policy.error_message if policy else None
        details = {
            "type": terms.constant((slot.data_type or "").lower()),
            "inference policy": terms.constant(slot.inference_policy),
            "fallback": terms.make("list", None, value_of(slot.fallback, frame))
            if slot.fallback
            else terms.null,
            "strategy mapping": value_of(slot.strategy_mapping, frame),
            "options": machine.written(options),
            "description": terms.constant(
                " ".join(slot.description.value.split()) if slot.description else None
            ),
            "validation rule": value_of(
                policy.rule if policy else None, frame.binding({"value": terms.make("root", "value")})
            ),
            "error message": terms.constant(message.value.strip() if message else None),
            **machine.unknown(slot.unknown_keys, state),
        }
        machine.emit(state, kind, machine.world.spellings.slots.get(name, name), slot.node, details)
        state.collected |= {name}
        state.data.pop(name, None)
        state.samples.pop(name, None)

    def _block(self, block: Block, state: State) -> None:
        machine = self.machine
        details = machine.unknown(block.unknown_keys, state)
        if isinstance(block, Activity):
            self._activity(block, state, details)
        elif isinstance(block, Decision):
            self._decide(block, state, details)
        elif isinstance(block, Content):
            details["text"] = machine.value(block.text, state)
            machine.emit(state, "says", "", block.node, details).sample = machine.sampled(block.text, state)
        else:
            machine.emit(
                state,
                "exits" if isinstance(block, Exit) else "takes an unknown step",
                "",
                block.node,
                details,
            )
            state.is_live = not isinstance(block, Exit)

    def _activity(self, activity: Activity, state: State, details: dict[str, Term]) -> None:
        machine, terms, action = self.machine, self.terms, activity.action_name
        if activity.confirmed:
            covered = terms.record(
                {
                    machine.world.spellings.actions.get(action, action): arguments_of(
                        machine, activity.input_mapper, state
                    )
                }
            )
            machine.emit(state, "asks to confirm", "", activity.node, {"action confirmed": covered})
        if not activity.waits:
            details["waiting"] = terms.constant(False)
        output, sample = call(machine, state, action, activity.input_mapper, activity.node, details)
        if mapper := activity.output_mapper:
            reply = output
            output = value_of(mapper, machine.frame(state).binding({"response": reply}))
            sample = machine.sampled(mapper, state, sample)
            if action in machine.world.passes_through and is_only_instructions(mapper):
                output, sample = terms.make("overlay", None, output, reply), UNKNOWN
        machine.show(state, action, output, activity.node)
        if activity.output_key:
            state.data[activity.output_key], state.samples[activity.output_key] = output, sample

    def _decide(self, decision: Decision, state: State, details: dict[str, Term]) -> None:
        machine = self.machine
        risks: list[set[Term]] = []
        for number, case in enumerate(decision.cases[:-1], start=1):
            risks.append(set())
            details[f"condition {number}"] = value_of(
                case.condition, replace(machine.frame(state), risks=risks[-1])
            )
        # The order in which cases are tried is unknown, so only what all of them evaluate is sure.
        machine.risks |= set.intersection(*risks) if risks else set()
        conditions = [machine.sampled(case.condition, state) for case in decision.cases[:-1]]
        event = machine.emit(state, "decides", "", decision.node, details)
        event.sample = dict(enumerate(conditions))
        machine.branch(state, event, [partial(self._blocks, case.blocks) for case in decision.cases])
