"""What a fold saves."""

from collections.abc import Iterator, Sequence

from refactorer.english.words import listed
from refactorer.expr.evaluator import Scope
from refactorer.expr.operators import run_mapper
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.values import CannotDetermine, Value
from refactorer.model.replies import PRICING_TIME
from refactorer.tokens.counting import PREVIEW_THRESHOLD, count_output
from refactorer.tokens.savings import ASSUMED_FIELD, Cost, Saving
from refactorer.window.assumed import assumed_cost, estimated
from refactorer.workspace.risks import Reason, Risk

from .groups import Element, Ending, Group, Switch
from .members import Member
from .returns import Return


def price(result: Return) -> Saving:
    """On the heaviest way through."""
    group = result.group
    costs = [_cost_at(result, ending) for ending in group.endings]
    is_sampled = all(is_exact for _, is_exact in costs) and all(member.is_sampled for member in group.members)
    after = max((cost for cost, _ in costs), key=lambda cost: cost.middle)
    return Saving(_cost_today(group.elements), after.capped(), "sampled" if is_sampled else "assumed")


def cost_alone(member: Member) -> Cost:
    """If it is not folded. A `keep` or a `hide` trims it all the same."""
    try:
        if member.keep or member.is_hidden:
            return price(Return(Group(member.context, member.flow, [member]))).after
    except CannotRewrite:
        pass
    return member.cost


def crowded_out(result: Return, saving: Saving) -> Iterator[Reason]:
    """Outputs that the model reads in full today may together be more than it gets in full."""
    if saving.after.low < PREVIEW_THRESHOLD:
        return
    whole = [member for member in result.group.members if member in result.whole]
    if seen := [f"`{member.label}`" for member in whole if member.cost.high < PREVIEW_THRESHOLD]:
        yield Reason(
            Risk.hides_fields,
            f"the `return` would pass {PREVIEW_THRESHOLD:,} tokens, so the model would get only a preview of "
            f"{listed(seen)}. Trim the outputs with `# refactor: keep`",
        )


def _cost_today(elements: Sequence[Element]) -> Cost:
    costs = (
        max(map(_cost_today, each.branches), key=lambda cost: cost.middle)
        if isinstance(each, Switch)
        else each.cost
        for each in elements
        if isinstance(each, Member | Switch)
    )
    return sum(costs, Cost())


def _cost_at(result: Return, ending: Ending) -> tuple[Cost, bool]:
    """Also whether all of it was counted on samples."""
    replies = {result.steps.keys[member]: member.reply.value for member in ending.members if member.reply}
    scope = Scope({"data": replies}, PRICING_TIME)
    sampled: dict[str, Value] = {}
    assumed: dict[Member, Cost] = {}
    for each, member in result.fields_at(ending):
        mapper, _ = each.written(member, result.steps.outputs[member])
        try:
            if member.is_sampled:
                sampled[each.name] = run_mapper(mapper, scope)
                continue
            if member.output and member not in result.whole:
                assumed[member] = assumed.get(member, Cost()) + estimated(run_mapper(mapper, scope))
                continue
        except CannotDetermine:
            pass
        is_whole = member in result.whole
        assumed[member] = (
            member.cost if is_whole else assumed.get(member, Cost()) + assumed_cost(mapper, is_field=True)
        )
    guessed = list(assumed.values())
    for name, computed in zip(result.computed_names, result.later.computed, strict=True):
        try:
            sampled[name] = run_mapper(result.steps.restated(computed.leaf), scope)
        except CannotDetermine:
            guessed.append(ASSUMED_FIELD)
    return sum(guessed, Cost.exactly(count_output(sampled) if sampled else 0)), not guessed
