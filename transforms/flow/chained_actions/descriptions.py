"""The fields of an output that a slot's description names, which the model must still see."""

import re
from collections.abc import Iterable

from refactorer.english.words import nouns
from refactorer.expr.mappers import Fields
from refactorer.expr.projection import EACH, field_values
from refactorer.expr.tree import DataPath, member_prefix
from refactorer.fields.identity import IDENTIFYING_WORDS

from .members import Member

# Too common to name a field unless its owner is named too.
_GENERIC_WORDS = IDENTIFYING_WORDS | {"type", "date", "time", "value", "data", "text", "description", "user"}
_CODE_NAME = re.compile(
    r"`([^`\s]+)`|\b([A-Za-z]\w*(?:\.[A-Za-z_]\w+)+|[A-Za-z0-9]+(?:_[A-Za-z0-9]+)+|[a-z]+[A-Z]\w*)"
)
_DEEPEST = 4


def described_fields(member: Member) -> list[DataPath]:
    """The fields that a slot's description names. The empty path is the whole output."""
    flow = member.flow
    if not any(slot.description for slot in flow.process.slots.values()):
        return []
    later = flow.slots_collected_after(member.activity)
    known = _known_fields(member)
    named: list[DataPath] = []
    for slot in flow.process.slots.values():
        text = slot.description.value if slot.description else ""
        code_names = [quoted or bare for quoted, bare in _CODE_NAME.findall(text)]
        fields = [path for name in code_names for path in _named_by_code(member, name, known, slot in later)]
        if slot in later:
            # The model fills a later slot with this output in view, so plain words count too.
            prose = f" {' '.join(nouns(text))} "
            fields += [path for path in known if _is_named_in(prose, path, member.label)]
            if f" {' '.join(nouns(member.label))} " in prose and not fields and _is_list(member):
                fields.append(())
        named += fields
    return named


def _is_list(member: Member) -> bool:
    return member.output is None or isinstance(member.output.value, list)


def _known_fields(member: Member) -> list[DataPath]:
    paths = [member_prefix(read.path) for read in member.readers]
    paths += [(key,) for shape in member.shapes if isinstance(shape, Fields) for key in shape.fields]
    if member.output:
        paths += [path for path in field_values(member.output.value) if len(path) <= _DEEPEST]
    return [path for path in dict.fromkeys(paths) if path and path[-1] != EACH]


def _named_by_code(member: Member, name: str, known: Iterable[DataPath], is_later: bool) -> list[DataPath]:
    steps = tuple(name.removeprefix("data.").split("."))
    if steps[0] in (member.activity.output_key, member.activity.action_name):
        return [steps[1:] if steps[1:] in known else ()]
    found = [path for path in known if tuple(step for step in path if step != EACH)[-len(steps) :] == steps]
    might_be_a_field = is_later and member.output is None and not member.shapes and len(steps) == 1
    if not found and might_be_a_field and name not in member.flow.known_keys:
        return [()]
    return found


def _is_named_in(prose: str, path: DataPath, label: str) -> bool:
    *owners, own = (nouns(str(step)) for step in (label, *path) if step != EACH)
    if not own or f" {' '.join(own)} " not in prose:
        return False
    is_distinctive = len(own) > 1 or (len(owners) == 1 and own[0] not in _GENERIC_WORDS)
    return is_distinctive or any(f" {word} " in prose for word in owners[-1][-1:])
