"""What a builder should know of a fold before pasting it."""

from collections.abc import Iterator

from refactorer.english.words import listed
from refactorer.errors import did_you_mean
from refactorer.expr.projection import (
    EACH,
    field_values,
    print_field_path,
    values_at,
)
from refactorer.fields.suggestions import WORTH_SUGGESTING, suggested_keep

from .members import Member
from .returns import COUNT, Return, Returned


def notes_on(result: Return) -> Iterator[str]:
    members = result.members
    if hidden := [_hidden(result, member) for member in members if member not in result.whole]:
        yield f"The model no longer sees {listed(hidden)}."
    for member in members:
        yield from _unsampled_keeps(member)
        if member in result.whole and not member.keep and not member.is_spread:
            yield from _keep_suggestion(result, member)
    if writers := [f"`{member.activity.action_name}`" for member in members[:-1] if member.writes]:
        yield f"If a later step fails, the model will not have seen that {listed(writers)} went through."
    if result.steps.flow.process.is_fragment:
        yield "This file is only part of a process: check that nothing outside it reads these outputs."


def _hidden(result: Return, member: Member) -> str:
    left = [path for each in result.fields if each.member is member for path in _shown_paths(each)]
    is_shared = sum(other.label == member.label for other in result.members) > 1
    return f"`{member.activity.action_name if is_shared else member.label}`" + (
        f" (except {', '.join(left)})" if left else ""
    )


def _shown_paths(returned: Returned) -> list[str]:
    if returned.path[-1:] == (COUNT,):
        return [
            f"the length of `{print_field_path(returned.path[:-1])}`" if returned.path[:-1] else "its length"
        ]
    paths = [(*returned.path, EACH, *rest) for rest in returned.element_paths] or [returned.path]
    return [f"`{print_field_path(path)}`" for path in paths]


def _unsampled_keeps(member: Member) -> Iterator[str]:
    for path in member.keep:
        if member.output and not values_at(member.output.merged, path):
            written = print_field_path(path)
            hint = did_you_mean(written, map(print_field_path, field_values(member.output.merged)))
            yield f"`keep` names `{written}`, which is not in the sample{hint}."


def _keep_suggestion(result: Return, member: Member) -> Iterator[str]:
    action = member.activity.action_name
    read = [reader.path for reader in result.later_reads[member]]
    if any(not path or isinstance(path[0], int) for path in read):
        return  # a later reader needs it all
    if member.output is None:
        if not member.shapes:
            yield f"The whole reply of `{action}` still reaches the model. Trim it with `# refactor: keep id, ...` above it."
        return
    paths, saved = suggested_keep(member.output.value, read, member.surroundings.speaks_of)
    if paths and saved >= WORTH_SUGGESTING:
        line = member.context.line_of(member.activity.node)
        yield (
            f"The whole reply of `{action}` still reaches the model. To save about {saved:,} tokens more, put "
            f"`# refactor: keep {', '.join(map(print_field_path, paths))}` above line {line}, with any other "
            "field that the model needs."
        )
