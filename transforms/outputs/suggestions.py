"""The `keep` line to suggest for a reply."""

from collections.abc import Sequence

from refactorer.expr.evaluator import Scope
from refactorer.expr.mappers import Fields
from refactorer.expr.operators import run_mapper
from refactorer.expr.projection import EACH, field_values
from refactorer.expr.tree import DataPath
from refactorer.expr.values import CannotDetermine, Value
from refactorer.prose.words import words
from refactorer.tokens.counting import count_output

from .identity import identifying_fields
from .trimming import picked

WORTH_SUGGESTING = 50  # tokens
_MOST_FIELDS = 6
_HEADLINES = frozenset({("title",), ("summary",), ("subject",), ("short", "description")})
_RECORDS_LOOKED_AT = 20


def suggested_keep(output: Value, read: Sequence[DataPath] = ()) -> tuple[list[DataPath], int]:
    """The fields, and the tokens that keeping only those and the `read` ones would save."""
    glimpse = _first_records(output)
    headlines = [path for path in field_values(glimpse) if words(str(path[-1])) in _HEADLINES]
    paths = sorted(dict.fromkeys([*identifying_fields(glimpse), *headlines]), key=len)[:_MOST_FIELDS]
    if any(EACH not in path for path in paths) and any(
        words(str(path[-1]))[-1:] == ("id",) for path in paths
    ):
        paths = [path for path in paths if EACH not in path or path not in headlines]
    try:
        kept = run_mapper(Fields(picked(("response",), [*paths, *read])), Scope({"response": output}))
    except CannotDetermine:
        return [], 0
    return paths, count_output(output) - count_output(kept)


def _first_records(value: Value) -> Value:
    if isinstance(value, list):
        return [_first_records(each) for each in value[:_RECORDS_LOOKED_AT]]
    return {key: _first_records(each) for key, each in value.items()} if isinstance(value, dict) else value
