"""What an output is taken to cost when there is no sample."""

from refactorer.expr.guards import first_only
from refactorer.expr.mappers import Expression, Fields, Mapper, Operator, literal_text
from refactorer.expr.references import references
from refactorer.expr.tree import Call, as_path
from refactorer.tokens.counting import count_text
from refactorer.tokens.savings import ASSUMED_FIELD, ASSUMED_REPLY, Cost

_RECORDS_IN_A_LIST = 10


def assumed_cost(mapper: Mapper | None, is_field: bool = False) -> Cost:
    """A mapper that names its fields costs by the field. Anything else may be as large as a reply."""
    if mapper and (text := literal_text(mapper)) is not None:
        return Cost.exactly(count_text(text))
    if isinstance(mapper, Expression) and not references(mapper):
        return Cost.exactly(count_text(mapper.text))
    if isinstance(mapper, Operator) and mapper.name == "CONDITIONAL":
        first = first_only(mapper)
        branches = [first[1]] if first else filter(None, map(mapper.get, ("on_pass", "on_fail")))
        return max(
            (assumed_cost(each, is_field or bool(first)) for each in branches),
            key=lambda cost: cost.middle,
            default=Cost(),
        )
    if isinstance(mapper, Fields):
        return sum((assumed_cost(field, is_field=True) for field in mapper.fields.values()), Cost())
    if isinstance(mapper, Operator) and (converter := mapper.get("converter")):
        return sum([assumed_cost(converter, is_field=True)] * _RECORDS_IN_A_LIST, Cost())
    tree = mapper.tree if isinstance(mapper, Expression) else None
    if isinstance(tree, Call) and tree.function == "STRINGIFY_JSON" and tree.arguments:
        tree = tree.arguments[0]
    found = as_path(tree) if tree else None
    is_whole_reply = found is not None and (
        found[0] == ("response",) or (found[0][0] == "data" and len(found[0]) == 2)
    )
    return ASSUMED_FIELD if is_field and not is_whole_reply else ASSUMED_REPLY
