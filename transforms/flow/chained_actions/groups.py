"""The blocks that one compound action would take in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import TypeAlias

from refactorer.engine.rules import Context
from refactorer.expr.mappers import Mapper
from refactorer.flow.processes import ProcessFlow
from refactorer.model.process import Activity, Block, Case, Decision

from .members import Member


@dataclass(eq=False)
class Switch:
    """A decision, which may become a `switch`."""

    decision: Decision
    branches: list[list["Element"]]

    @cached_property
    def members(self) -> list[Member]:
        return [member for branch in self.branches for member in members_in(branch)]

    @property
    def conditions(self) -> list[Mapper]:
        return [case.condition for case in self.decision.cases if case.condition]

    @cached_property
    def ways(self) -> int:
        return sum(map(ways_through, self.branches))


Element: TypeAlias = Member | Switch | Block  # a block that is neither stays where it is


def elements_of(context: Context, flow: ProcessFlow, blocks: Sequence[Block]) -> list[Element]:
    return [
        Member(context, flow, block)
        if isinstance(block, Activity)
        else Switch(block, [elements_of(context, flow, case.blocks) for case in block.cases])
        if isinstance(block, Decision)
        else block
        for block in blocks
    ]


def block_of(element: Element) -> Block:
    return (
        element.activity
        if isinstance(element, Member)
        else element.decision
        if isinstance(element, Switch)
        else element
    )


def walk_elements(elements: Sequence[Element]) -> Iterator[Element]:
    for element in elements:
        yield element
        for branch in element.branches if isinstance(element, Switch) else ():
            yield from walk_elements(branch)


def members_in(elements: Sequence[Element]) -> list[Member]:
    return [each for each in walk_elements(elements) if isinstance(each, Member)]


def ways_through(elements: Sequence[Element]) -> int:
    return prod(each.ways for each in elements if isinstance(each, Switch))


def most_calls(elements: Sequence[Element]) -> int:
    """On any one way through."""
    return sum(
        max(map(most_calls, each.branches)) if isinstance(each, Switch) else isinstance(each, Member)
        for each in elements
    )


def is_always_confirmed(elements: Sequence[Element]) -> bool:
    return any(
        all(map(is_always_confirmed, each.branches))
        if isinstance(each, Switch)
        else isinstance(each, Member) and each.activity.confirmed
        for each in elements
    )


@dataclass(frozen=True, eq=False)
class Ending:
    """Where a `return` stands. A `switch` that comes last has one in each branch."""

    case: Case | None
    members: Sequence[Member]  # that may have run
    previous: Element | None  # the step just before it


@dataclass(eq=False)
class Group:
    context: Context
    flow: ProcessFlow
    elements: Sequence[Element]

    @cached_property
    def members(self) -> list[Member]:
        return members_in(self.elements)

    @cached_property
    def switches(self) -> list[Switch]:
        return [each for each in walk_elements(self.elements) if isinstance(each, Switch)]

    @cached_property
    def blocks(self) -> dict[object, Element]:
        return {block_of(each): each for each in walk_elements(self.elements)}

    @cached_property
    def confirmed(self) -> list[Member]:
        return [each for each in self.members if each.activity.confirmed]

    @cached_property
    def required_slots(self) -> list[str]:
        return list(dict.fromkeys(slot for each in self.elements for slot in block_of(each).required_slots))

    @cached_property
    def moved_questions(self) -> dict[str, int]:
        """Each slot that is asked for earlier, with how many elements it passes."""
        return {
            slot: at
            for at, each in enumerate(self.elements)
            if at
            for slot in self.flow.new_slots[block_of(each)]
        }

    @cached_property
    def endings(self) -> list[Ending]:
        return list(_endings(self.elements, None, []))

    @cached_property
    def last(self) -> set[Member]:
        """Those that may be the last to run."""
        return _last(self.elements)[0]


def _endings(elements: Sequence[Element], case: Case | None, before: list[Member]) -> Iterator[Ending]:
    last = elements[-1] if elements else None
    if isinstance(last, Switch):
        for inner, branch in zip(last.decision.cases, last.branches, strict=True):
            yield from _endings(branch, inner, [*before, *members_in(elements[:-1])])
    else:
        yield Ending(case, [*before, *members_in(elements)], last)


def _last(elements: Sequence[Element]) -> tuple[set[Member], bool]:
    """Also whether some way through them makes no call."""
    found: set[Member] = set()
    for element in reversed(elements):
        if isinstance(element, Member):
            return found | {element}, False
        if isinstance(element, Switch):
            ends = [_last(branch) for branch in element.branches]
            found.update(*(members for members, _ in ends))
            if not any(is_empty for _, is_empty in ends):
                return found, False
    return found, True
