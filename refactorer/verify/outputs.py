"""Compares what the model sees, key by key."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from refactorer.expr.mappers import INSTRUCTION_KEYS
from refactorer.verify.alignment import OutputGroup
from refactorer.verify.describe import describe, describe_change
from refactorer.verify.differences import Aspect, Difference
from refactorer.verify.terms import Terms
from refactorer.verify.trace import VisibleOutput
from refactorer.verify.visibility import Leaf, Visible, leaves, printed

_MOST_NAMED = 3


def compare_outputs(group: OutputGroup, terms: Terms) -> list[Difference]:
    """Another value under a key, or a value that was hidden, changes behaviour. The rest is only listed."""
    before, after = group
    old_view, new_view = Visible.of(terms, before), Visible.of(terms, after)
    places = [outputs[-1].place if outputs else None for outputs in group]
    found = []
    old_leaves, new_leaves = (
        {leaf for each in outputs for leaf in _leaves(each, terms)} for outputs in group
    )
    accounted_for = {leaf for leaf in old_leaves & new_leaves if leaf.is_condition}
    if _lacks_a_return(old_leaves) != _lacks_a_return(new_leaves):
        message = "one version has no `return`, and what the model then sees is not documented"
        return [Difference(Aspect.output, message, places[0], places[1], is_certain=False)]
    for old, new in _under_one_key(group, terms):
        message = f"{old.label} of `{before[0].action}` {describe_change(old.value, new.value)}"
        is_certain = not (old.value.is_opaque or new.value.is_opaque)
        found.append(
            Difference(
                Aspect.output,
                message,
                places[0],
                places[1],
                is_certain,
                not _is_restated(old, new, terms),
                summary=f"{old.label} of `{before[0].action}` now holds another value",
            )
        )
        accounted_for |= {old, new}
    for output in before:
        lost = [
            leaf
            for leaf in _leaves(output, terms)
            if leaf not in accounted_for and not new_view.holds(leaf.value)
        ]
        if lost:
            what = "all of " * any(new_view.holds_part_of(leaf.value) for leaf in lost)
            message = f"the model no longer sees {what}{_named(lost)}, from `{output.action}`"
            found.append(Difference(Aspect.output, message, output.place, None, changes_flow=False))
    for output in after:
        shown = [
            leaf
            for leaf in _leaves(output, terms)
            if leaf not in accounted_for and not old_view.gives(leaf.value)
        ]
        if shown:
            message = f"the model now sees {_named(shown)}, from `{output.action}`"
            is_certain = not all(leaf.value.is_opaque for leaf in shown)
            found.append(Difference(Aspect.output, message, places[0], output.place, is_certain))
    if not found:
        message = f"the model gets the same values from `{(after or before)[-1].action}`, in another shape"
        found.append(Difference(Aspect.output, message, places[0], places[1], changes_flow=False))
    return found


def _leaves(output: VisibleOutput, terms: Terms) -> list[Leaf]:
    return [leaf for value in (output.value, *output.passes) for leaf in leaves(terms, value)]


def _under_one_key(group: OutputGroup, terms: Terms) -> Iterator[tuple[Leaf, Leaf]]:
    if len(group[0]) == len(group[1]) == 1:
        new = defaultdict(list)
        for leaf in leaves(terms, group[1][0].value):
            new[leaf.keys].append(leaf)
        for old in leaves(terms, group[0][0].value):
            for other in new[old.keys]:
                if other.value is not old.value and _meet(old, other, terms):
                    yield old, other


def _meet(old: Leaf, new: Leaf, terms: Terms) -> bool:
    """Whether they stand in one case. A condition that only one side has puts all of its values against the other's."""
    if old.cases == new.cases:
        return True
    if old.is_condition or new.is_condition or terms.null in (old.value, new.value):
        return False
    return all(one == other for one, other in zip(old.cases, new.cases, strict=False))


def _lacks_a_return(found: set[Leaf]) -> bool:
    return any(leaf.value.kind == "unreturned" for leaf in found)


def _is_restated(old: Leaf, new: Leaf, terms: Terms) -> bool:
    """Other words to the model, a part of the same value, or the same value as data in place of text."""
    if old.keys[-1:] and old.keys[-1] in INSTRUCTION_KEYS:
        return old.value.kind == new.value.kind == "constant"
    if old.value.kind == new.value.kind == "unreturned":  # its steps' outputs, under other keys
        return set(old.value.parts[0].parts) == set(new.value.parts[0].parts)
    value = new.value.parts[0] if (new.value.kind, new.value.label) == ("call", "PARSE_JSON") else new.value
    spelled = (each for meanings in printed(terms, old.value) for each in meanings)
    return value is not terms.null and Visible(terms, [old.value, *spelled]).holds(value)


def _named(found: Sequence[Leaf]) -> str:
    names = list(dict.fromkeys(describe(leaf.value) for leaf in found))
    return ", ".join(names[:_MOST_NAMED]) + f" and {len(names) - _MOST_NAMED} more" * (
        len(names) > _MOST_NAMED
    )
