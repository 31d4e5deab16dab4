"""The slots whose descriptions are read, and the edits that move a part of one into a setting."""

from collections.abc import Iterator
from functools import lru_cache

from refactorer.english.topic import Topic, ValueKind
from refactorer.english.words import nouns
from refactorer.expr.mappers import Mapper
from refactorer.model.companions import Companions
from refactorer.model.files import PluginFile
from refactorer.model.process import Process
from refactorer.model.slots import Slot
from refactorer.source.edits import Draft, Edit, Insert, Set
from refactorer.source.nodes import Mapping
from refactorer.tokens.counting import count_text
from refactorer.tokens.savings import Cost, Saving

LONGEST_DESCRIPTION = 20_000
_KINDS: dict[str, ValueKind] = {
    **dict.fromkeys(("", "string", "str", "text"), "text"),
    **dict.fromkeys(("integer", "int"), "integer"),
    **dict.fromkeys(("number", "float"), "number"),
    **dict.fromkeys(("boolean", "bool"), "boolean"),
}
_topic = lru_cache(maxsize=256)(Topic)  # it keeps what it has worked out


def described_slots(file: PluginFile) -> Iterator[tuple[Process, Slot, str]]:
    for process in file.processes:
        for slot in process.slots.values():
            if slot.description and len(slot.description.value) <= LONGEST_DESCRIPTION:
                yield process, slot, slot.description.value


def mappers_around(file: PluginFile, companions: Companions) -> list[Mapper]:
    """All that may read a slot: those of its own file, and of activities that are kept in another."""
    return [
        mapper
        for each in dict.fromkeys((file, *(other for other, _ in companions.found)))
        for mapper in each.mappers
    ]


def topic_of(slot: Slot) -> Topic:
    declared = (slot.element_type or slot.data_type or "").lower()
    kind = "object" if slot.has_resolver else _KINDS.get(declared, "object")
    return _topic(
        slot.name, slot.description.value if slot.description else "", kind, bool(slot.element_type)
    )


def slot_named(words: str, beside: Slot, process: Process) -> Slot | None:
    """The one other slot that has these words as its name, in its name, or as its opening."""
    said = set(nouns(words))
    others = [each for each in process.slots.values() if each is not beside]
    exact = [each for each in others if set(nouns(each.name)) == said]
    found = exact or [each for each in others if said and said <= topic_of(each).own_words]
    return found[0] if len(found) == 1 else None


def moved_out(slot: Slot, description: str, settings: dict[str, Draft]) -> tuple[list[Edit], Saving]:
    """The edits that give the slot this description and these settings."""
    assert slot.description is not None and isinstance(slot.node, Mapping)
    old = slot.description.value
    edits: list[Edit] = [Set(slot.description, description)] if description != old else []
    last = [child for child in slot.node.children if not child.borrowed][-1]
    for key, value in settings.items():
        written = slot.node.entries.get(key)
        edits.append(Set(written, value) if written else Insert(last, value, key))
    return edits, Saving(Cost.exactly(count_text(old)), Cost.exactly(count_text(description)), "counted")
