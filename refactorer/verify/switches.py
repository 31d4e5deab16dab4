"""Where a decision has become a `switch`, the outputs of its branches stand for the one output after it."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace

from refactorer.verify.alignment import OutputGroup
from refactorer.verify.terms import Term, Terms
from refactorer.verify.trace import Branch, Event, VisibleOutput


def lift_outputs(branch: Branch, decision: Event) -> dict[Hashable, int]:
    """Moves them to the branch that holds the decision. Gives how many branches it, and each inside it, has."""
    position = branch.events.index(decision) + 1
    lifted = [replace(each, position=position) for each in _taken_from(decision)]
    branch.outputs = sorted([*branch.outputs, *lifted], key=lambda each: each.position)
    return {each.address: len(each.branches) for each in decision.with_inner() if each.branches}


def _taken_from(decision: Event) -> Iterator[VisibleOutput]:
    for number, branch in enumerate(decision.branches):
        inner = [each for event in branch.events for each in _taken_from(event)]
        outputs, branch.outputs = [*branch.outputs, *inner], []
        yield from (replace(each, cases=((decision.address, number), *each.cases)) for each in outputs)


def on_each_branch(
    group: OutputGroup,
    switches: Mapping[Hashable, int],
    terms: Terms,
    taken: Mapping[Hashable, int] | None = None,
) -> Iterator[OutputGroup]:
    """The same outputs, once for each way through the decisions that they depend on."""
    taken = taken or {}
    before = [
        each
        for each in group[0]
        if all(taken.get(decision, number) == number for decision, number in each.cases)
    ]
    decision = next(
        (decision for each in before for decision, _ in each.cases if decision not in taken), None
    )
    if decision is not None:
        for number in range(switches[decision]):
            yield from on_each_branch((before, group[1]), switches, terms, {**taken, decision: number})
        return
    done: dict[Term, Term] = {}
    old, new = (
        [replace(each, value=terms.assuming(each.value, taken, done)) if taken else each for each in outputs]
        for outputs in (before, group[1])
    )
    yield old, new
