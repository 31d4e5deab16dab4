"""The texts that the model reads beside an output, and the questions that it fills with that output in view."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from refactorer.engine.rules import Context
from refactorer.english.words import listed
from refactorer.expr.mappers import INSTRUCTION_KEYS
from refactorer.expr.references import references
from refactorer.expr.tree import DataPath
from refactorer.fields.mentions import Text
from refactorer.model.catalog import calls_in
from refactorer.model.compound import CompoundAction
from refactorer.model.files import PluginFile
from refactorer.model.process import Activity, Process
from refactorer.model.slots import Slot
from refactorer.outputs.tested import tested_fields
from refactorer.source.nodes import Node, Scalar
from refactorer.workspace.risks import Reason, Risk

read_text = lru_cache(maxsize=256)(Text)


@dataclass
class Surroundings:
    descriptions: list[str] = field(default_factory=list)  # of the plugins
    instructions: list[Node] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    later_slots: list[Slot] = field(default_factory=list)
    plugins: list[tuple[Process, PluginFile]] = field(default_factory=list)
    tested: dict[str, list[DataPath]] = field(default_factory=dict)  # by action, what tests expect to be seen

    def texts(self, without: Node | None = None, has_earlier_slots: bool = False) -> list[Text]:
        slots = [*self.slots, *self.later_slots] if has_earlier_slots else self.later_slots
        instructions = (node for each in self.instructions if each is not without for node in each.walk())
        found = [
            *self.descriptions,
            *(node.value for node in instructions if isinstance(node, Scalar)),
            *(slot.description.value for slot in slots if slot.description),
            *(slot.name for slot in self.later_slots),
        ]
        return [read_text("\n".join(dict.fromkeys(found)))] if found else []

    @cached_property
    def all_texts(self) -> list[Text]:
        return self.texts(has_earlier_slots=True)

    def risks_of_hiding(self) -> Iterator[Reason]:
        if inferred := list(
            dict.fromkeys(f"`{slot.name}`" for slot in self.later_slots if slot.always_infers)
        ):
            text = f"the model must infer {listed(inferred)} without asking, perhaps from a field that is now hidden"
            yield Reason(Risk.hides_fields, text)


def around_activity(
    context: Context, process: Process, activity: Activity, file: PluginFile | None = None
) -> Surroundings:
    """`file` holds the process, if that is not the context's own."""
    return context.once(_around_activity, process, activity, file or context.file)


def _around_activity(
    context: Context, process: Process, activity: Activity, file: PluginFile
) -> Surroundings:
    companions = context.companions(process, file)
    apart = [slot for _, half in companions.found for slot in half.slots.values()]
    descriptions = (each.description for each in (process, *(half for _, half in companions.found)))
    # A slot that the action is given describes its input, and not what it finds.
    reads = references(activity.input_mapper) if activity.input_mapper else ()
    given = {each.path[1] for each in reads if each.path[1:]}
    return Surroundings(
        list(filter(None, descriptions)),
        context.once(instructions_of, process, file),
        [*(slot for name, slot in process.slots.items() if name not in given), *apart],
        [*(context.flow(process).slots_collected_after(activity) if process.slots else ()), *apart],
        [(process, file)],
        context.once(tested_fields, file),
    )


def around_compound_action(context: Context, action: CompoundAction) -> Surroundings:
    """Those of every plugin that calls it, however indirectly."""
    found = Surroundings(instructions=list(_instructions_in(action.node)))
    pending = [action.name]
    for name in pending:
        for file in context.catalog.callers(name):
            for unit, call in calls_in(file, name):
                if isinstance(unit, Process) and isinstance(call, Activity):
                    other = around_activity(context, unit, call, file)
                    found.descriptions += other.descriptions
                    found.instructions += other.instructions
                    found.slots += other.slots
                    found.plugins += other.plugins
                    for action_name, paths in other.tested.items():
                        found.tested.setdefault(action_name, []).extend(paths)
                    found.later_slots += other.later_slots
                elif isinstance(unit, CompoundAction) and unit.name not in pending:
                    pending.append(unit.name)
    return found


def instructions_of(context: Context, process: Process, file: PluginFile) -> list[Node]:
    """Those in its own mappers, and in what the compound actions that it calls return."""
    names = dict.fromkeys(each.action_name for each in process.activities())
    callees = filter(None, (context.catalog.compound_action(name, file.path) for name in names))
    return [
        node for unit in (process.node, *(each.node for each in callees)) for node in _instructions_in(unit)
    ]


def _instructions_in(root: Node) -> Iterator[Node]:
    return (node for node in root.walk() if node.key and node.key.value in INSTRUCTION_KEYS)
