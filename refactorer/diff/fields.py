"""The fields that the model lost and gained, and those that a sample lost and gained."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from refactorer.diff.plugins import Plugin
from refactorer.expr.projection import EACH, outermost, print_field_path
from refactorer.expr.tree import DataPath
from refactorer.fields.index import answer_fields
from refactorer.survey.needs import Need, needs_of, overlaps


@dataclass(frozen=True)
class FieldChange:
    action: str
    lost: Sequence[str]
    gained: Sequence[str]
    new_and_hidden: Sequence[str]  # in the sample
    read_and_gone: Sequence[str]  # from the sample


def field_changes(before: Plugin, after: Plugin) -> Iterator[FieldChange]:
    for action in (each for each in after.actions if each in before.actions):
        old_needs, new_needs = (needs_of(each.session, action, each.files) for each in (before, after))
        old_leaves, new_leaves = (_leaves(each, action) for each in (before, after))
        old_shown, new_shown = (
            [each.path for each in needs if each.reader is None] for needs in (old_needs, new_needs)
        )
        # With no sample, the paths that the mappers name are all that is known.
        named = [
            path
            for path in (*old_shown, *new_shown)
            if not any(overlaps(path, each) for each in (*old_leaves, *new_leaves))
        ]
        known = list(dict.fromkeys((*new_leaves, *(each for each in old_leaves if not new_leaves), *named)))
        were, are = ({path for path in known if _has(shown, path)} for shown in (old_shown, new_shown))
        is_new = [
            path for path in new_leaves if old_leaves and not any(overlaps(path, each) for each in old_leaves)
        ]
        change = FieldChange(
            action,
            _written(were - are, known),
            _written(are - were, known),
            _written({path for path in is_new if path not in are}, new_leaves),
            list(map(print_field_path, _gone(new_needs, old_leaves, new_leaves))),
        )
        if change.lost or change.gained or change.new_and_hidden or change.read_and_gone:
            yield change


def _leaves(plugin: Plugin, action: str) -> list[DataPath]:
    sample = plugin.sample(action)
    fields = answer_fields(sample, action) if sample else None
    return [path for path, inner in fields.children.items() if path and not inner] if fields else []


def _has(shown: Sequence[DataPath], path: DataPath) -> bool:
    return any(path[: len(each)] == each for each in shown)


def _gone(needs: Sequence[Need], old: Sequence[DataPath], new: Sequence[DataPath]) -> list[DataPath]:
    """A list that is empty in the new sample says nothing of its records' fields."""
    paths = dict.fromkeys(each.path for each in needs)
    return [
        path
        for path in paths
        if new and _has_within(old, path) and not any(overlaps(path, each) for each in new)
    ]


def _has_within(leaves: Sequence[DataPath], path: DataPath) -> bool:
    return any(each[: len(path)] == path for each in leaves)


def _written(leaves: Collection[DataPath], known: Sequence[DataPath]) -> list[str]:
    """An object all of whose fields are among these is named whole."""
    others = {path[:length] for path in known if path not in leaves for length in range(len(path) + 1)}
    starts = (
        next(
            (
                path[:length]
                for length in range(1, len(path))
                if path[:length] not in others and path[length - 1] != EACH
            ),
            path,
        )
        for path in known
        if path in leaves
    )
    found = list(dict.fromkeys(starts))
    return [
        print_field_path(path) or "the rest of the reply"
        for path in (found if () in found else outermost(found))
    ]
