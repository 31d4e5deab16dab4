"""Compares the details of two events that stand for each other."""

from collections.abc import Iterator

from refactorer.verify.describe import describe_change, describe_event
from refactorer.verify.differences import Aspect, Difference
from refactorer.verify.terms import Term, Terms, conjuncts
from refactorer.verify.trace import ASKS, DECLARES, Event


def compare_details(old: Event, new: Event, terms: Terms) -> Iterator[Difference]:
    is_a_slot = old.kind in (ASKS, DECLARES)
    for name, left, right in _differing(old, new, terms):
        null = "not set" if is_a_slot or name.startswith("key ") else "null"
        yield Difference(
            Aspect.setting if is_a_slot else Aspect.flow,
            f"where it {describe_event(old)}, the {name} {describe_change(left, right, null)}",
            old.place,
            new.place,
            is_certain=not _differ_only_where_opaque(left, right, {}),
            changes_flow=not (is_a_slot and _only_adds_to_the_slot(name, old, new, terms)),
            names=(name,),
            subject=old.subject if is_a_slot else "",
            summary=f"where it {describe_event(old)}, the {name} has changed",
        )


def _differing(old: Event, new: Event, terms: Terms) -> Iterator[tuple[str, Term, Term]]:
    absent = terms.make("written", "left out")
    for name in dict.fromkeys((*old.details, *new.details)):
        left, right = (event.details.get(name, terms.null) for event in (old, new))
        if left is right:
            continue
        if name != "arguments" or left.kind != "record" or right.kind != "record":
            yield "input" if name == "arguments" else name, left, right
            continue
        before, after = left.fields, right.fields
        for key in sorted({*before, *after}):
            if before.get(key) is not after.get(key):
                yield f"argument `{key}`", before.get(key, absent), after.get(key, absent)


def _only_adds_to_the_slot(name: str, old: Event, new: Event, terms: Terms) -> bool:
    """Other words, a stricter rule, or a first inference policy that takes the place of words."""
    left, right = (event.details.get(name, terms.null) for event in (old, new))
    if name == "validation rule":
        return left is terms.null or conjuncts(left) <= conjuncts(right)
    if name == "inference policy":
        return left is terms.null and old.details["description"] is not new.details["description"]
    return name in ("description", "error message")


def _differ_only_where_opaque(left: Term, right: Term, done: dict[tuple[Term, Term], bool]) -> bool:
    if left is right:
        return True
    if not (left.is_opaque or right.is_opaque):
        return False
    if (left.kind, left.label, len(left.parts)) != (right.kind, right.label, len(right.parts)):
        return left.kind != "record" or right.kind != "record"
    if (left, right) not in done:
        pairs = zip(left.parts, right.parts, strict=True)
        done[left, right] = left.kind == "opaque" or all(
            _differ_only_where_opaque(*pair, done) for pair in pairs
        )
    return done[left, right]
