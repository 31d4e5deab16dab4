"""The claim that a new decision only stops on values that break a rule, and that all else is as it was."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from refactorer.expr.evaluator import Scope
from refactorer.expr.operators import run_mapper
from refactorer.expr.values import CannotDetermine, Value
from refactorer.model.process import Block, Content, Decision, Exit
from refactorer.source.nodes import Node
from refactorer.verify.claims import AddedCheck, Breach


def without_checks(
    old: Sequence[Block], new: Sequence[Block], claims: Mapping[Node, AddedCheck], breaches: list[Breach]
) -> list[Block]:
    """The new blocks but for the claimed decisions, so that the rest can be compared. Adds to `breaches`."""
    rest = iter(new)
    found: list[Block] = []
    for before in old:
        if claim := claims.get(before.node):
            breaches += (
                Breach("flow", f"the new decision {each}")
                for each in _faults(claim, before, next(rest, None))
            )
        after = next(rest, None)
        if (
            isinstance(before, Decision)
            and isinstance(after, Decision)
            and len(before.cases) == len(after.cases)
        ):
            pairs = zip(before.cases, after.cases, strict=True)
            after = replace(
                after,
                cases=[
                    replace(b, blocks=without_checks(a.blocks, b.blocks, claims, breaches)) for a, b in pairs
                ],
            )
        found += filter(None, [after])
    return [*found, *rest]


def _faults(claim: AddedCheck, following: Block, added: Block | None) -> Iterator[str]:
    if not isinstance(added, Decision):
        yield "is missing"
        return
    if added.required_slots != following.required_slots:
        yield "changes what is asked, or when"
    *cases, otherwise = added.cases
    if otherwise.blocks or any(
        [type(each) for each in case.blocks] != [Content, Exit] or case.blocks[0].required_slots
        for case in cases
    ):
        yield "does more than say why and stop"
    for is_meant_to_stop, trials in ((True, claim.stops), (False, claim.passes)):
        for slots in trials:
            if _stops(added, slots) is not is_meant_to_stop:
                yield f"{'accepts' if is_meant_to_stop else 'stops'} {dict(slots)}"


def _stops(decision: Decision, slots: Mapping[str, Value]) -> bool | None:
    try:
        return any(
            run_mapper(each.condition, Scope({"data": dict(slots)})) is True
            for each in decision.cases
            if each.condition
        )
    except CannotDetermine:
        return None
