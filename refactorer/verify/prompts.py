"""Compares questions and confirmations, by the steps that each comes before."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from refactorer.english.words import listed
from refactorer.verify.alignment import Alignment
from refactorer.verify.describe import describe, describe_event
from refactorer.verify.details import compare_details
from refactorer.verify.differences import Aspect, Difference
from refactorer.verify.terms import Term, Terms
from refactorer.verify.trace import CONFIRMED, CONFIRMS, DECLARES, Branch, Event
from refactorer.verify.visibility import Visible

_CUT_DOWN = ("each", "first", "record", "if")


class Prompts:
    """A question is known by its slot, and a confirmation by the steps that it covers, in whichever branch."""

    def __init__(self, before: Branch, after: Branch, terms: Terms) -> None:
        self.terms = terms
        old, new = (list(_with_inner(each.events)) for each in (before, after))
        self._old_steps = {each.address: each for each in old}
        self._was_confirmed = {step.address for each in old for step in _with_inner(each.covers)}
        self._covering = {step.address: each for each in new for step in _with_inner(each.covers)}

    def compare(self, alignment: Alignment) -> tuple[dict[Event, Event], list[Difference]]:
        """Those that stay where they were, each with its counterpart, and the differences."""
        before, after = ([each for each in branch.events if each.is_prompt] for branch in alignment.branches)
        by_address = {event.address: event for event in after if not event.covers}
        pairs = {
            old: self._covering.get(old.covers[0].address) if old.covers else by_address.get(old.address)
            for old in before
        }
        in_place: dict[Event, Event] = {}
        found: list[Difference] = []
        for old, new in pairs.items():
            if new is None:
                message = f"it no longer {_describe(old)}"
                found.append(Difference(Aspect.flow, message, old.place, alignment.step_after(old, 1).place))
                continue
            is_extended = _addresses(old) != _addresses(new)
            if is_extended:
                found += self._extension(old, new)
            elif not (old.covers and self._lists_less(old, new)):
                found += compare_details(old, new, self.terms)
            passed = alignment.steps_between(old, new) if new in alignment.rank else None
            if old.kind == DECLARES:
                continue
            if passed == []:
                in_place[old] = new
            elif passed and not is_extended:
                found.append(_move(old, new, passed, alignment))
        matched = set(pairs.values())
        for new in (
            each for each in after if each not in matched and not self._always_confirmed(each.covers)
        ):
            found.append(
                Difference(
                    Aspect.flow, f"it now {_describe(new)}", alignment.step_after(new, 0).place, new.place
                )
            )
        return in_place, [*found, *_out_of_order(pairs, after)]

    def _lists_less(self, old: Event, new: Event) -> bool:
        """Whether the same arguments are confirmed, but for fields of their records. The steps show if any is missed."""
        was, now = (each.details[CONFIRMED] for each in (old, new))
        (before,), (after,) = was.parts, now.parts
        if old.details.keys() != new.details.keys() or (was.label, before.kind, before.label) != (
            now.label,
            "record",
            after.label,
        ):
            return False
        return all(
            one is other or (other.kind in _CUT_DOWN and Visible(self.terms, [one]).holds(other))
            for one, other in zip(before.parts, after.parts, strict=True)
        )

    def _always_confirmed(self, steps: Sequence[Event]) -> bool:
        """Whether the user was asked to confirm on every way through these steps."""
        return any(
            step.address in self._was_confirmed
            or (bool(step.branches) and all(self._always_confirmed(each.events) for each in step.branches))
            for step in steps
        )

    def _extension(self, old: Event, new: Event) -> Iterator[Difference]:
        message = f"before, it {_describe(old)}; after, it {_describe(new)}"
        difference = Difference(Aspect.flow, message, old.place, new.place)
        covered = _addresses(new)
        if not (
            _addresses(old) < covered
            and old.details.keys() == new.details.keys()
            and self._always_confirmed(new.covers)
        ):
            yield difference
            return
        steps = (self._old_steps.get(each.address) for each in _with_inner(new.covers) if each.subject)
        yield replace(difference, aspect=Aspect.confirmation, steps=tuple(filter(None, steps)))
        shown = Visible(self.terms, [new.details[CONFIRMED]])
        for value in _fields_of(old.details[CONFIRMED]):
            if _is_known_before(value, covered, {}) and not shown.holds(value):
                message = f"the user no longer sees {describe(value)} when confirming {listed(_names(old))}"
                # A mapper of a folded step may give a constant, which the process cannot read ahead of it.
                yield Difference(Aspect.flow, message, old.place, new.place, is_certain=False)


def _fields_of(value: Term) -> Iterator[Term]:
    yield from (
        (each for part in value.parts for each in _fields_of(part)) if value.kind == "record" else [value]
    )


def _with_inner(events: Iterable[Event]) -> Iterator[Event]:
    return (inner for each in events for inner in each.with_inner())


def _addresses(prompt: Event) -> set[Hashable]:
    return {each.address for each in _with_inner(prompt.covers)}


def _is_known_before(value: Term, covered: set[Hashable], done: dict[Term, bool]) -> bool:
    if value not in done:
        is_later = (
            value.kind == "nondeterministic"
            or (value.kind == "reply" and value.label[1] in covered)
            or (value.kind == "choice" and value.label in covered)
        )
        done[value] = not is_later and all(_is_known_before(part, covered, done) for part in value.parts)
    return done[value]


def _move(old: Event, new: Event, passed: Sequence[Event], alignment: Alignment) -> Difference:
    is_earlier = alignment.rank[new] < alignment.rank[old]
    steps = listed([describe_event(each) for each in passed])
    message = f"it now {_describe(old)} {'before' if is_earlier else 'after'} it {steps}"
    aspect = Aspect.question if is_earlier and old.kind != CONFIRMS else Aspect.flow
    return Difference(aspect, message, old.place, new.place, steps=tuple(passed))


def _describe(prompt: Event) -> str:
    return f"{describe_event(prompt)} {listed(_names(prompt))}".rstrip()


def _names(confirmation: Event) -> list[str]:
    return [f"`{each.subject}`" for each in _with_inner(confirmation.covers) if each.subject]


def _out_of_order(pairs: dict[Event, Event | None], after: Sequence[Event]) -> Iterator[Difference]:
    position = {event: at for at, event in enumerate(after)}
    placed = [(old, new) for old, new in pairs.items() if new and new in position and old.kind != DECLARES]
    for (first, one), (second, other) in pairwise(placed):
        if position[one] > position[other]:
            message = f"it now {_describe(second)} before it {_describe(first)}"
            yield Difference(Aspect.flow, message, second.place, other.place)
