"""In one `return`, an instruction that spoke of one output stands beside the others too."""

from collections.abc import Iterator

from refactorer.english.instructions import is_about_manner, read_instruction
from refactorer.english.words import listed
from refactorer.expr.mappers import INSTRUCTION_KEYS, Fields, literal_text
from refactorer.workspace.risks import Reason, Risk

from .members import Member
from .returns import Return


def widened_instructions(result: Return) -> Iterator[Reason]:
    group = result.group
    pairs = ((ending, member) for ending in group.endings for member in ending.members if member.top_keys)
    for ending, member in pairs:
        others = [
            f"`{each.label}`" for each in ending.members if each is not member and result.shown[each].paths
        ]
        is_last = member is ending.members[-1]
        if others and not all(_suits_any_output(text, is_last) for text in _instructions_of(member)):
            text = f"the instruction of `{member.label}` would stand beside {listed(others)}, and may be applied there too"
            yield Reason(Risk.unread_text, text)


def _instructions_of(member: Member) -> Iterator[str | None]:
    """None for one whose words are only known at run time."""
    for key in (key for key in member.top_keys if key in INSTRUCTION_KEYS):
        given = [
            each.fields[key] for each in member.shapes if isinstance(each, Fields) and key in each.fields
        ]
        yield from map(literal_text, given) if given else [None]


def _suits_any_output(text: str | None, is_last: bool) -> bool:
    """The last output's instruction steered the whole answer already, unless it picks fields."""
    if text is None:
        return False
    return not read_instruction(text).selections if is_last else is_about_manner(text)
