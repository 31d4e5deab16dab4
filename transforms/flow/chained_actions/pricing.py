"""What a fold saves."""

from collections.abc import Iterator

from refactorer.english.words import listed
from refactorer.expr.evaluator import Scope
from refactorer.expr.operators import run_mapper
from refactorer.expr.values import CannotDetermine, Value
from refactorer.model.replies import PRICING_TIME
from refactorer.tokens.assumed import assumed_cost
from refactorer.tokens.counting import PREVIEW_THRESHOLD, count_output
from refactorer.tokens.savings import Cost, Saving
from refactorer.workspace.risks import Reason, Risk

from .members import Member
from .returns import Return


def price(result: Return) -> Saving:
    before = {member: _output_cost(member) for member in result.members}
    replies = {result.steps.keys[member]: member.reply.value for member in result.members if member.reply}
    scope = Scope({"data": replies}, PRICING_TIME)
    sampled: dict[str, Value] = {}
    assumed: dict[Member, Cost] = {}
    for each in result.fields:
        try:
            if each.member.is_sampled:
                sampled[each.name] = run_mapper(each.mapper(result.steps.outputs[each.member]), scope)
                continue
        except CannotDetermine:
            pass
        is_whole = each.member in result.whole
        assumed[each.member] = (
            before[each.member]
            if is_whole
            else assumed.get(each.member, Cost())
            + assumed_cost(each.mapper(result.steps.outputs[each.member]), is_field=True)
        )
    after = sum(assumed.values(), Cost.exactly(count_output(sampled) if sampled else 0))
    is_sampled = not assumed and all(member.is_sampled for member in result.members)
    return Saving(sum(before.values(), Cost()), after.capped(), "sampled" if is_sampled else "assumed")


def crowded_out(result: Return, saving: Saving) -> Iterator[Reason]:
    """Outputs that the model reads in full today may together be more than it gets in full."""
    if saving.after.low < PREVIEW_THRESHOLD:
        return
    whole = [member for member in result.members if member in result.whole]
    if seen := [f"`{member.label}`" for member in whole if _output_cost(member).high < PREVIEW_THRESHOLD]:
        yield Reason(
            Risk.hides_fields,
            f"the `return` would pass {PREVIEW_THRESHOLD:,} tokens, so the model would get only a preview of "
            f"{listed(seen)}. Trim the outputs with `# refactor: keep`",
        )


def _output_cost(member: Member) -> Cost:
    if member.output and member.is_sampled:
        return Cost.exactly(count_output(member.output.value))
    return assumed_cost(member.mapper or next(iter(member.shapes), None))
