"""What the model still sees of an output, once it is folded."""

from refactorer.expr.projection import EACH, outermost, values_at
from refactorer.expr.tree import DataPath
from refactorer.outputs.relevance import WORTH_A_RISK, is_mentioned, may_be_chosen_from, receipt_of
from refactorer.tokens.counting import count_output
from refactorer.workspace.risks import Risk

from .members import Member, Shown

_WHOLE: list[DataPath] = [()]


def what_stays(member: Member, is_last: bool) -> Shown:
    if is_last not in member.shown:
        safe = _by_the_table(member, is_last, may_hide=False)
        bold = _by_the_table(member, is_last, may_hide=True) if member.writes or member.parts else safe
        is_worth_it = bold.paths != safe.paths and _saving(member, safe, bold) >= WORTH_A_RISK
        member.shown[is_last] = (safe, bold if is_worth_it else None)
    safe, riskier = member.shown[is_last]
    return riskier if riskier and Risk.hides_fields in member.context.allowed else safe


def could_show_less(member: Member, is_last: bool) -> bool:
    what_stays(member, is_last)
    return member.shown[is_last][1] is not None


def has_a_list_to_choose_from(member: Member) -> bool:
    has_a_list = any(EACH in path for path in member.paths) or not member.has_known_fields
    is_indexed = any(isinstance(step, int) for read in member.readers for step in read.path)
    return has_a_list and may_be_chosen_from(member.surroundings, member.activity.action_name, is_indexed)


def _by_the_table(member: Member, is_last: bool, may_hide: bool) -> Shown:
    if member.keep or member.is_hidden:
        return Shown(member.keep)
    is_an_answer = (
        is_last
        or not member.readers
        or bool(member.top_keys)
        or is_mentioned(member.surroundings, member.names)
        or has_a_list_to_choose_from(member)
    )
    if member.parts:
        return _part_by_part(member, is_last, may_hide, only_as_settled=is_an_answer and not may_hide)
    if is_an_answer:
        return Shown(_WHOLE)
    if not member.writes:
        return Shown(member.mapped_for_the_model)
    if not (receipt := receipt_of(member.output, only_the_id=may_hide)):
        return Shown(_WHOLE)
    found = [path for path in receipt if member.output and values_at(member.output.merged, path)]
    return Shown(
        [*member.mapped_for_the_model, *receipt], found, f"gets only the id of `{member.label}`" * may_hide
    )


def _part_by_part(member: Member, is_last: bool, may_hide: bool, only_as_settled: bool) -> Shown:
    paths: list[DataPath] = []
    is_all = True
    for part in member.parts:
        reads = [
            read.path[len(part.keys) :]
            for read in member.readers
            if read.path[: len(part.keys)] == part.keys[: len(read.path)]
        ]
        stays = (
            part.as_settled()
            if only_as_settled
            else part.needed(member.surroundings, reads, is_last, may_hide)
        )
        stays = _WHOLE if member.top_keys.get(str(part.keys[0])) else stays
        paths += ((*part.keys, *path) for path in stays)
        is_all &= stays == _WHOLE
    return Shown(
        _WHOLE if is_all else outermost(paths),
        loses=f"gets less of what `{member.activity.action_name}` returns" * may_hide,
    )


def _saving(member: Member, safe: Shown, bold: Shown) -> int:
    if member.output is None:
        return WORTH_A_RISK * (len(bold.paths) < len(safe.paths) or safe.paths == _WHOLE)
    value = member.output.value
    before, after = (
        count_output([[path[-1:], values_at(value, path)] for path in each.paths]) for each in (safe, bold)
    )
    return before - after
