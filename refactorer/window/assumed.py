"""What an output is taken to cost when there is no sample."""

from refactorer.english.words import singular, words
from refactorer.expr.guards import first_only
from refactorer.expr.mappers import Expression, Fields, Mapper, Operator, literal_text
from refactorer.expr.references import references
from refactorer.expr.tree import Call, as_path
from refactorer.expr.values import Value
from refactorer.tokens.counting import count_output, count_text
from refactorer.tokens.savings import ASSUMED_FIELD, ASSUMED_REPLY, Cost

_RECORDS_IN_A_LIST = 10
_OF_A_NUMBER = frozenset(
    {"number", "count", "total", "num", "remaining", "days", "hours", "minutes", "seconds"}
)
_CONTAINERS = frozenset({"data", "result", "body", "payload", "record", "response"})


def names_a_structure(key: str | int) -> bool:
    """Without a sample, only the name shows a list or a record."""
    said = words(str(key)) or ("",)
    return _OF_A_NUMBER.isdisjoint(said) and (said[-1] in _CONTAINERS or singular(said[-1]) != said[-1])


def estimated(example: Value) -> Cost:
    """Of a value made from a schema. A real one may have full lists, and texts twice as long."""
    return Cost(count_output(example), 2 * count_output(_with_full_lists(example))).capped()


def _with_full_lists(value: Value) -> Value:
    if isinstance(value, dict):
        return {key: _with_full_lists(each) for key, each in value.items()}
    return value * _RECORDS_IN_A_LIST if isinstance(value, list) else value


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
    path = found[0] if found else ("",)
    is_raw = (path[0] == "data" and len(path) == 2) or (
        path[0] in ("data", "response") and names_a_structure(path[-1])
    )
    return ASSUMED_FIELD if is_field and not is_raw else ASSUMED_REPLY
