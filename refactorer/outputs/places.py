"""Every place where an expression stands, with the names that it can read there."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from refactorer.engine.rules import Context
from refactorer.expr.mappers import Mapper
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.model.inputs import inputs_of
from refactorer.model.process import Activity, Content, Decision, Process, walk_blocks

_EVERYWHERE = frozenset({"data", "meta_info", "requestor"})


@dataclass(frozen=True)
class Place:
    mapper: Mapper
    names: frozenset[str]  # besides those that every place has
    data_keys: Callable[[], set[str]]  # what `data` may hold
    slot: str = ""  # whose validation rule it is

    @property
    def roots(self) -> frozenset[str]:
        return _EVERYWHERE | self.names


def places(context: Context) -> Iterator[Place]:
    for unit in context.file.units:
        if isinstance(unit, Process):
            yield from _in_a_process(context, unit)
        elif isinstance(unit, CompoundAction):
            for step in walk_steps(unit.steps):
                names, keys = (
                    context.steps_flow(unit).scopes[step].names,
                    partial(_keys_at, context, unit, step),
                )
                conditions = filter(None, (branch.condition for branch in step.branches))
                yield from (Place(each, names, keys) for each in (*step.mappers.values(), *conditions))
        elif unit.mapper:
            yield Place(unit.mapper, frozenset({"response"}), set)


def _in_a_process(context: Context, process: Process) -> Iterator[Place]:
    def keys() -> set[str]:
        return context.flow(process).known_keys

    plain: list[Mapper | None] = []
    of_a_reply: list[Mapper | None] = []
    for slot in process.slots.values():
        plain += (slot.fallback, slot.strategy_mapping, *(each.input_mapper for each in slot.methods))
        of_a_reply += (each.output_mapper for each in slot.methods)
        if slot.policy and slot.policy.rule:
            yield Place(slot.policy.rule, frozenset({"value"}), keys, slot.name)
    for block in walk_blocks(process.blocks):
        if isinstance(block, Activity):
            plain.append(block.input_mapper)
            of_a_reply.append(block.output_mapper)
        elif isinstance(block, Decision):
            plain += (case.condition for case in block.cases)
        elif isinstance(block, Content):
            plain.append(block.text)
    yield from (Place(each, frozenset(), keys) for each in plain if each)
    yield from (Place(each, frozenset({"response"}), keys) for each in of_a_reply if each)


def _keys_at(context: Context, action: CompoundAction, step: Step) -> set[str]:
    inputs = inputs_of(action, context.catalog, context.settings)
    return {*context.steps_flow(action).scopes[step].reaching, *(inputs.names if inputs else ())}
