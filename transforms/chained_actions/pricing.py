"""What a fold saves."""

from refactorer.expr.evaluator import Scope
from refactorer.expr.mappers import Expression, Fields, Mapper, literal_text
from refactorer.expr.operators import run_mapper
from refactorer.expr.tree import Name
from refactorer.expr.values import CannotDetermine, Value
from refactorer.tokens.counting import count_output, count_text
from refactorer.tokens.savings import ASSUMED_FIELD, ASSUMED_REPLY, Cost, Saving

from ..outputs.sites import PRICING_TIME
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
            before[each.member] if is_whole else assumed.get(each.member, Cost()) + ASSUMED_FIELD
        )
    after = sum(assumed.values(), Cost.exactly(count_output(sampled) if sampled else 0))
    is_sampled = not assumed and all(member.is_sampled for member in result.members)
    return Saving(sum(before.values(), Cost()), after.capped(), "sampled" if is_sampled else "assumed")


def _output_cost(member: Member) -> Cost:
    if member.output and member.is_sampled:
        return Cost.exactly(count_output(member.output.value))
    return _assumed_cost(member.mapper) if member.mapper else ASSUMED_REPLY


def _assumed_cost(mapper: Mapper, is_field: bool = False) -> Cost:
    """A mapper that names its fields costs by the field. Anything else may be as large as a reply."""
    if isinstance(mapper, Fields):
        return sum((_assumed_cost(field, is_field=True) for field in mapper.fields.values()), Cost())
    if (text := literal_text(mapper)) is not None:
        return Cost.exactly(count_text(text))
    is_picked = is_field and isinstance(mapper, Expression) and mapper.tree != Name("response")
    return ASSUMED_FIELD if is_picked else ASSUMED_REPLY
