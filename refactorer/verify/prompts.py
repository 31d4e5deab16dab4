"""Compares questions and confirmations, by the steps that each comes before."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from refactorer.english.words import listed
from refactorer.verify.alignment import Alignment
from refactorer.verify.describe import describe_event
from refactorer.verify.details import compare_details
from refactorer.verify.differences import Aspect, Difference
from refactorer.verify.terms import Terms
from refactorer.verify.trace import CONFIRMS, DECLARES, Event


def compare_prompts(alignment: Alignment, terms: Terms) -> tuple[dict[Event, Event], list[Difference]]:
    """Those that stay where they were, each with its counterpart, and the differences."""
    before, after = ([each for each in branch.events if each.is_prompt] for branch in alignment.branches)
    by_key = {key: event for event in after for key in _keys(event)}
    pairs = [(old, by_key.get(_keys(old)[0])) for old in before]
    in_place: dict[Event, Event] = {}
    found: list[Difference] = []
    for old, new in pairs:
        if new is None:
            message = f"it no longer {_describe(old)}"
            found.append(Difference(Aspect.flow, message, old.place, alignment.step_after(old, 1).place))
        elif old.kind == DECLARES:
            found += compare_details(old, new, terms)
        else:
            found += (
                _confirmation(old, new, terms) if old.kind == CONFIRMS else compare_details(old, new, terms)
            )
            if passed := alignment.steps_between(old, new):
                when = "before" if alignment.rank[new] < alignment.rank[old] else "after"
                message = (
                    f"it now {_describe(old)} {when} it {listed([describe_event(each) for each in passed])}"
                )
                found.append(Difference(Aspect.flow, message, old.place, new.place))
            else:
                in_place[old] = new
    matched = {new for _, new in pairs}
    for new in (each for each in after if each not in matched):
        found.append(
            Difference(Aspect.flow, f"it now {_describe(new)}", alignment.step_after(new, 0).place, new.place)
        )
    return in_place, [*found, *_out_of_order(in_place, after)]


def _keys(prompt: Event) -> list[object]:
    """A question is known by its slot, and a confirmation by any step that it covers."""
    return [(CONFIRMS, each.address) for each in prompt.covers] or [prompt.address]


def _describe(prompt: Event) -> str:
    return f"{describe_event(prompt)} {listed([f'`{name}`' for name in _covered(prompt)])}".rstrip()


def _covered(confirmation: Event) -> tuple[str, ...]:
    return tuple(each.subject for each in confirmation.covers if each.subject)


def _confirmation(old: Event, new: Event, terms: Terms) -> Iterator[Difference]:
    if _keys(old) == _keys(new):
        yield from compare_details(old, new, terms)
        return
    message = f"before, it {_describe(old)}; after, it {_describe(new)}"
    difference = Difference(Aspect.flow, message, old.place, new.place)
    is_extended = set(_keys(old)) < set(_keys(new)) and old.details.keys() == new.details.keys()
    yield replace(difference, aspect=Aspect.confirmation, names=_covered(new)) if is_extended else difference


def _out_of_order(in_place: dict[Event, Event], after: Sequence[Event]) -> Iterator[Difference]:
    position = {event: at for at, event in enumerate(after)}
    for first, second in pairwise(in_place):
        if position[in_place[first]] > position[in_place[second]]:
            message = f"it now {_describe(second)} before it {_describe(first)}"
            yield Difference(Aspect.flow, message, second.place, in_place[second].place)
