"""What the model still sees of an output, once it is folded."""

from refactorer.expr.mappers import expression
from refactorer.expr.projection import EACH, cut_down, outermost, values_at
from refactorer.expr.tree import DataPath, Name
from refactorer.fields.sources import field_mappers, plain_path, sources
from refactorer.outputs.answers import Choice
from refactorer.outputs.relevance import (
    WORTH_A_RISK,
    is_mentioned,
    is_worth_trimming,
    may_be_chosen_from,
    receipt_of,
)
from refactorer.tokens.counting import count_output
from refactorer.workspace.risks import Risk

from .members import Member, Shown

_WHOLE: list[DataPath] = [()]


def what_stays(member: Member, is_last: bool) -> Shown:
    if is_last not in member.shown:
        safe = _by_the_table(member, is_last, may_hide=False)
        bold = _by_the_table(member, is_last, may_hide=True)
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
        or member.activity.action_name in member.surroundings.tested
        or is_mentioned(member.surroundings, member.names)
        or has_a_list_to_choose_from(member)
    )
    if member.parts:
        return _part_by_part(member, is_last, may_hide, only_as_settled=is_an_answer and not may_hide)
    if may_hide and member.choice and (is_an_answer or member.choice.is_told):
        return _the_answers_fields(member, member.choice)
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


def _the_answers_fields(member: Member, choice: Choice) -> Shown:
    paths: list[DataPath] = []
    for keys, part in field_mappers(member.mapper or expression(Name("response"))):
        copied = [path[1:] for _, path in sources(part) if path and path[0] == "response"]
        is_raw = plain_path(part) is not None and bool(copied) and member.is_raw(keys, part)
        if is_raw and (choice.is_told or choice.kept.under(copied[0])):
            paths += ((*keys, *path) for path in choice.kept.under(copied[0]))
        elif (
            keys in member.mapped_for_the_model
            or not (choice.is_told and copied)
            or any(map(choice.kept.under, copied))
        ):
            paths.append(keys)
    if not is_worth_trimming(member.output.value if member.output else None, paths):
        return Shown(_WHOLE)
    what = (
        "only the answer's fields of"
        if choice.is_told and paths
        else "nothing of"
        if choice.is_told
        else "none of the noise in"
    )
    return Shown(
        paths, loses=f"gets {what} `{member.label}`", keeps_its_shape=not choice.is_told, choices=[choice]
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
    choices = [each for part in member.parts if may_hide and (each := part.choice(member.surroundings))]
    return Shown(
        _WHOLE if is_all else outermost(paths),
        loses=f"gets less of what `{member.activity.action_name}` returns" * may_hide,
        keeps_its_shape=any(not each.is_told for each in choices) and not is_all,
        choices=choices,
    )


def _saving(member: Member, safe: Shown, bold: Shown) -> int:
    if member.output is None:
        return WORTH_A_RISK * (len(bold.paths) < len(safe.paths) or safe.paths == _WHOLE)
    before, after = (count_output(cut_down(member.output.value, each.paths)) for each in (safe, bold))
    return before - after
