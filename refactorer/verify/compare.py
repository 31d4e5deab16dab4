"""Compares two versions of a plugin, and gives every difference in their flow."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from refactorer.english.words import listed
from refactorer.model.process import Process
from refactorer.verify.alignment import Alignment, OutputGroup
from refactorer.verify.describe import describe, describe_event
from refactorer.verify.details import compare_details
from refactorer.verify.differences import Aspect, Difference
from refactorer.verify.failures import is_among
from refactorer.verify.machine import MAX_EVENTS, Machine, Shared, TooLarge
from refactorer.verify.prompts import Prompts
from refactorer.verify.runs import run
from refactorer.verify.switches import lift_outputs
from refactorer.verify.terms import Term, Terms
from refactorer.verify.trace import Branch, Event, Place
from refactorer.verify.world import Callees, Side

_MOST_NAMED = 3


@dataclass
class Comparison:
    terms: Terms
    differences: list[Difference] = field(default_factory=list)  # but for those in what the model sees
    outputs: list[OutputGroup] = field(default_factory=list)  # that are not the same
    switches: dict[Hashable, int] = field(
        default_factory=dict
    )  # decisions that became one, with their branches
    differing_calls: set[str] = field(default_factory=set)  # actions that get other arguments


def compare(before: Side, after: Side, callees: Callees | None = None) -> Comparison:
    callees = callees or Callees(before.world, after.world, _does_the_same)
    opened: set[str] = set()
    try:
        while True:
            terms, old, new, closed = _run_both(before, after, callees, opened)
            walk = _Walk(Comparison(terms), Prompts(old, new, terms))
            walk.branch(old, new)
            # A compound action may not read the part of an argument that differs.
            if not (unclear := walk.result.differing_calls & closed):
                break
            opened |= unclear
    except (TooLarge, RecursionError):
        message = f"it has more than {MAX_EVENTS:,} steps, or is nested too deeply, to be run"
        places = [Place(side.document, side.unit.node) for side in (before, after)]
        return Comparison(Terms(), [Difference(Aspect.flow, message, places[0], places[1], is_certain=False)])
    # A slot that is asked for on several branches has one definition.
    walk.result.differences = list(dict.fromkeys(walk.result.differences))
    return walk.result


def _does_the_same(before: Side, after: Side, callees: Callees) -> bool:
    result = compare(before, after, callees)
    return not (result.differences or result.outputs)


def _run_both(
    before: Side, after: Side, callees: Callees, opened: set[str]
) -> tuple[Terms, Branch, Branch, set[str]]:
    """An unchanged compound action is opened only if one side calls it more often: the other may have its steps.

    Also gives those that stay closed.
    """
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
            return shared.terms, old, new, set(first.closed_calls)
        opened.update(uneven)


class _Walk:
    def __init__(self, result: Comparison, prompts: Prompts) -> None:
        self.result = result
        self.prompts = prompts
        self.passed: tuple[set[Term], set[Term]] = (set(), set())  # on each side, what has not failed so far

    def branch(self, before: Branch, after: Branch) -> None:
        alignment, found = Alignment(before, after), self.result.differences
        counterparts, differences = self.prompts.compare(alignment)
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
            if old.kind == "calls" and old.details["arguments"] is not new.details["arguments"]:
                self.result.differing_calls.add(old.subject)
            if old.branches and old.ends_turn != new.ends_turn:
                self.result.switches |= lift_outputs(*((before, old) if old.ends_turn else (after, new)))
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
