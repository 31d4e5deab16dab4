"""Checks a builder's `keep` against the sample."""

from collections.abc import Sequence
from string import digits

from refactorer.errors import did_you_mean, one_slip_from
from refactorer.expr.projection import EACH, before_each, field_values, print_field_path, values_at
from refactorer.expr.tree import DataPath
from refactorer.expr.values import Value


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
        if slip := one_slip_from(
            written,
            (each for each in map(print_field_path, known) if each.rstrip(digits) != written.rstrip(digits)),
        ):
            return f"`keep` names `{written}`, which is not in the sample (did you mean `{slip}`?). Correct it, or save a reply that has it"
        if (
            len(missing) == len(keep)
            and known
            and not any(value == [] for value in values_at(sample, before_each(path)))
        ):
            hint = did_you_mean(written, map(print_field_path, known))
            return (
                f"the sample has none of what `keep` names, such as `{written}`{hint}. Correct one of the two"
            )
    return None
