"""What a fold says that it changes."""

from collections.abc import Iterable, Iterator

from refactorer.expr.tree import DataPath, member_prefix
from refactorer.verify.claims import Claim, ExtendedConfirmation, MovedQuestion, Projection

from .groups import block_of
from .later import COUNT
from .members import Member
from .returns import Return, Returned


def claims_of(result: Return) -> Iterator[Claim]:
    group = result.group
    covered = [member.activity.node for member in group.members]
    yield from (ExtendedConfirmation(member.activity.node, covered) for member in group.confirmed)
    for name, passed in group.moved_questions.items():
        yield MovedQuestion(
            group.flow.process.slots[name].node, [block_of(each).node for each in group.elements[:passed]]
        )
    fields: dict[Member, list[Returned]] = {member: [] for member in group.members}
    for each in result.fields:
        for member in each.members:
            fields[member].append(each)
    yield from (_projection(result, member, own) for member, own in fields.items())


def _projection(result: Return, member: Member, fields: list[Returned]) -> Projection:
    node, reads = member.activity.node, (read for each in result.later.computed for read in each.reads)
    operands = _in_the_output(member_prefix(read.path) for read in reads if member.activity in read.writers)
    # A compound action's citations and instructions are returned key by key.
    if member in result.whole and (member.mapper or not member.is_spread):
        return Projection(node, operands=operands)
    passed = [
        (each, path) for each in fields for path in each.written(member, result.steps.outputs[member])[1]
    ]
    # Where another activity writes the same key, it is that one's value on some branches.
    returned = (path for each, path in passed if len(each.members) == 1)
    operands += _in_the_output(path for each, path in passed if len(each.members) > 1)
    return Projection(
        node,
        trims=[()],
        selects=_in_the_output(result.shown[member].found_in_the_sample),
        keeps=_in_the_output(member.keep),
        needs=_in_the_output(returned),
        counts=_in_the_output(each.path[:-1] for each in fields if each.path[-1:] == (COUNT,)),
        operands=operands,
    )


def _in_the_output(paths: Iterable[DataPath]) -> list[DataPath]:
    return [("output", *path) for path in paths]
