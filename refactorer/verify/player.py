"""Plays one conversation on saved replies, through compound actions, and says what happened."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from refactorer.expr.evaluator import Scope
from refactorer.expr.mappers import Mapper, is_only_instructions
from refactorer.expr.operators import run_mapper
from refactorer.expr.values import CannotDetermine, Value
from refactorer.model.catalog import Catalog
from refactorer.model.compound import Step, walk_steps
from refactorer.model.process import Activity, Block, Content, Decision, Exit, Process
from refactorer.model.replies import PRICING_TIME
from refactorer.source.nodes import Node

_DEEPEST_CALL = 50


@dataclass(frozen=True)
class Happening:
    kind: Literal["asks", "confirms", "calls", "shows", "says", "notifies", "exits", "fails"]
    node: Node
    subject: str = ""  # the slot or the action
    value: Value = None  # the arguments, the output or the message
    covers: int = 0  # of a confirmation: how many of the calls after it


@dataclass(frozen=True)
class Conversation:
    """What the user answers, and what the back ends reply."""

    slots: Mapping[str, Value]  # one that is left out takes its fallback
    user: Mapping[str, Value]
    reply_to: Callable[[str], Value]  # by an action's name, or a script's output key


class CannotPlay(Exception):
    def __init__(self, node: Node, reason: str) -> None:
        super().__init__(reason)
        self.node = node


class _Ended(Exception):
    pass


class _Returned(Exception):
    def __init__(self, value: Value) -> None:
        self.value = value


@dataclass
class Player:
    catalog: Catalog
    conversation: Conversation
    log: list[Happening] = field(default_factory=list)

    def play(self, process: Process, path: Path) -> list[Happening]:
        """Raises `CannotPlay`. An expression that cannot be evaluated ends the play with `fails`."""
        with contextlib.suppress(_Ended):
            self._blocks(process, process.blocks, {}, path)
        return self.log

    def _value(self, mapper: Mapper | None, node: Node, data: Mapping[str, Value], **names: Value) -> Value:
        scope = Scope({"data": data, "meta_info": {"user": self.conversation.user}, **names}, PRICING_TIME)
        try:
            return run_mapper(mapper, scope) if mapper else None
        except CannotDetermine as error:
            self.log.append(Happening("fails", node, value=str(error)))
            raise _Ended from error

    def _blocks(self, process: Process, blocks: Sequence[Block], data: dict[str, Value], path: Path) -> None:
        for block in blocks:
            for name in (name for name in block.required_slots if name not in data):
                slot = process.slots.get(name)
                self.log.append(Happening("asks", slot.node if slot else block.node, name))
                given = self.conversation.slots
                data[name] = (
                    given[name]
                    if name in given
                    else self._value(slot.fallback if slot else None, block.node, data)
                )
                if slot and slot.has_options and not isinstance(data[name], dict | list | None):
                    data[name] = {"value": data[name], "display_value": data[name]}
            if isinstance(block, Activity):
                self._activity(block, data, path)
            elif isinstance(block, Decision):
                case = next(
                    each
                    for each in block.cases
                    if not each.condition or self._value(each.condition, block.node, data)
                )
                self._blocks(process, case.blocks, data, path)
            elif isinstance(block, Content):
                self.log.append(
                    Happening("says", block.node, value=self._value(block.text, block.node, data))
                )
            elif isinstance(block, Exit):
                self.log.append(Happening("exits", block.node))
                raise _Ended
            else:
                raise CannotPlay(block.node, "this kind of activity is not known")

    def _activity(self, activity: Activity, data: dict[str, Value], path: Path) -> None:
        node, start = activity.node, len(self.log)
        arguments = self._value(activity.input_mapper, node, data) or {}
        try:
            output = self._call(activity.action_name, arguments, node, path, depth=0)
        finally:
            if activity.confirmed:
                calls = sum(each.kind == "calls" for each in self.log[start:])
                self.log.insert(start, Happening("confirms", node, activity.action_name, arguments, calls))
        if not activity.waits:
            output = None
        elif mapper := activity.output_mapper:
            mapped = self._value(mapper, node, data, response=output)
            output = (
                {**output, **mapped} if is_only_instructions(mapper) and isinstance(output, dict) else mapped
            )
        self.log.append(Happening("shows", node, activity.action_name, output))
        if activity.output_key:
            data[activity.output_key] = output

    def _call(self, action: str, arguments: Value, node: Node, caller: Path, depth: int) -> Value:
        callee = self.catalog.compound_action(action, caller)
        if callee is None:
            self.log.append(Happening("calls", node, action, arguments))
            return self.conversation.reply_to(action)
        if depth > _DEEPEST_CALL:
            raise CannotPlay(node, f"`{action}` calls itself without end")
        try:
            self._steps(callee.steps, dict(arguments), {}, callee.document.path, depth + 1)
        except _Returned as returned:
            return returned.value
        return None

    def _steps(
        self,
        steps: Sequence[Step],
        data: dict[str, Value],
        names: Mapping[str, Value],
        path: Path,
        depth: int,
    ) -> None:
        for step in steps:
            output = self._step(step, data, names, path, depth)
            if step.output_key:
                data[step.output_key] = output

    def _step(
        self, step: Step, data: dict[str, Value], names: Mapping[str, Value], path: Path, depth: int
    ) -> Value:
        def value(mapper: Mapper | None) -> Value:
            return self._value(mapper, step.node, data, **names)

        if step.action_name:
            return self._call(
                step.action_name, value(step.mappers.get("input_args")) or {}, step.node, path, depth
            )
        if step.is_loop:
            return self._loop(step, value(step.mappers.get("in")), data, names, path, depth)
        match step.kind:
            case "return":
                raise _Returned(value(step.mappers.get("output_mapper")))
            case "script":
                return self.conversation.reply_to(step.output_key or "")
            case "switch":
                branches = [
                    next(each for each in step.branches if not each.condition or value(each.condition))
                ]
            case "parallel":
                branches = step.branches
            case "try_catch":
                branches = step.branches[:1]  # a saved reply is no error
            case "notify" | "raise":
                kind: Literal["notifies", "fails"] = "notifies" if step.kind == "notify" else "fails"
                self.log.append(Happening(kind, step.node, value=value(step.mappers.get("message"))))
                if kind == "fails":
                    raise _Ended
                branches = []
            case _:
                raise CannotPlay(step.node, "this kind of step is not known")
        for branch in branches:
            self._steps(branch.steps, data, names, path, depth)
        return None

    def _loop(
        self,
        step: Step,
        items: Value,
        data: dict[str, Value],
        names: Mapping[str, Value],
        path: Path,
        depth: int,
    ) -> Value:
        if not isinstance(items, list):
            self.log.append(Happening("fails", step.node, value="a loop was given no list"))
            raise _Ended
        turns: list[Value] = []
        for position, item in enumerate(items):
            inner = {**data, step.output_key or "": turns[:]}
            own = dict(
                zip(step.loop_names, (item, position) if step.names_its_item else (position,), strict=False)
            )
            self._steps(step.branches[0].steps, inner, {**names, **own}, path, depth)
            written = (each.output_key for each in walk_steps(step.branches[0].steps))
            turns.append({key: inner[key] for key in written if key and key in inner})
        return turns
