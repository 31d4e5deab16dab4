"""A plugin's outside calls, with its compound actions opened, and what may come between them."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import dropwhile
from pathlib import Path

from refactorer.engine.rules import Context
from refactorer.expr.mappers import Mapper, is_only_instructions
from refactorer.expr.projection import EACH
from refactorer.expr.tree import DataPath
from refactorer.expr.uses import is_an_element
from refactorer.fields.answer import Call
from refactorer.fields.index import Field, answer_fields
from refactorer.fields.sources import keys_for
from refactorer.model.callees import call_writes
from refactorer.model.compound import CompoundAction, Step
from refactorer.model.files import PluginFile
from refactorer.model.process import Activity, Block, Decision, Exit, Process
from refactorer.model.replies import return_mappers
from refactorer.outputs.relevance import may_be_chosen_from
from refactorer.outputs.surroundings import Surroundings, around_activity

_DEEPEST_CALL = 5
_STOP = None  # a question, or the end

# Where the model gets what a reply has at a path. Empty if it does not.
_Route = Callable[[DataPath], list[DataPath]]


class Calls:
    def __init__(self, context: Context, process: Process, file: PluginFile) -> None:
        self.context, self.process, self.file = context, process, file
        self.found: list[Call] = []  # in order
        self._next: dict[Call, set[Call | None]] = {}
        self._follow(self._blocks(process.blocks, []), _STOP)

    def stale(self, calls: Collection[Call]) -> list[Call]:
        """Those that another of them surely follows, with no question between."""
        own = set(calls)
        is_followed: dict[Call | None, bool] = {}
        for call in reversed(self.found):
            is_followed[call] = all(each in own or is_followed.get(each, False) for each in self._next[call])
        return [each for each in calls if is_followed[each]]

    def _follow(self, last: Sequence[Call], following: Call | None) -> None:
        for each in last:
            self._next[each].add(following)

    def _blocks(self, blocks: Sequence[Block], last: list[Call]) -> list[Call]:
        """`last` are the calls that may have come just before. Gives those that may come last."""
        for block in blocks:
            if isinstance(block, Exit) or self.context.flow(self.process).new_slots[block]:
                self._follow(last, _STOP)
                last = []
            if isinstance(block, Decision):
                last = list(
                    dict.fromkeys(each for case in block.cases for each in self._blocks(case.blocks, last))
                )
            elif isinstance(block, Activity) and block.waits:
                around = around_activity(self.context, self.process, block, self.file)
                route = partial(_through, [block.output_mapper], ("response",), lambda path: [path])
                reads = [each.path for each in self.context.flow(self.process).readers(block)]
                last = self._call(block.action_name, self.file.path, route, around, reads, last, 0)
        return last

    def _call(
        self,
        action: str,
        caller: Path,
        route: _Route,
        around: Surroundings,
        reads: Sequence[DataPath],
        last: list[Call],
        depth: int,
    ) -> list[Call]:
        context = self.context
        if callee := context.catalog.compound_action(action, caller):
            return (
                self._steps(
                    callee,
                    callee.steps,
                    partial(_through, return_mappers(callee), ("data",), route),
                    around,
                    last,
                    depth + 1,
                )
                if depth < _DEEPEST_CALL
                else last
            )
        sample = context.samples.find(action, caller)
        if sample is None:
            return last
        fields = answer_fields(sample, action)
        is_indexed = any(isinstance(step, int) for path in reads for step in path)
        call = Call(
            action,
            fields,
            call_writes(action, caller, context.catalog),
            partial(_is_visible, route),
            Surroundings(later_slots=around.later_slots).texts(),
            self._slot_reads(around),
            is_chosen_from=any(EACH in path for path in fields.by_path)
            and may_be_chosen_from(around, action, is_indexed),
            needs_all=any(slot.always_infers for slot in around.later_slots),
        )
        self._follow(last, call)
        self.found.append(call)
        self._next[call] = set()
        return [call]

    def _slot_reads(self, around: Surroundings) -> list[DataPath]:
        free = {
            slot.name
            for slot in around.later_slots
            if not slot.has_resolver and (slot.element_type or slot.data_type or "").lower() != "user"
        }
        reads = self.context.flow(self.process).reads if free else ()
        paths = (tuple(dropwhile(is_an_element, read.path)) for read in reads if read.key in free)
        return list(filter(None, paths))

    def _steps(
        self,
        action: CompoundAction,
        steps: Sequence[Step],
        route: _Route,
        around: Surroundings,
        last: list[Call],
        depth: int,
    ) -> list[Call]:
        for step in steps:
            own = partial(_under, (step.output_key or "", *[EACH] * step.is_loop), route)
            if step.action_name:
                reads = [each.path for each in self.context.steps_flow(action).readers(step)]
                last = self._call(step.action_name, action.document.path, own, around, reads, last, depth)
            elif step.branches:
                ends = (
                    self._steps(action, each.steps, own if step.is_loop else route, around, last, depth)
                    for each in step.branches
                )
                last = list(
                    dict.fromkeys([*(each for end in ends for each in end), *last * (step.kind != "switch")])
                )
        return last


def _through(
    mappers: Sequence[Mapper | None], root: DataPath, route: _Route, path: DataPath
) -> list[DataPath]:
    found = (
        path if each is None or is_only_instructions(each) else keys_for(each, (*root, *path))
        for each in mappers
    )
    return [each for keys in found if keys is not None for each in route(keys)]


def _under(keys: DataPath, route: _Route, path: DataPath) -> list[DataPath]:
    return route((*keys, *path))


def _is_visible(route: _Route, field: Field) -> bool:
    return bool(route(field.path))
