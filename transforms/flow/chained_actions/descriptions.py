"""Whether the plugin's texts speak of an output, which may then hold the answer."""

from collections.abc import Iterator

from refactorer.expr.projection import EACH, field_values
from refactorer.expr.tree import member_prefix
from refactorer.fields.mentions import last_key
from refactorer.fields.sources import sources
from refactorer.model.actions import subject_of

from .members import Member


def is_mentioned(member: Member) -> bool:
    """By its key, its action's subject or one of its fields."""
    texts = member.surroundings.texts(has_earlier_slots=True)
    return any(text.hints_at(name) for text in texts for name in dict.fromkeys(_names(member)))


def _names(member: Member) -> Iterator[str]:
    yield from (member.activity.output_key or "", subject_of(member.activity.action_name))
    paths = [*(keys for shape in member.shapes for keys, _ in sources(shape))]
    paths += field_values(member.output.merged) if member.output else ()
    yield from (last_key(path[:length]) for path in paths for length in range(1, len(path) + 1))
    if member.output is None:
        yield from (last_key(member_prefix(read.path)) for read in member.readers)
    # "From the list above" names no field.
    has_a_list = any(EACH in path for path in paths) or (member.output is None and not member.shapes)
    if has_a_list and member.surroundings.later_slots:
        yield from ("list", "option", "result", "above", "shown")
