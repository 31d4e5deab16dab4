"""Recognises a file by its shape, and reads it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from refactorer.errors import InputError
from refactorer.expr.mappers import Mapper
from refactorer.model.compound import STEP_KEYS, CompoundAction, read_compound_action
from refactorer.model.directives import Directives
from refactorer.model.process import (
    ACTIVITY_ONLY_KEYS,
    BLOCK_KINDS,
    Process,
    read_block,
    read_blocks,
    read_process,
)
from refactorer.model.reader import Reader, UnknownKey
from refactorer.model.slots import SLOT_KEYS, read_slot, read_slots
from refactorer.source.document import Document
from refactorer.source.nodes import Collection, Mapping, Node, Sequence
from refactorer.workspace.discovery import is_a_test_file
from refactorer.workspace.encoding import decode_loosely
from refactorer.workspace.snapshot import Snapshot

_PLATFORM_KEYS = (
    "action_name",
    "action_activity",
    "output_key",
    "output_mapper",
    "data_type",
    "validation_policy",
    "workflow_steps",
    "workflow_steps_yaml",
    "conversation_flow",
)
_PLATFORM_KEY = re.compile(rf"\b(?:{'|'.join(_PLATFORM_KEYS)})[\"']?[ \t]*:")
_SLOTS_KEY = re.compile(r"\bslots[\"']?[ \t]*:|^- name:[^\n{]*\n +description:", re.MULTILINE)


@dataclass(eq=False)
class MapperFragment:
    """A mapping with `output_mapper`, pasted without its activity or step."""

    node: Mapping
    mapper: Mapper | None


Unit: TypeAlias = Process | CompoundAction | MapperFragment


@dataclass(eq=False)
class PluginFile:
    document: Document
    units: list[Unit]  # one for each YAML document that is ours
    directives: Directives
    mappers: list[Mapper]
    unknown_keys: list[UnknownKey]
    errors: list[InputError]  # in fenced blocks, which do not stop the others

    @property
    def path(self) -> Path:
        return self.document.path

    @property
    def compound_actions(self) -> list[CompoundAction]:
        return [unit for unit in self.units if isinstance(unit, CompoundAction)]

    @property
    def processes(self) -> list[Process]:
        return [unit for unit in self.units if isinstance(unit, Process)]


def load_file(snapshot: Snapshot, path: Path, named: bool = False) -> PluginFile | None:
    """None for a file that is not ours. One that the user `named` is an error then."""
    if is_a_test_file(path.name):
        if named:
            raise InputError(path, "this holds a plugin's tests; run them with `refactor test`")
        return None
    data = snapshot.read(path)
    if data is None:
        if named:
            raise InputError(path, "no such file or folder; check the path")
        return None
    text = decode_loosely(data)
    looks_ours = bool(_PLATFORM_KEY.search(text) or ("description" in text and _SLOTS_KEY.search(text)))
    if not (named or looks_ours or "description" in text):
        return None
    try:
        document = Document.from_bytes(path, data)
    except InputError:
        if named or looks_ours:
            raise
        return None
    file = read_file(document, named)
    if named and not file.units and not file.errors:
        if document.is_markdown:
            raise InputError(
                path, "no fenced YAML block here holds a plugin; one inside a block quote is not read"
            )
        raise InputError(
            path,
            "this is not a process, a compound action or a part of one; "
            "it needs `activities`, `slots`, `steps` or `output_mapper` at the top",
        )
    return file if file.units or file.errors else None


def read_file(document: Document, named: bool = False) -> PluginFile:
    reader = Reader(document)
    roots = (root for root in document.roots if _has_platform_key(root) or (named and _is_plainly_ours(root)))
    errors = [error for text, error in document.broken_fences if _PLATFORM_KEY.search(text)]
    units: list[Unit] = []
    for root in roots:
        try:
            units += filter(None, [_read_unit(reader, root)])
        except InputError as error:
            if not document.is_markdown:
                raise
            errors.append(error)
    return PluginFile(document, units, Directives(document), reader.mappers, reader.unknown_keys, errors)


def _read_unit(reader: Reader, root: Node) -> Unit | None:
    # The Configuration API's JSON.
    if flow := next((node for node in root.walk() if node.name == "conversation_flow"), None):
        message = "this is a process from the Configuration API, whose shape is not documented, so it was not checked; enter it with `refactor ui`"
        raise reader.document.error(flow.lead, message)
    if isinstance(root, Mapping):
        if steps := root.get("workflow_steps"):
            return read_compound_action(reader, steps)
        if text := root.get("workflow_steps_yaml"):
            raise reader.document.error(
                text.lead, "these steps are YAML inside a text; give that YAML itself"
            )
        if "activities" in root.entries or "slots" in root.entries:
            return read_process(reader, root)
        if _is_activity(root) or ("action_name" in root.entries and _has_activity_key(root)):
            return Process(root, blocks=[read_block(reader, root)], is_fragment=True)
        if "steps" in root.entries or _is_step(root):
            return read_compound_action(reader, root)
        if "output_mapper" in root.entries:
            return MapperFragment(root, reader.mapper(root.get("output_mapper")))
        if _is_slot(root) and root.get("data_type", "validation_policy"):
            slot = read_slot(reader, root)
            return Process(root, slots={slot.name: slot}, is_fragment=True)
    elif isinstance(root, Sequence):
        if any(map(_is_activity, root.children)):
            return Process(root, blocks=read_blocks(reader, root), is_fragment=True)
        if any(map(_is_step, root.children)):
            return read_compound_action(reader, root)
        if any(map(_is_slot, root.children)):
            return Process(root, slots=read_slots(reader, root), is_fragment=True)
    return None


def _has_platform_key(root: Node) -> bool:
    if any(node.name in _PLATFORM_KEYS for node in root.walk()):
        return True
    slots = root.get("slots") if isinstance(root, Mapping) else root
    if not isinstance(slots, Collection):
        return False
    described = [
        slot for slot in slots.children if isinstance(slot, Mapping) and "description" in slot.entries
    ]
    if slots is root:
        # Many other files list names with descriptions, so a bare list must hold nothing else.
        return bool(described) and all(map(_is_slot, slots.children))
    return any(slot.key or "name" in slot.entries for slot in described)


def _is_plainly_ours(root: Node) -> bool:
    if isinstance(root, Mapping) and ("activities" in root.entries or "slots" in root.entries):
        return True
    steps = root.get("steps") if isinstance(root, Mapping) else root
    return isinstance(steps, Sequence) and any(
        _is_step(item) or _is_activity(item) for item in steps.children
    )


def _has_activity_key(node: Node | None) -> bool:
    return isinstance(node, Mapping) and any(key in node.entries for key in ACTIVITY_ONLY_KEYS)


def _is_activity(node: Node) -> bool:
    if not isinstance(node, Mapping):
        return False
    return any(kind in node.entries for kind in BLOCK_KINDS if kind != "action") or _has_activity_key(
        node.get("action")
    )


def _is_step(node: Node) -> bool:
    return isinstance(node, Mapping) and any(isinstance(node.get(kind), Mapping) for kind in STEP_KEYS)


def _is_slot(node: Node) -> bool:
    if not isinstance(node, Mapping) or "name" not in node.entries:
        return False
    return bool(node.get("data_type", "validation_policy")) or node.entries.keys() <= set(SLOT_KEYS)
