"""Pairs the events of two versions of one branch."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from refactorer.verify.trace import Branch, Event, VisibleOutput

Pair = tuple[Event | None, Event | None]
OutputGroup = tuple[Sequence[VisibleOutput], Sequence[VisibleOutput]]


class Alignment:
    """Steps are paired in order. Questions and confirmations are placed by the pairs that they come before."""

    def __init__(self, before: Branch, after: Branch) -> None:
        self.branches = before, after
        self.pairs = list(
            _pairs(*([each for each in branch.events if not each.is_prompt] for branch in self.branches))
        )
        paired = {event for pair in self.pairs if all(pair) for event in pair}
        # For each side, and each position among its events: how many paired steps came before.
        self._ranks: list[list[int]] = []
        self.rank: dict[Event, int] = {}
        for branch in self.branches:
            ranks = [0]
            for event in branch.events:
                self.rank[event] = ranks[-1]
                ranks.append(ranks[-1] + (event in paired))
            self._ranks.append(ranks)
        self._steps = [old for old, new in self.pairs if old and new]

    def steps_between(self, one: Event, other: Event) -> list[Event]:
        low, high = sorted((self.rank[one], self.rank[other]))
        return self._steps[low:high]

    def step_after(self, event: Event, side: int) -> Event:
        """On that side, the step that stands where the event does on the other."""
        return next(
            each
            for each in self.branches[side].events
            if not each.is_prompt and self.rank[each] >= self.rank[event]
        )

    def output_groups(self) -> Iterator[OutputGroup]:
        """The outputs that stand for each other. Several become one in a fold, but never across a turn's end."""
        ranked = [
            [(ranks[each.position], each) for each in branch.outputs]
            for ranks, branch in zip(self._ranks, self.branches, strict=True)
        ]
        turn_ends = [
            {self.rank[each] for each in branch.events if each.ends_turn} for branch in self.branches
        ]
        cuts = sorted(
            (turn_ends[0] & turn_ends[1])
            | ({rank for rank, _ in ranked[0]} & {rank for rank, _ in ranked[1]})
        )
        groups: dict[int, tuple[list[VisibleOutput], list[VisibleOutput]]] = {}
        for side, outputs in enumerate(ranked):
            for rank, output in outputs:
                groups.setdefault(bisect_right(cuts, rank - 1), ([], []))[side].append(output)
        for _, (old, new) in sorted(groups.items()):
            if len(old) == len(new):
                yield from (([one], [other]) for one, other in zip(old, new, strict=True))
            else:
                yield old, new


def _pairs(before: Sequence[Event], after: Sequence[Event]) -> Iterator[Pair]:
    """Every branch closes with a step of its own, and those two are always a pair."""
    old, new = ([(each.kind, each.subject) for each in events[:-1]] for events in (before, after))
    if old == new:
        yield from zip(before, after, strict=True)
        return
    for _, old_start, old_end, new_start, new_end in SequenceMatcher(
        None, old, new, autojunk=False
    ).get_opcodes():
        yield from zip_longest(before[old_start:old_end], after[new_start:new_end])
    yield before[-1], after[-1]
