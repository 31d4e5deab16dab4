"""Says what stays of a reply, what goes, and why."""

from collections.abc import Iterator, Mapping

from refactorer.engine.rules import Context
from refactorer.english.words import listed
from refactorer.expr.projection import cut_down, print_field_path
from refactorer.expr.tree import DataPath
from refactorer.outputs.answers import Choice
from refactorer.tokens.counting import count_output

_MOST_NAMED = 4
_WORTH_CHOOSING = 50  # tokens


def explained(context: Context, action: str, choice: Choice) -> Iterator[str]:
    kept = choice.kept
    if kept.noise is None:
        staying = "; ".join(f"{names}, since {why}" for why, names in _by_reason(kept.reasons))
        yield (
            f"Of `{action}`, these stay: {staying}."
            if staying
            else f"Nothing that the user is told comes from `{action}`."
        )
        return
    yield f"Of `{action}`, these go: {'; '.join(f'{names} ({why})' for why, names in _by_reason(kept.noise))}."
    yield from (f"The rest stays, since {each}" for each in what_a_keep_would_save(context, action, choice))


def what_a_keep_would_save(context: Context, action: str, choice: Choice) -> Iterator[str]:
    """Why more than the answer stays, and the fields that were found."""
    kept, sample = choice.kept, context.samples.find(action, context.file.path)
    if not (sample and kept.fewest):
        return
    size, least = (count_output(cut_down(sample.value, each)) for each in (list(kept.reasons), kept.fewest))
    cause = (
        f"{listed(list(dict.fromkeys(choice.unmatched)))} matches no field for certain"
        if choice.unmatched
        else "the plugin's description does not name all that the user is told"
    )
    if size - least >= _WORTH_CHOOSING and not kept.fewest_is_enough:
        yield f"{cause}. Naming its fields in the description, or in a `keep`, would save up to {size - least:,} tokens; `refactor fields {action}` lists the candidates."
    elif size - least >= _WORTH_CHOOSING:
        yield (
            f"{cause}. `# refactor: keep {', '.join(map(print_field_path, kept.fewest))}`, with any other field that the model needs,"
            f" would save up to {size - least:,} tokens; `refactor fields {action}` lists the candidates."
        )


def _by_reason(reasons: Mapping[DataPath, str]) -> Iterator[tuple[str, str]]:
    groups: dict[str, list[str]] = {}
    for path, why in reasons.items():
        groups.setdefault(why, []).append(f"`{print_field_path(path)}`")
    for why, names in groups.items():
        yield (
            why,
            listed(
                [*names[:_MOST_NAMED], *[f"{len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED)]
            ),
        )
