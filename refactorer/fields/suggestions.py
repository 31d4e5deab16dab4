"""The `keep` line to suggest for a reply."""

from collections.abc import Callable, Sequence

from refactorer.english.words import words
from refactorer.errors import did_you_mean
from refactorer.expr.evaluator import Scope
from refactorer.expr.mappers import Fields
from refactorer.expr.operators import run_mapper
from refactorer.expr.projection import EACH, before_each, field_values, outermost, print_field_path, values_at
from refactorer.expr.tree import DataPath
from refactorer.expr.values import CannotDetermine, Value
from refactorer.fields.identity import identifying_fields
from refactorer.fields.mentions import last_key
from refactorer.fields.trimming import picked
from refactorer.model.record_keys import record_key_in
from refactorer.tokens.counting import count_output

WORTH_SUGGESTING = 50  # tokens
_MOST_FIELDS = 6
_HEADLINES = frozenset({("title",), ("summary",), ("subject",), ("short", "description")})
_RECORDS_LOOKED_AT = 20


def suggested_keep(
    output: Value, read: Sequence[DataPath], is_spoken_of: Callable[[str], bool]
) -> tuple[list[DataPath], int]:
    """The fields, and the tokens that keeping only those and the `read` ones would save.

    They are those that identify a record, and those whose key the plugin's texts speak of.
    """
    glimpse = _first_records(output)
    headlines = [path for path in field_values(glimpse) if words(str(path[-1])) in _HEADLINES]
    paths = sorted(dict.fromkeys([*identifying_fields(glimpse), *headlines]), key=len)[:_MOST_FIELDS]
    if any(EACH not in path for path in paths) and any(
        words(str(path[-1]))[-1:] == ("id",) for path in paths
    ):
        paths = [path for path in paths if EACH not in path or path not in headlines]
    spoken_of = (path for path in field_values(glimpse) if is_spoken_of(last_key(path)))
    # The name of a list says which records are meant, and not that all of each is needed.
    paths = outermost(
        [
            *paths,
            *(
                path
                for path in spoken_of
                if not any((*path, EACH) == each[: len(path) + 1] for each in paths)
            ),
        ]
    )
    if any(record_key_in(glimpse, path) is not None for path in paths):
        return [], 0
    try:
        kept = run_mapper(Fields(picked(("response",), [*paths, *read])[0]), Scope({"response": output}))
    except CannotDetermine:
        return [], 0
    return paths, count_output(output) - count_output(kept)


def keep_problem(sample: Value, keep: Sequence[DataPath]) -> str | None:
    """Why a `keep` would give nulls. A sample may lack a field, but not have it at another depth, or lack them all."""
    missing = [path for path in keep if not values_at(sample, path)]
    known = list(field_values(sample)) if missing else []
    for path in missing:
        steps = tuple(step for step in path if step != EACH)
        steps = steps[1:] if steps[0] == "response" and len(steps) > 1 else steps
        meant = [
            each for each in known if tuple(step for step in each if step != EACH)[-len(steps) :] == steps
        ]
        written = print_field_path(path)
        if meant:
            return f"`keep` names `{written}`, which the sample has at `{print_field_path(min(meant, key=len))}`. Correct that"
        if (
            len(missing) == len(keep)
            and known
            and not any(value == [] for value in values_at(sample, before_each(path)))
        ):
            hint = did_you_mean(written, map(print_field_path, known))
            return f"the sample has none of what `keep` names{hint}. Correct one of the two"
    return None


def _first_records(value: Value) -> Value:
    if isinstance(value, list):
        return [_first_records(each) for each in value[:_RECORDS_LOOKED_AT]]
    return {key: _first_records(each) for key, each in value.items()} if isinstance(value, dict) else value
