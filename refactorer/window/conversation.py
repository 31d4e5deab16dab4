"""One plugin's conversation along its heaviest path: what stands in the window, and what each turn adds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from refactorer.model.compound import CompoundAction, walk_steps
from refactorer.model.files import MapperFragment, Unit
from refactorer.model.process import Activity, Block, Decision, Exit, Process
from refactorer.source.nodes import Mapping, Scalar
from refactorer.tokens.counting import count_output, count_text
from refactorer.tokens.savings import Basis, Cost, Saving, Total
from refactorer.window.scales import Scales, Weight

MOST_ITERATIONS = 10


@dataclass(frozen=True)
class Addition:
    label: str
    turn: int
    weight: Weight
    is_buried: bool = False  # in the middle of a chain, where the model attends least


@dataclass(frozen=True)
class Conversation:
    standing: Sequence[Addition]  # read on every turn
    outputs: Sequence[Addition]
    longest_run: int = 0  # actions with no word from the user between them, on any path

    @property
    def standing_cost(self) -> Cost:
        return sum((each.weight.cost for each in self.standing), Cost())

    def held_at(self, turn: int) -> Cost:
        return sum((each.weight.cost for each in self.outputs if each.turn <= turn), self.standing_cost)

    @property
    def held_at_the_end(self) -> Cost:
        return sum((each.weight.cost for each in self.outputs), self.standing_cost)

    def read_over(self, turns: int) -> Cost:
        return sum(map(self.held_at, range(1, turns + 1)), Cost())

    @property
    def basis(self) -> Basis:
        """The least sure of its figures."""
        bases = {each.weight.basis for each in self.outputs}
        return "assumed" if "assumed" in bases else "sampled" if bases else "counted"


def saving_between(before: Conversation, after: Conversation) -> Total:
    """Outputs that are in both have no part in it, so a missing sample of one of those does not make it assumed."""
    old, new = (Counter(each.weight for each in (*one.standing, *one.outputs)) for one in (before, after))
    gone, come = list((old - new).elements()), list((new - old).elements())
    is_assumed = any(each.basis == "assumed" for each in (*gone, *come))
    costs = (sum((each.cost for each in weights), Cost()) for weights in (gone, come))
    return Total.of([Saving(next(costs), next(costs), "assumed" if is_assumed else "sampled")])


def has_branches(unit: Unit) -> bool:
    """Whether some of its outputs exclude each other."""
    if isinstance(unit, CompoundAction):
        return sum(step.kind == "return" for step in walk_steps(unit.steps)) > 1
    return isinstance(unit, Process) and any(isinstance(each, Decision) for each in unit.blocks)


def conversation(unit: Unit, path: Path, scales: Scales) -> Conversation:
    if isinstance(unit, CompoundAction):
        return Conversation((), [Addition(unit.name, 1, scales.returned(unit))])
    if isinstance(unit, MapperFragment):
        return Conversation((), [Addition(path.stem, 1, scales.output(path.stem, unit.mapper, path))])
    weights = {
        each: scales.output(each.action_name, each.output_mapper, path)
        for each in unit.activities()
        if each.waits
    }
    # The model picks one method of a resolver, and is given what that finds.
    resolved = {
        name: max(
            (
                Addition(each.action_name, 1, scales.output(each.action_name, each.output_mapper, path))
                for each in slot.methods
            ),
            key=lambda each: each.weight.cost.middle,
        )
        for name, slot in unit.slots.items()
        if slot.methods
    }
    paths = [each for each in _heaviest(unit.blocks, weights) if each is not None]
    blocks = max(paths, key=lambda each: _tokens(each, weights))
    return Conversation(
        list(_standing(unit)), _additions(blocks, weights, resolved), _runs(unit.blocks, 0, frozenset())[1]
    )


def _standing(process: Process) -> Iterator[Addition]:
    description = (
        process.node.get("description")
        if isinstance(process.node, Mapping) and not process.is_fragment
        else None
    )
    if isinstance(description, Scalar):
        yield _counted("the plugin's description", count_text(description.value))
    for slot in process.slots.values():
        if slot.description:
            yield _counted(f"description of {slot.name}", count_text(slot.description.value))
        labels = [
            node.value
            for node in slot.node.walk()
            if isinstance(node, Scalar) and node.name in ("display_value", "display_name")
        ]
        if labels:
            yield _counted(f"options of {slot.name}", count_output(labels))


def _counted(label: str, tokens: int) -> Addition:
    return Addition(label, 1, Weight(Cost.exactly(tokens), "counted"))


def _tokens(blocks: Sequence[Block], weights: dict[Activity, Weight]) -> int:
    return sum(weights[each].cost.middle for each in blocks if isinstance(each, Activity) and each in weights)


def _heaviest(
    blocks: Sequence[Block], weights: dict[Activity, Weight]
) -> tuple[list[Block] | None, list[Block] | None]:
    """The heaviest way through that goes on, and the heaviest that exits."""
    path: list[Block] = []
    exits: list[list[Block]] = []

    def best(paths: Sequence[list[Block] | None]) -> list[Block] | None:
        return max(
            (each for each in paths if each is not None),
            key=lambda each: _tokens(each, weights),
            default=None,
        )

    for block in blocks:
        path.append(block)
        if isinstance(block, Exit):
            return None, best([*exits, path])
        if isinstance(block, Decision):
            ways = [_heaviest(case.blocks, weights) for case in block.cases]
            exits += [path + ended for _, ended in ways if ended is not None]
            onward = best([live for live, _ in ways])
            if onward is None:
                return None, best(exits)
            path += onward
    return path, best(exits)


def _additions(
    blocks: Sequence[Block], weights: dict[Activity, Weight], resolved: dict[str, Addition]
) -> list[Addition]:
    """The request is turn 1. Each block that asks for slots takes a turn, and so does a confirmation."""
    turn, collected, found = 1, set[str](), list[Addition]()
    for block in blocks:
        asked = (name for name in block.required_slots if name in resolved and name not in collected)
        found += (replace(resolved[name], turn=turn) for name in asked)
        turn += (not collected.issuperset(block.required_slots)) + (
            isinstance(block, Activity) and block.confirmed
        )
        collected.update(block.required_slots)
        if isinstance(block, Activity) and block in weights:
            found.append(Addition(block.action_name, turn, weights[block]))
    chains = [list(chain) for _, chain in groupby(found, key=lambda each: each.turn)]
    return [
        replace(each, is_buried=0 < index < len(chain) - 1)
        for chain in chains
        for index, each in enumerate(chain)
    ]


def _runs(blocks: Sequence[Block], run: int, collected: frozenset[str]) -> tuple[int, int]:
    """The longest run of actions still open at the end, and the longest anywhere."""
    longest = run
    for block in blocks:
        if not collected.issuperset(block.required_slots) or (
            isinstance(block, Activity) and block.confirmed
        ):
            run = 0
        collected = collected.union(block.required_slots)
        if isinstance(block, Exit):
            return 0, longest
        if isinstance(block, Decision):
            ways = [_runs(case.blocks, run, collected) for case in block.cases]
            run, longest = max(open_run for open_run, _ in ways), max(longest, *(most for _, most in ways))
        run += isinstance(block, Activity)
        longest = max(longest, run)
    return run, longest
