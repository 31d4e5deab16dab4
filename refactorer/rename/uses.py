"""Finds where a name or a path is declared and used."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from refactorer.expr.mappers import Mapper, Prose, Unparsed, read_mapper, read_template, walk_mapper
from refactorer.expr.references import Reference, references
from refactorer.expr.tree import DataPath
from refactorer.model.compound import CompoundAction, walk_steps
from refactorer.model.files import PluginFile, Unit
from refactorer.model.process import Process, walk_blocks
from refactorer.source.nodes import Collection, Mapping, Node, Scalar


@dataclass(frozen=True)
class Use:
    mapper: Mapper
    reference: Reference
    steps: int  # how many of its steps are the name or path


def declarations(unit: Unit, name: str) -> list[Scalar]:
    """The slot's own name, and each `output_key` that is `name`."""
    nodes: list[Node | None] = []
    if isinstance(unit, Process):
        if slot := unit.slots.get(name):
            nodes += [slot.node.key, slot.node.get("name") if isinstance(slot.node, Mapping) else None]
        nodes += [each.body.get("output_key") for each in unit.activities()]
    elif isinstance(unit, CompoundAction):
        bodies = (
            body for step in walk_steps(unit.steps) if step.body for body in (step.body, step.body.get("for"))
        )
        nodes += [body.get("output_key") for body in bodies if isinstance(body, Mapping)]
    return [node for node in nodes if isinstance(node, Scalar) and node.value.strip() == name]


def requirements(unit: Unit, name: str) -> list[Scalar]:
    """Its entries in `required_slots`."""
    blocks = walk_blocks(unit.blocks) if isinstance(unit, Process) else ()
    lists = (
        node
        for block in blocks
        if name in block.required_slots
        for node in block.node.walk()
        if node.name == "required_slots"
    )
    items = (item for each in lists if isinstance(each, Collection) for item in each.children)
    return list(dict.fromkeys(item for item in items if isinstance(item, Scalar) and item.value == name))


def calls(file: PluginFile, action: str) -> list[Scalar]:
    nodes = (node for unit in file.units for node in unit.node.walk())
    found = (node for node in nodes if isinstance(node, Scalar) and node.name == "action_name")
    return [node for node in found if node.value.strip() == action]


def mappers_in(file: PluginFile, unit: Unit) -> Iterator[Mapper]:
    """Also those that might be mappers: under unknown keys, in buttons, and `{{tags}}` in a slot's texts."""
    loose = [key.node for key in file.unknown_keys]
    if isinstance(unit, CompoundAction):
        parts = (
            part
            for step in walk_steps(unit.steps)
            for mapper in step.mappers.values()
            for part in walk_mapper(mapper)
        )
        loose += [
            part.node for part in parts if isinstance(part, Unparsed) and part.node and not part.problem
        ]
    for mapper in (*file.mappers, *map(_read_loosely, loose)):
        if mapper.node and unit.node in mapper.node.lineage():
            yield mapper
    for slot in unit.slots.values() if isinstance(unit, Process) else ():
        texts = (slot.description, slot.policy.error_message if slot.policy else None)
        yield from (read_template(text) for text in texts if text and "{{" in text.value)


def _read_loosely(node: Node) -> Mapper:
    mapper = read_mapper(node)
    return read_template(node) if isinstance(mapper, Unparsed) and "{{" in mapper.text else mapper


def uses(file: PluginFile, unit: Unit, prefix: DataPath) -> Iterator[Use]:
    steps = list(walk_steps(unit.steps)) if isinstance(unit, CompoundAction) else []
    local = frozenset(name for step in steps for name in step.loop_names)
    is_key = len(prefix) == 2 and prefix[0] == "data"
    loops = {
        step.output_key
        for step in steps
        if step.is_loop and any(each.output_key == prefix[-1] for each in walk_steps([step]))
    }
    for mapper in mappers_in(file, unit):
        for reference in references(mapper):
            path = reference.path
            if path[: len(prefix)] == prefix:
                yield Use(mapper, reference, len(prefix))
            elif is_key and path[0] == prefix[1] and path[0] not in local and not reference.maybe_local:
                yield Use(mapper, reference, 1)
            elif is_key and path[:2] == ("error_data", prefix[1]):
                yield Use(mapper, reference, 2)
            elif is_key and len(path) > 3 and path[0] == "data" and path[1] in loops and path[3] == prefix[1]:
                yield Use(mapper, reference, 4)


def unreadable_uses(file: PluginFile, unit: Unit, prefix: DataPath) -> Iterator[Node]:
    """Broken expressions that seem to use it."""
    spelled = re.compile(r"\W{1,3}".join(re.escape(str(step)) for step in prefix) + r"(?!\w)")
    for part in (part for mapper in mappers_in(file, unit) for part in walk_mapper(mapper)):
        is_broken = isinstance(part, Prose) or (isinstance(part, Unparsed) and bool(part.problem))
        if is_broken and part.node and spelled.search(getattr(part, "text", "")):
            yield part.node
