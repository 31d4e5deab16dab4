"""Groups a process's blocks, greedily, so as to leave the model least to read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Flag, auto

from refactorer.engine.rules import Context
from refactorer.expr.rewriting import CannotRewrite
from refactorer.flow.processes import ProcessFlow
from refactorer.model.process import Process
from refactorer.outputs.relevance import WORTH_A_RISK
from refactorer.workspace.risks import Risk

from .fold import Fold
from .groups import Element, Group, Switch, block_of, elements_of, is_always_confirmed, members_in, most_calls
from .joints import Run
from .members import Member
from .obstacles import Split, obstacle_to, shared_key
from .order import Confirmation, Order, Question
from .pricing import cost_alone


class Moves(Flag):
    """What a fold may do beyond joining neighbours."""

    switches = auto()
    confirmations = auto()
    questions = auto()

    @classmethod
    def under(cls, risks: frozenset[Risk]) -> "Moves":
        moves = cls.switches
        moves |= cls.confirmations if Risk.confirms_earlier in risks else moves
        return moves | cls.questions if Risk.asks_earlier in risks else moves


@dataclass
class Grouping:
    folds: list[Fold] = field(default_factory=list)
    refused: list[tuple[Group, str]] = field(default_factory=list)
    splits: dict[Element, Split] = field(default_factory=dict)
    cost: int = 0  # tokens, on the heaviest way through

    def add(self, other: "Grouping", cost: int) -> None:
        self.folds += other.folds
        self.refused += other.refused
        self.splits |= other.splits
        self.cost += cost


class Planner:
    def __init__(self, context: Context, flow: ProcessFlow) -> None:
        self.context, self.flow = context, flow
        self.elements = elements_of(context, flow, flow.process.blocks)
        self.could_move_more = False  # a question or a confirmation was the only reason for some split
        self._lists: dict[Element, Sequence[Element]] = {}
        self._orders: dict[Element, Order] = {}  # by the first of their list
        self._obstacles: dict[Element, Split | None] = {}
        self._folds: dict[tuple[Element, Element], Fold | str] = {}
        self._planned: dict[tuple[Element, Element, Moves, bool], Grouping] = {}
        self._note_lists(self.elements)

    def plan(self, moves: Moves) -> Grouping:
        return self._plan(self.elements, moves, is_priced=False)

    def _note_lists(self, elements: Sequence[Element]) -> None:
        self._lists |= dict.fromkeys(elements, elements)
        for branch in (branch for each in elements if isinstance(each, Switch) for branch in each.branches):
            self._note_lists(branch)

    def _plan(self, elements: Sequence[Element], moves: Moves, is_priced: bool) -> Grouping:
        if not elements:
            return Grouping()
        key = elements[0], elements[-1], moves, is_priced
        if key not in self._planned:
            result = self._planned[key] = Grouping()
            for run in self._runs(elements, moves, result.splits):
                part = self._settled(run, moves, is_priced)
                result.add(part, part.cost)
        return self._planned[key]

    def _runs(
        self, elements: Sequence[Element], moves: Moves, splits: dict[Element, Split]
    ) -> Iterator[list[Element]]:
        run = Run()
        for element in elements:
            obstacle = self._obstacle(element, moves)
            if split := obstacle or (self._barrier(run, element, moves) if run.elements else None):
                splits[element] = split
                yield from filter(None, [run.elements])
                run = Run()
            if obstacle:
                yield [element]
            else:
                run.add(element)
        yield from filter(None, [run.elements])

    def _obstacle(self, element: Element, moves: Moves) -> Split | None:
        if element not in self._obstacles:
            self._obstacles[element] = obstacle_to(element, self.context, self.flow)
        if found := self._obstacles[element]:
            return found
        if isinstance(element, Member):
            return None if Moves.switches in moves else shared_key(element)
        assert isinstance(element, Switch)
        if Moves.switches not in moves:
            return Split("a `switch` would save little")
        for branch in element.branches:
            inner: dict[Element, Split] = {}
            list(self._runs(branch, moves, inner))
            for member in inner:
                name = f"`{member.activity.action_name}`" if isinstance(member, Member) else "a decision"
                return Split(f"a branch of this decision cannot be folded at {name}")
        return None

    def _barrier(self, run: Run, element: Element, moves: Moves) -> Split | None:
        if split := run.joint_to(element):
            return split
        questions = [Question(name, element) for name in self.flow.new_slots[block_of(element)]]
        confirms = any(each.activity.confirmed for each in members_in([element]))
        needed = Moves.questions if questions else Moves(0)
        needed |= Moves.confirmations if confirms or run.has_a_confirmation else Moves(0)
        if needed not in moves:
            self.could_move_more = True
            return Split("a question or a confirmation comes between them")
        if confirms and not is_always_confirmed([*run.elements, element]):
            return Split("the user confirms in some of its branches only")
        if run.has_a_confirmation and not (confirms or run.is_always_confirmed):
            return Split("the user confirms in only some branches of the decision before it")
        prompts: list[Question | Confirmation] = [*questions, *[Confirmation(element)] * confirms]
        for earlier, reason in (
            each for prompt in prompts for each in self._order(element).what_comes_first(prompt)
        ):
            if earlier in run:
                return Split(reason, "info" if confirms and not questions else None)
        return None

    def _order(self, element: Element) -> Order:
        elements = self._lists[element]
        if elements[0] not in self._orders:
            self._orders[elements[0]] = Order(self.context, self.flow, elements)
        return self._orders[elements[0]]

    def _settled(self, run: list[Element], moves: Moves, is_priced: bool) -> Grouping:
        """The run as one fold, unless that cannot be written, or one of its moves saves too little."""
        group = Group(self.context, self.flow, run)
        has_shared_keys = any(map(shared_key, group.members))
        is_whole = len(run) > 1 or not self._obstacle(run[0], moves)
        if not is_whole or most_calls(run) < 2 or (group.confirmed and not is_always_confirmed(run)):
            return self._apart(run, moves, is_priced)
        fold = self._fold(group)
        used = Moves.switches if group.switches or has_shared_keys else Moves(0)
        if isinstance(fold, str):
            return (
                self._plan(run, moves & ~used, is_priced)
                if used & moves
                else Grouping(refused=[(group, fold)], cost=self._apart(run, moves, is_priced).cost)
            )
        used |= Moves.confirmations if group.confirmed else used
        used |= Moves.questions if group.moved_questions else used
        for move in used & moves:
            modest = self._plan(run, moves & ~move, is_priced=True)
            if modest.cost - fold.saving.after.middle < WORTH_A_RISK:
                trivial = Split(f"folding it would save fewer than {WORTH_A_RISK} tokens")
                splits = {
                    each: split if split.severity or each not in run else trivial
                    for each, split in modest.splits.items()
                }
                return Grouping(modest.folds, modest.refused, splits, modest.cost)
        return Grouping([fold], cost=fold.saving.after.middle if is_priced else 0)

    def _apart(self, run: Sequence[Element], moves: Moves, is_priced: bool) -> Grouping:
        result = Grouping()
        for element in run:
            if isinstance(element, Switch):
                branches = [self._plan(branch, moves, is_priced) for branch in element.branches]
                for branch in branches:
                    result.add(branch, 0)
                result.cost += max(each.cost for each in branches)
            elif isinstance(element, Member) and is_priced:
                result.cost += cost_alone(element).middle
        return result

    def _fold(self, group: Group) -> Fold | str:
        key = group.elements[0], group.elements[-1]
        if key not in self._folds:
            try:
                self._folds[key] = Fold(group)
            except CannotRewrite as reason:
                self._folds[key] = str(reason)
        return self._folds[key]


def planner_for(context: Context, process: Process) -> Planner:
    """The outline goes on from what the last check has planned."""
    return context.once(_new_planner, process)


def _new_planner(context: Context, process: Process) -> Planner:
    return Planner(context, context.flow(process))
