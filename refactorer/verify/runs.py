"""Runs a process, a compound action or a fragment to its trace."""

from dataclasses import replace
from functools import partial

from refactorer.expr.mappers import is_only_instructions
from refactorer.model.compound import CompoundAction
from refactorer.model.files import MapperFragment
from refactorer.model.process import Activity, Block, Content, Decision, Exit, Process, walk_blocks
from refactorer.model.slots import Method, Slot
from refactorer.source.nodes import Mapping
from refactorer.verify.frames import Frame
from refactorer.verify.machine import Machine, State
from refactorer.verify.steps import CompoundRun, arguments_of, call
from refactorer.verify.symbolic import value_of
from refactorer.verify.terms import Term
from refactorer.verify.trace import ASKS, CONFIRMED, CONFIRMS, DECLARES, ENDS, Branch
from refactorer.verify.world import Side


def run(side: Side, machine: Machine) -> Branch:
    unit = side.unit
    state = State(side.document, Branch(), machine.outside)
    if isinstance(unit, CompoundAction):
        CompoundRun(machine, unit).alone(state)
    elif isinstance(unit, MapperFragment):
        passes_all = unit.mapper is not None and is_only_instructions(unit.mapper)
        passes = [machine.terms.make("everything")] * passes_all
        machine.show(
            state, side.document.path.stem, machine.value(unit.mapper, state), unit.node, None, passes
        )
    else:
        _ProcessRun(machine, unit).run(state)
    is_the_last_word = isinstance(unit, Process) and not unit.is_fragment
    machine.emit(state, "finishes" if is_the_last_word else "hands back", "", unit.node)
    return state.branch


class _ProcessRun:
    def __init__(self, machine: Machine, process: Process) -> None:
        self.machine = machine
        self.terms = machine.terms
        self.process = process
        self.asked: set[str] = set()

    def run(self, state: State) -> None:
        state.missing = self._slot_value
        required = {name for block in walk_blocks(self.process.blocks) for name in block.required_slots}
        state.outputs = self.machine.shared.output_keys - {*self.process.slots, *required}
        self._blocks(self.process.blocks, state)
        for name in [name for name in self.process.slots if name not in self.asked]:
            # Nothing here requires it, so it might be collected at any time.
            self._ask(self.process.slots[name], state, DECLARES)
        if details := self.machine.unknown(self.process.unknown_keys, state):
            self.machine.emit(state, "has keys that are not known", "", self.process.node, details)

    def _slot_value(self, name: str) -> Term:
        terms, value, slot = self.terms, self.machine.outside(name), self.process.slots.get(name)
        if slot and slot.has_options:  # a static resolver wraps the value that was chosen
            return terms.make(
                "overlay", None, terms.record({"value": value}), terms.make("option", value.label)
            )
        return value

    def _blocks(self, blocks: list[Block], state: State) -> None:
        for block in blocks:
            if state.ending:
                return
            for name in block.required_slots:
                if name not in state.collected:
                    self._ask(self.process.slots.get(name) or Slot(name, block.node), state, ASKS)
            self._block(block, state)

    def _ask(self, slot: Slot, state: State, kind: str) -> None:
        machine, terms, policy = self.machine, self.terms, slot.policy
        # A slot may be collected in several places, and in some an output is not written yet.
        frame = replace(
            machine.frame(state).apart(), missing=lambda key: state.held(key, terms.null), moment=ASKS
        )
        resolver = slot.node.get("resolver") if isinstance(slot.node, Mapping) else None
        message = policy.error_message if policy else None
        details = {
            "type": terms.constant((slot.data_type or "").lower()),
            "inference policy": terms.constant(slot.inference_policy),
            "fallback": terms.make("fallback", None, value_of(slot.fallback, frame))
            if slot.fallback
            else terms.null,
            "strategy mapping": value_of(slot.strategy_mapping, frame),
            "options": machine.written(
                resolver.get("options") if isinstance(resolver, Mapping) else resolver
            ),
            "resolver": terms.make("list", None, *(self._method(each, frame) for each in slot.methods)),
            "description": terms.constant(
                " ".join(slot.description.value.split()) if slot.description else None
            ),
            "validation rule": value_of(
                policy.rule if policy else None, frame.binding({"value": terms.make("root", "value")})
            ),
            "error message": terms.constant(message.value.strip() if message else None),
            **machine.unknown(slot.unknown_keys, state),
        }
        spelled = machine.world.spellings.slots.get(slot.name, slot.name)
        machine.emit(state, kind, spelled, slot.node, details).ends_turn = kind == ASKS
        self.asked.add(slot.name)
        state.collected |= {slot.name}
        state.data.pop(slot.name, None)

    def _method(self, method: Method, frame: Frame) -> Term:
        action = self.machine.world.spellings.actions.get(method.action_name, method.action_name)
        reply = frame.binding({"response": self.terms.make("reply", (action, None))})
        parts = {
            "input": value_of(method.input_mapper, frame),
            "output": value_of(method.output_mapper, reply),
        }
        texts = {key: self.machine.written(method.node.get(key)) for key in ("name", "description")}
        return self.terms.record({"action": self.terms.constant(action), **parts, **texts})

    def _block(self, block: Block, state: State) -> None:
        machine = self.machine
        machine.origin = block.node
        details = machine.unknown(block.unknown_keys, state)
        if isinstance(block, Activity):
            self._activity(block, state, details)
        elif isinstance(block, Decision):
            cases = [(case.condition, partial(self._blocks, case.blocks)) for case in block.cases]
            machine.decide(state, block.node, cases, details, is_switch=False).ends_turn = True
        elif isinstance(block, Content):
            details["text"] = machine.value(block.text, state)
            machine.emit(state, "says", "", block.node, details).ends_turn = True
        elif isinstance(block, Exit):
            machine.emit(state, "exits", "", block.node, details)
            state.ending = ENDS
        else:
            machine.emit(state, "takes an unknown step", "", block.node, details).ends_turn = True

    def _activity(self, activity: Activity, state: State, details: dict[str, Term]) -> None:
        machine, terms, action = self.machine, self.terms, activity.action_name
        arguments, confirmation = arguments_of(machine, activity.input_mapper, state), None
        if activity.confirmed or activity.open_question:
            shown = {
                CONFIRMED: terms.record({machine.world.spellings.actions.get(action, action): arguments})
            }
            if activity.open_question:
                shown["confirmation"] = terms.make("opaque", "an open question")
            confirmation = machine.emit(state, CONFIRMS, "", activity.node, shown)
            confirmation.ends_turn = True
        if not activity.waits:
            details["key `wait_execution`"] = terms.constant(False)
        first = len(state.branch.events)
        output = reply = call(machine, state, action, arguments, activity.node, details)
        if not activity.waits:
            done = machine.emit(state, "goes on without waiting", "", activity.node)
            output = reply = terms.make(
                "reply", (machine.world.spellings.actions.get(action, action), done.address)
            )
        if confirmation:
            confirmation.covers = state.branch.events[first:]
        if mapper := activity.output_mapper:
            output = value_of(mapper, machine.frame(state).binding({"response": reply}))
            if is_only_instructions(mapper):
                output = terms.make("overlay", None, output, reply)
        machine.show(state, action, output, activity.node, reply)
        if activity.output_key:
            state.data[activity.output_key] = output
