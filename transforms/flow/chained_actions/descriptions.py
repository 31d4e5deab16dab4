"""Whether the plugin's texts speak of an output, which may then hold the answer."""

from collections.abc import Collection, Iterator

from refactorer.english.promises import other_claims, promised_phrases
from refactorer.english.sentences import quoted
from refactorer.english.words import singular, words
from refactorer.expr.projection import EACH, field_values
from refactorer.expr.tree import DataPath, member_prefix
from refactorer.fields.mentions import last_key
from refactorer.fields.sources import sources
from refactorer.model.actions import is_a_deed, subject_of
from refactorer.outputs.surroundings import Surroundings, read_text
from refactorer.workspace.risks import Reason, Risk

from .members import Member

_POINTS_TO_A_LIST = ("list", "option", "result", "above", "shown")
_CHOOSES = ("which", "choice", "choose", "chosen", "pick", "select", "selection")


def is_mentioned(member: Member) -> bool:
    """By its key, its action's subject or one of its fields."""
    texts = member.surroundings.texts(has_earlier_slots=True)
    return any(text.hints_at(name) for text in texts for name in dict.fromkeys(_names(member)))


def may_be_chosen_from(member: Member) -> bool:
    """Whether it has a list, from which the answer to a later question may come."""
    has_a_list = any(EACH in path for path in _paths(member)) or not _has_known_fields(member)
    if not (has_a_list and (slots := member.surroundings.later_slots)):
        return False
    if any(
        text.hints_at(word)
        for text in member.surroundings.texts(has_earlier_slots=True)
        for word in _POINTS_TO_A_LIST
    ):
        return True
    free = [slot for slot in slots if not slot.has_resolver]
    is_indexed = any(isinstance(step, int) for read in member.readers for step in read.path)
    fetches_several = any(singular(word) != word for word in words(subject_of(member.activity.action_name)))
    return (
        bool(free)
        and not is_indexed
        and (
            fetches_several
            or any(
                text.hints_at(word) for text in Surroundings(later_slots=free).texts() for word in _CHOOSES
            )
        )
    )


def unplaced_promises(last: Member, hidden: Collection[Member]) -> Iterator[Reason]:
    """What the description promises, if no output that stays has a name for it. It may be in a hidden one."""
    if not hidden:
        return
    phrases = [each for text in last.surroundings.descriptions for each in promised_phrases(text)]
    actions = {word for each in last.flow.process.activities() for word in words(each.action_name)}
    # A verb that names no action may be a way of telling: "and warns about delays".
    claims = (each for text in last.surroundings.descriptions for each in other_claims(text))
    phrases += (
        each for each in claims if not is_a_deed(each) and not any(map(read_text(each).hints_at, actions))
    )
    left_out = {member.activity for member in hidden}
    visible = [
        Member(last.context, last.flow, each)
        for each in last.flow.process.activities()
        if phrases and each not in left_out
    ]
    if all(map(_has_known_fields, visible)):
        names = {name for member in visible for name in _names(member)}
        for words_of_it in (each for each in phrases if read_text(each).words):
            if not any(map(read_text(words_of_it).hints_at, names)):
                yield Reason(
                    Risk.unread_text,
                    f"the description promises {quoted(words_of_it)}, which matches no field, and may be in an output that is now hidden",
                )


def _has_known_fields(member: Member) -> bool:
    return member.output is not None or bool(member.shapes)


def _paths(member: Member) -> list[DataPath]:
    mapped = (keys for shape in member.shapes for keys, _ in sources(shape))
    return [*mapped, *(field_values(member.output.merged) if member.output else ())]


def _names(member: Member) -> Iterator[str]:
    yield from (member.activity.output_key or "", subject_of(member.activity.action_name))
    yield from (last_key(path[:length]) for path in _paths(member) for length in range(1, len(path) + 1))
    if member.output is None:
        yield from (last_key(member_prefix(read.path)) for read in member.readers)
