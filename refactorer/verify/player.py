"""Plays one conversation on saved replies, through compound actions, and says what happened."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NoReturn, TypeVar

from refactorer.expr.evaluator import Scope
from refactorer.expr.mappers import Fields, Mapper, is_only_instructions
from refactorer.expr.operators import run_mapper
from refactorer.expr.values import CannotDetermine, Value, WouldFail
from refactorer.model.catalog import Catalog
from refactorer.model.compound import Branch, Step, walk_steps
from refactorer.model.process import Activity, Block, Case, Content, Decision, Exit, Process
from refactorer.model.replies import PRICING_TIME
from refactorer.model.slots import OPTION_LABELS, Slot
from refactorer.model.tests import value_of
from refactorer.source.nodes import Collection, Node

_DEEPEST_CALL = 50
_B = TypeVar("_B", Case, Branch)


@dataclass(frozen=True)
class Happening:
    kind: Literal["asks", "confirms", "calls", "shows", "says", "notifies", "exits", "raises", "fails"]
    node: Node
    path: Path
    subject: str = ""  # the slot or the action
    value: Value = None  # the arguments, the output or the message
    covers: int = 0  # of a confirmation: how many of the calls after it
    reply: Value = None  # of a call


@dataclass(frozen=True)
class Conversation:
    """What the user answers, and what the back ends reply."""

    slots: Mapping[str, Value]  # one that is left out takes its fallback
    user: Mapping[str, Value]
    reply_to: Callable[[str], Value]  # by an action's name, or a script's output key. Raises `KeyError`.
    now: float = PRICING_TIME


class CannotPlay(Exception):
    def __init__(self, node: Node, path: Path, reason: str) -> None:
        super().__init__(reason)
        self.node, self.path = node, path


class _Ended(Exception):
    pass


class _Failed(_Ended):
    pass


class _Returned(Exception):
    def __init__(self, value: Value) -> None:
        self.value = value


@dataclass(frozen=True)
class _Frame:
    path: Path
    data: dict[str, Value]
    names: Mapping[str, Value] = field(default_factory=dict)  # besides `data` and `meta_info`
    depth: int = 0


@dataclass
class Player:
    catalog: Catalog
    conversation: Conversation
    log: list[Happening] = field(default_factory=list)
    taken: list[Case | Branch] = field(default_factory=list)
    # The conditions, and any expression that failed, each with what it could read.
    turning_points: list[tuple[Mapper, Scope]] = field(default_factory=list)

    def play(self, process: Process, path: Path) -> list[Happening]:
        """Raises `CannotPlay`. An expression that has no value ends the play with `fails`."""
        with contextlib.suppress(_Ended):
            self._blocks(process, process.blocks, _Frame(path, {}))
        return self.log

    def _scope(self, frame: _Frame) -> Scope:
        names = {
            "data": frame.data,
            "meta_info": {"user": self.conversation.user},
            "requestor": self.conversation.user,
        }
        return Scope({**names, **frame.names}, self.conversation.now)

    def _value(self, mapper: Mapper | None, node: Node, frame: _Frame) -> Value:
        if mapper is None:
            return None
        try:
            return run_mapper(mapper, self._scope(frame))
        except WouldFail as error:
            for part in mapper.fields.values() if isinstance(mapper, Fields) else ():
                self._value(part, node, frame)  # fails at the field itself
            self._note(mapper, frame)
            self._fail(mapper.node or node, frame, str(error))
        except CannotDetermine as error:
            raise CannotPlay(mapper.node or node, frame.path, str(error)) from error

    def _note(self, mapper: Mapper, frame: _Frame) -> None:
        self.turning_points.append((mapper, self._scope(replace(frame, data=dict(frame.data)))))

    def _fail(self, node: Node, frame: _Frame, reason: str) -> NoReturn:
        self.log.append(Happening("fails", node, frame.path, value=reason))
        raise _Failed

    def _choose(self, branches: Sequence[_B], node: Node, frame: _Frame) -> _B:
        """The last has no condition."""
        for each in branches:
            if each.condition:
                self._note(each.condition, frame)
            if not each.condition or self._value(each.condition, node, frame):
                break
        self.taken.append(each)
        return each

    def _blocks(self, process: Process, blocks: Sequence[Block], frame: _Frame) -> None:
        for block in blocks:
            for name in (name for name in block.required_slots if name not in frame.data):
                self._collect(name, process.slots.get(name), block, frame)
            if isinstance(block, Activity):
                self._activity(block, frame)
            elif isinstance(block, Decision):
                self._blocks(process, self._choose(block.cases, block.node, frame).blocks, frame)
            elif isinstance(block, Content):
                # The vendor's examples have both `{{name}}` and `{{data.name}}`.
                text = self._value(
                    block.text, block.node, replace(frame, names={**frame.data, **self._scope(frame).names})
                )
                self.log.append(Happening("says", block.node, frame.path, value=text))
            elif isinstance(block, Exit):
                self.log.append(Happening("exits", block.node, frame.path))
                raise _Ended
            else:
                raise CannotPlay(block.node, frame.path, "this kind of activity is not known")

    def _collect(self, name: str, slot: Slot | None, block: Block, frame: _Frame) -> None:
        self.log.append(Happening("asks", slot.node if slot else block.node, frame.path, name))
        given = self.conversation.slots
        value = (
            given[name] if name in given else self._value(slot.fallback if slot else None, block.node, frame)
        )
        if slot and slot.has_options:
            value = (
                [as_an_option(slot, each) for each in value]
                if isinstance(value, list)
                else as_an_option(slot, value)
            )
        frame.data[name] = value

    def _activity(self, activity: Activity, frame: _Frame) -> None:
        node, start = activity.node, len(self.log)
        arguments = self._value(activity.input_mapper, node, frame) or {}
        try:
            output = self._call(activity.action_name, arguments, node, frame)
        finally:
            if activity.confirmed:
                calls = sum(each.kind == "calls" for each in self.log[start:])
                self.log.insert(
                    start, Happening("confirms", node, frame.path, activity.action_name, arguments, calls)
                )
        if not activity.waits:
            output = None
        elif mapper := activity.output_mapper:
            mapped = self._value(mapper, node, replace(frame, names={"response": output}))
            if is_only_instructions(mapper):
                mapped = {**output, **mapped} if isinstance(output, dict) else output
            output = mapped
        self.log.append(Happening("shows", node, frame.path, activity.action_name, output))
        if activity.output_key:
            frame.data[activity.output_key] = output

    def _reply(self, name: str, node: Node, frame: _Frame, lack: str) -> Value:
        try:
            return self.conversation.reply_to(name)
        except KeyError as error:
            raise CannotPlay(node, frame.path, lack) from error

    def _call(self, action: str, arguments: Value, node: Node, frame: _Frame) -> Value:
        callee = self.catalog.compound_action(action, frame.path)
        if callee is None:
            reply = self._reply(
                action, node, frame, f"`{action}` has no sample; save one, or give its reply under `replies`"
            )
            self.log.append(Happening("calls", node, frame.path, action, arguments, reply=reply))
            return reply
        if frame.depth > _DEEPEST_CALL:
            raise CannotPlay(node, frame.path, f"`{action}` calls itself without end")
        if not isinstance(arguments, dict):
            self._fail(node, frame, f"the input of `{action}` is not an object")
        try:
            self._steps(callee.steps, _Frame(callee.document.path, dict(arguments), depth=frame.depth + 1))
        except _Returned as returned:
            return returned.value
        return None

    def _steps(self, steps: Sequence[Step], frame: _Frame) -> None:
        for step in steps:
            output = self._step(step, frame)
            if step.output_key:
                frame.data[step.output_key] = output

    def _step(self, step: Step, frame: _Frame) -> Value:
        def value(key: str) -> Value:
            return self._value(step.mappers.get(key), step.node, frame)

        if step.action_name:
            return self._call(step.action_name, value("input_args") or {}, step.node, frame)
        if step.is_loop:
            return self._loop(step, value("in"), frame)
        match step.kind:
            case "return":
                raise _Returned(value("output_mapper"))
            case "script":
                lack = f"a script is never run; give its result under `replies`, as `{step.output_key}`"
                return self._reply(step.output_key or "", step.node, frame, lack)
            case "switch":
                self._steps(self._choose(step.branches, step.node, frame).steps, frame)
            case "parallel":
                for branch in step.branches:
                    self._steps(branch.steps, frame)
            case "try_catch":
                self._try(step, frame)
            case "notify":
                self.log.append(Happening("notifies", step.node, frame.path, value=value("message")))
            case "raise":
                self.log.append(Happening("raises", step.node, frame.path, value=value("message")))
                raise _Failed
            case _:
                raise CannotPlay(step.node, frame.path, "this kind of step is not known")
        return None

    def _try(self, step: Step, frame: _Frame) -> None:
        """A saved reply is no error, so only a `raise` or an expression leads to the `catch`."""
        try:
            self._steps(step.branches[0].steps, frame)
        except _Failed as error:
            if any(node.name == "on_status_code" for node in step.node.walk()):
                raise CannotPlay(
                    step.node,
                    frame.path,
                    "the status of this failure is not known, and the `catch` depends on it",
                ) from error
            self.log.pop()
            self.taken.append(step.branches[1])
            self._steps(step.branches[1].steps, frame)

    def _loop(self, step: Step, items: Value, frame: _Frame) -> Value:
        if not isinstance(items, list):
            self._fail(step.node, frame, "a loop was given no list")
        turns: list[Value] = []
        for position, item in enumerate(items):
            own = zip(step.loop_names, (item, position) if step.names_its_item else (position,), strict=False)
            inner = replace(
                frame, data={**frame.data, step.output_key or "": turns}, names={**frame.names, **dict(own)}
            )
            self._steps(step.branches[0].steps, inner)
            written = (each.output_key for each in walk_steps(step.branches[0].steps))
            turns = [*turns, {key: inner.data[key] for key in written if key and key in inner.data}]
        return turns


def as_an_option(slot: Slot, value: Value) -> Value:
    """A test may give an option by its value or its label."""
    if isinstance(value, dict | None):
        return value
    options = options_of(slot)
    found = (
        each for key in ("value", *OPTION_LABELS) for each in options if str(each.get(key)) == str(value)
    )
    return next(found, {"value": value, "display_value": value})


def options_of(slot: Slot) -> list[dict[str, Value]]:
    lists = (node for node in slot.node.walk() if node.name == "options" and isinstance(node, Collection))
    return [found for each in lists for child in each.children if isinstance(found := value_of(child), dict)]
