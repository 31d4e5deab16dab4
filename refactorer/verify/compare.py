"""Compares two versions of a plugin, and gives every difference in their flow."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from refactorer.english.words import listed
from refactorer.model.process import Process
from refactorer.verify.alignment import Alignment, OutputGroup
from refactorer.verify.describe import describe, describe_event
from refactorer.verify.details import compare_details
from refactorer.verify.differences import Aspect, Difference
from refactorer.verify.failures import is_among
from refactorer.verify.machine import MAX_EVENTS, Machine, Shared, TooLarge
from refactorer.verify.prompts import compare_prompts
from refactorer.verify.runs import run
from refactorer.verify.terms import Term, Terms
from refactorer.verify.trace import Branch, Event, Place
from refactorer.verify.world import Callees, Side

_MOST_NAMED = 3


@dataclass
class Comparison:
    terms: Terms
    differences: list[Difference] = field(default_factory=list)  # but for those in what the model sees
    outputs: list[OutputGroup] = field(default_factory=list)  # that are not the same


def compare(before: Side, after: Side) -> Comparison:
    try:
        terms, old, new = _run_both(before, after)
        walk = _Walk(Comparison(terms))
        walk.branch(old, new)
    except (TooLarge, RecursionError):
        message = f"it has more than {MAX_EVENTS:,} steps, or is nested too deeply, to be run"
        places = [Place(side.document, side.unit.node) for side in (before, after)]
        return Comparison(Terms(), [Difference(Aspect.flow, message, places[0], places[1], is_certain=False)])
    # A slot that is asked for on several branches has one definition.
    walk.result.differences = list(dict.fromkeys(walk.result.differences))
    return walk.result


def _run_both(before: Side, after: Side) -> tuple[Terms, Branch, Branch]:
    """An unchanged compound action is opened only if one side calls it more often: the other may have its steps."""
    callees, opened = Callees(before.world, after.world), set[str]()
    processes = (side.unit for side in (before, after) if isinstance(side.unit, Process))
    keys = frozenset(each.output_key or "" for process in processes for each in process.activities())

    def is_opened(name: str) -> bool:
        return name in opened or not callees.is_unchanged(name, before.document.path, after.document.path)

    while True:
        shared = Shared(is_opened, keys)
        first, second = Machine(shared, before.world), Machine(shared, after.world)
        old, new = run(before, first), run(after, second)
        uneven = (first.closed_calls - second.closed_calls) + (second.closed_calls - first.closed_calls)
        if not uneven:
            return shared.terms, old, new
        opened.update(uneven)


class _Walk:
    def __init__(self, result: Comparison) -> None:
        self.result = result
        self.passed: tuple[set[Term], set[Term]] = (set(), set())  # on each side, what has not failed so far

    def branch(self, before: Branch, after: Branch) -> None:
        alignment, found = Alignment(before, after), self.result.differences
        counterparts, differences = compare_prompts(alignment, self.result.terms)
        found += differences
        for old, new in alignment.pairs:
            if old and new and _describe_step(old) == _describe_step(new):
                counterparts[old] = new
            else:
                found.append(_mismatch(old, new, alignment))
        added: tuple[list[Term], list[Term]] = ([], [])
        for old, new, failures in _with_failures(before, after, counterparts):
            for side in (0, 1):
                added[side].extend(each for each in failures[side] if each not in self.passed[side])
                self.passed[side].update(failures[side])
            details = [] if old.is_prompt else list(compare_details(old, new, self.result.terms))
            # A value that differs explains a failure that differs.
            found += details or self._failures(old, new, failures)
            for pair in zip(old.branches, new.branches, strict=True):
                self.branch(*pair)
        for side in (0, 1):
            self.passed[side].difference_update(added[side])
        self.result.outputs += (group for group in alignment.output_groups() if _differ(group))

    def _failures(self, old: Event, new: Event, failures: Sequence[Sequence[Term]]) -> Iterator[Difference]:
        for side, change in enumerate(("no longer", "now")):
            only = [each for each in failures[side] if not is_among(each, self.passed[1 - side])]
            has_nothing_to_stop = side == 0 and old.kind == "finishes"
            if only and not has_nothing_to_stop:
                names = listed(list(dict.fromkeys(map(describe, only)))[:_MOST_NAMED], "or")
                message = f"if {names} fails, the plugin {change} stops before it {describe_event(old)}"
                is_certain = not all(each.is_opaque for each in only)
                yield Difference(Aspect.failure, message, old.place, new.place, is_certain)


def _with_failures(
    before: Branch, after: Branch, counterparts: dict[Event, Event]
) -> Iterator[tuple[Event, Event, Sequence[Sequence[Term]]]]:
    """Each pair, with all that either side has evaluated since the pair before."""
    paired, since = {*counterparts, *counterparts.values()}, defaultdict(list)
    for branch in (before, after):
        pending: list[Term] = []
        for event in branch.events:
            pending += event.failures
            if event in paired:
                since[event], pending = pending, []
    for old in (each for each in before.events if each in counterparts):
        yield old, counterparts[old], (since[old], since[counterparts[old]])


def _differ(group: OutputGroup) -> bool:
    old, new = ([(each.value, list(each.passes)) for each in outputs] for outputs in group)
    return old != new


def _describe_step(event: Event) -> str:
    return describe_event(event) + (
        f" with {len(event.branches)} branches" if len(event.branches) > 1 else ""
    )


def _mismatch(old: Event | None, new: Event | None, alignment: Alignment) -> Difference:
    if old and new:
        message = f"before, it {_describe_step(old)}; after, it {_describe_step(new)}"
    elif old:
        message, new = f"it no longer {_describe_step(old)}", alignment.step_after(old, 1)
    else:
        assert new is not None
        message, old = f"it now {_describe_step(new)}", alignment.step_after(new, 0)
    return Difference(Aspect.flow, message, old.place, new.place)
