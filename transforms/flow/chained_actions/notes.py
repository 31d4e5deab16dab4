"""What a builder should know of a fold before pasting it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from refactorer.english.words import listed
from refactorer.errors import did_you_mean
from refactorer.expr.projection import (
    EACH,
    field_values,
    print_field_path,
    values_at,
)
from refactorer.expr.references import references
from refactorer.fields.sources import field_mappers
from refactorer.outputs.explaining import explained

from .later import COUNT
from .members import Member
from .returns import Return
from .shown import could_show_less


def notes_on(result: Return) -> Iterator[str]:
    group, members = result.group, result.group.members
    left = _paths_left(result)
    labels = Counter(member.label for member in members)
    hidden = [
        f"`{member.activity.action_name if labels[member.label] > 1 else member.label}`"
        + (f" (except {', '.join(left[member])})" if left[member] else "")
        for member in members
        if member not in result.whole
    ]
    if hidden:
        yield f"The model no longer sees {listed(hidden)}."
    for member in members:
        yield from _unsampled_keeps(member)
        if member.choice in result.shown[member].choices and member.choice and result.shown[member].paths:
            yield from explained(member.context, member.activity.action_name, member.choice)
        if is_kept_in_vain(result, member):
            yield f"The `keep` of `{member.activity.action_name}` stays, since a later expression reads all of what it would trim."
        if member in result.whole and not member.keep and not member.is_spread:
            yield from _keep_suggestion(result, member)
    yield from _unconfirmed_arguments(result)
    if writers := [
        f"`{each.activity.action_name}`" for each in members if each.writes and each not in group.last
    ]:
        yield f"If a later step fails, the model will not have seen that {listed(writers)} went through."
    if group.flow.process.is_fragment:
        yield "This file is only part of a process: check that nothing outside it reads these outputs."


def is_kept_in_vain(result: Return, member: Member) -> bool:
    """Whether a reader makes the `return` hold all of a value of which the `keep` names only a part."""
    own = (each for each in result.fields if member in each.members) if member.keep else ()
    passed = [path for each in own for path in each.written(member, result.steps.outputs[member])[1]]
    trimmed = {
        path
        for path in passed
        for kept in member.keep
        if kept[: len(path)] == path and set(kept[len(path) :]) - {EACH}
    }
    return bool(trimmed - set(member.keep))


def _paths_left(result: Return) -> dict[Member, list[str]]:
    left: dict[Member, list[str]] = defaultdict(list)
    for each in result.fields:
        for member in each.members:
            if each.path[-1:] == (COUNT,):
                left[member].append(
                    f"the length of `{print_field_path(each.path[:-1])}`" if each.path[:-1] else "its length"
                )
            paths = each.written(member, result.steps.outputs[member])[1]
            left[member] += (f"`{print_field_path(path)}`" if path else "all that is read" for path in paths)
    return left


def _unconfirmed_arguments(result: Return) -> Iterator[str]:
    for member in result.group.confirmed:
        mapper = member.activity.input_mapper
        names = [
            f"`{print_field_path(keys) or 'its input'}`"
            for keys, part in (field_mappers(mapper) if mapper else ())
            if not all(result.steps.inputs.is_outside(each, False) for each in references(part))
        ]
        if names:
            yield f"When confirming, the user no longer sees {listed(names)} of `{member.activity.action_name}`, which the steps look up."


def _unsampled_keeps(member: Member) -> Iterator[str]:
    for path in member.keep:
        if member.output and not values_at(member.output.merged, path):
            written = print_field_path(path)
            hint = did_you_mean(written, map(print_field_path, field_values(member.output.merged)))
            yield f"`keep` names `{written}`, which is not in the sample{hint}."


def _keep_suggestion(result: Return, member: Member) -> Iterator[str]:
    action = member.activity.action_name
    read = [reader.path for reader in result.later.reads if member.activity in reader.writers]
    if member.shapes or any(not path or isinstance(path[0], int) for path in read):
        return  # it is mapped, or a later reader needs it all
    if member.output is None:
        yield f"The whole reply of `{action}` still reaches the model. Trim it with `# refactor: keep id, ...` above it."
    elif could_show_less(member, member in result.group.last):
        yield f"The whole reply of `{action}` still reaches the model. `--allow hides-fields` trims it, and `refactor fields {action}` shows what would stay."
