"""Looks for answers and replies that take a plugin down each of its branches."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from refactorer.expr import tree
from refactorer.expr.evaluator import Scope, evaluate
from refactorer.expr.mappers import Expression, Mapper, walk_mapper
from refactorer.expr.references import references
from refactorer.expr.tree import DataPath, Expr, as_path, walk
from refactorer.expr.uses import uses_in, within
from refactorer.expr.values import CannotDetermine, Value, is_number
from refactorer.model.slots import Slot
from refactorer.testing.values import around, constants_in, values_for
from refactorer.tokens.counting import compact_json
from refactorer.verify.expectations import lets_in
from refactorer.verify.player import CannotPlay, Conversation, Happening, Player
from refactorer.verify.staging import Stage, changed

_MOST_PLAYS = 1500
_MOST_FILLED = 200
_RECORDS_CHANGED = 3  # of a list
_MOST_FIELDS = 6  # that may be the one that a condition reads


@dataclass(frozen=True)
class Inputs:
    slots: Mapping[str, Value]
    user: Mapping[str, Value]
    replies: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)  # by action and dotted path

    def with_slot(self, name: str, value: Value) -> "Inputs":
        return replace(self, slots={**self.slots, name: value})

    def with_reply(self, action: str, path: str, value: Value) -> "Inputs":
        return replace(self, replies={**self.replies, action: {**self.replies.get(action, {}), path: value}})


class Explorer:
    def __init__(self, stage: Stage, planned: Stage, now: float) -> None:
        """Answers also meet the policies that are `planned`, so that no test stands in the way of those."""
        self.stage, self.planned, self.now = stage, planned, now
        self.obstacle: CannotPlay | None = None  # the first that was met

    def conversation(self, inputs: Inputs) -> Conversation:
        replies = {}
        for action, changes in inputs.replies.items():
            replies[action] = self.stage.saved_reply(action)
            for path, value in changes.items():
                replies[action] = changed(replies[action], path.split(".") if path else [], value)
        return self.stage.conversation(inputs.slots, inputs.user, replies, self.now)

    def plays(self) -> Iterator[tuple[Inputs, Player]]:
        """Those that run to their end, with the fewest changes first. One that does something new is changed further."""
        queue = deque([self._first_inputs()])
        outcomes: set[object] = set()
        for _ in range(_MOST_PLAYS):
            if not queue:
                return
            inputs = queue.popleft()
            try:
                player = Player(self.stage.catalog, self.conversation(inputs))
            except LookupError:
                continue
            try:
                log = player.play(self.stage.process, self.stage.file.path)
                yield from [(inputs, player)] * all(each.kind != "fails" for each in log)
            except CannotPlay as error:
                self.obstacle = self.obstacle or error
            for mapper, scope in player.turning_points:
                outcome = (mapper, *(_tried(each, scope) for each in _tests_in(mapper)))
                if outcome not in outcomes:
                    outcomes.add(outcome)
                    queue.extend(self._changes(inputs, player, mapper, scope))

    def with_empty_fields_filled(self, inputs: Inputs, player: Player) -> tuple[Inputs, Player] | None:
        """A field that is empty in a sample may be the answer another time. Only those that the plan keeps are filled."""
        calls = {each.subject: each.reply for each in player.log if each.kind == "calls"}
        paths = (
            (action, path)
            for action, reply in calls.items()
            for path, value in _fields(reply, ())
            if path and value in (None, "")
        )
        firsts = [
            (action, path)
            for action, path in paths
            if all(step == 0 or isinstance(step, str) for step in path)
        ]
        result = inputs
        for number, (action, path) in enumerate(firsts[:_MOST_FILLED], start=1):
            value = f"{path[-1]} {number}"
            trial = result.with_reply(action, ".".join(map(str, path)), value)
            with suppress(CannotPlay, LookupError):
                log = self._played(trial, self.planned).log
                is_shown = any(
                    each.kind == "shows" and compact_json(value) in compact_json(each.value) for each in log
                )
                result = trial if is_shown and _calls(log) == _calls(player.log) else result
        return (result, self._played(result, self.stage)) if result is not inputs else None

    def _played(self, inputs: Inputs, stage: Stage) -> Player:
        player = Player(stage.catalog, self.conversation(inputs))
        player.play(stage.process, stage.file.path)
        return player

    def accepts(self, slot: Slot, value: Value, inputs: Inputs) -> bool:
        return lets_in(slot, value, inputs.user, self.now, self.stage.file.path)

    def _suits(self, slot: Slot, value: Value, inputs: Inputs) -> bool:
        return all(
            self.accepts(each, value, inputs)
            for each in (slot, self.planned.process.slots.get(slot.name, slot))
        )

    def _first_inputs(self) -> Inputs:
        stage = self.stage
        reads = [
            [
                use.path
                for mapper in file.mappers
                for each, uses in uses_in(mapper).items()
                for use in within(each.path, uses)
            ]
            for file in stage.files
        ]
        of_the_user = [path[2:] for each in reads for path in each if path[:2] == ("meta_info", "user")]
        inputs = Inputs(
            {},
            _record(
                "user",
                [*of_the_user, *(path[1:] for each in reads for path in each if path[0] == "requestor")],
            ),
        )
        for number, name in enumerate(stage.slot_names):
            slot = stage.process.slots.get(name) or Slot(name, stage.process.node)
            inner = [path[2:] for path in reads[0] if path[:2] == ("data", name)]
            values = [
                each
                for one in (slot, self.planned.process.slots.get(name, slot))
                for each in values_for(one, number, self.now)
            ]
            if not values or (any(inner) and not slot.has_options and not slot.element_type):
                record = _record(name, [path[1:] if slot.element_type else path for path in inner]) or {
                    "id": f"{name}-1"
                }
                values = [[record] if slot.element_type else record]
            with suppress(CannotPlay):
                accepted = [each for each in values if self.accepts(slot, each, inputs)]
                values = [each for each in accepted if self._suits(slot, each, inputs)] or accepted or values
            inputs = inputs.with_slot(name, values[0])
        return inputs

    def _changes(self, inputs: Inputs, player: Player, mapper: Mapper, scope: Scope) -> Iterator[Inputs]:
        """Of whatever holds a value that the mapper reads, or has the name of a field that it reads."""
        exprs = [each.tree for each in walk_mapper(mapper) if isinstance(each, Expression)]
        paths = (
            each for expr in exprs for each in walk(expr) if as_path(each) or isinstance(each, tree.Call)
        )
        read = [value for each in paths if (value := _value(each, scope)) is not None]
        names = {each.name for expr in exprs for each in walk(expr) if isinstance(each, tree.Member)}
        ends = {str(each.path[-1]) for each in references(mapper)}
        replies = {each.subject: each.reply for each in player.log if each.kind == "calls"}
        fields = [
            (action, path, value) for action, reply in replies.items() for path, value in _fields(reply, ())
        ]
        named = [each for each in fields if each[1][-1:] and str(each[1][-1]) in names]
        plain = [
            each
            for each in (*read, *(value for _, _, value in named))
            if not isinstance(each, dict | list | None)
        ]
        wanted = [
            each
            for value in (*(one for expr in exprs for one in constants_in(expr)), *plain)
            for each in around(value)
        ]
        for name, value in inputs.slots.items():
            if name in names or value in read:
                yield from self._slot_changes(inputs, name, wanted)
        is_read = [each for each in fields if any(_may_come_from(one, each[2]) for one in read)]
        likely = sorted(
            [*named, *is_read],
            key=lambda each: (
                each not in is_read,
                not any(end.endswith(str(each[1][-1:] and each[1][-1])) for end in ends),
            ),
        )
        for action, path, value in list({each[:2]: each for each in likely}.values())[: _MOST_FIELDS * 2]:
            yield from (
                inputs.with_reply(action, ".".join(map(str, path)), each) for each in _others(value, wanted)
            )
        for key, value in inputs.user.items():
            yield from (
                replace(inputs, user={**inputs.user, key: each})
                for each in _others(value, wanted)
                if key in names
            )

    def _slot_changes(self, inputs: Inputs, name: str, wanted: Sequence[Value]) -> Iterator[Inputs]:
        slot, value = (
            self.stage.process.slots.get(name) or Slot(name, self.stage.process.node),
            inputs.slots[name],
        )
        if isinstance(value, dict):
            values = [{**value, key: each} for key, old in value.items() for each in _others(old, wanted)]
        else:
            values = [
                *(each for each in _others(value, wanted) if each is not None),
                *islice(values_for(slot, 0, self.now), 20),
            ]
        with suppress(CannotPlay):
            accepted = (each for each in values if each != value and self.accepts(slot, each, inputs))
            yield from (
                inputs.with_slot(name, each)
                for each in sorted(accepted, key=lambda each: not self._suits(slot, each, inputs))
            )
        if slot.fallback:
            yield replace(inputs, slots={key: each for key, each in inputs.slots.items() if key != name})


def _calls(log: Sequence[Happening]) -> list[object]:
    return [(each.kind, each.subject, each.value) for each in log if each.kind in ("calls", "fails", "exits")]


def _may_come_from(value: Value, source: Value) -> bool:
    """A mapper may have reshaped the records of a list."""
    return type(value) is type(source) and (
        len(value) == len(source) if isinstance(value, list) else value == source
    )


def _tests_in(mapper: Mapper) -> list[Expr]:
    exprs = (each.tree for each in walk_mapper(mapper) if isinstance(each, Expression))
    return [
        each
        for expr in exprs
        for each in walk(expr)
        if isinstance(each, tree.Binary | tree.Not | tree.Call | tree.Member)
    ]


def _value(expr: Expr, scope: Scope) -> Value:
    try:
        return evaluate(expr, scope)
    except CannotDetermine:
        return None


def _tried(expr: Expr, scope: Scope) -> bool | None:
    value = _value(expr, scope)
    return value if isinstance(value, bool) else None


def _others(value: Value, wanted: Sequence[Value]) -> list[Value]:
    """Values to put in its place."""
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, list):
        return [each for each in ([], value[:1], value[:1] * 2) if each != value]
    alike = (
        each
        for each in wanted
        if value is None or (is_number(each) if is_number(value) else type(each) is type(value))
    )
    another = ["another value", ""] if isinstance(value, str | None) else []
    return [each for each in dict.fromkeys((*alike, *another, None)) if each != value]


def _fields(value: Value, path: DataPath) -> Iterator[tuple[DataPath, Value]]:
    yield path, value
    children = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value[:_RECORDS_CHANGED])
        if isinstance(value, list)
        else ()
    )
    for key, child in children:
        yield from _fields(child, (*path, key))


def _record(owner: str, paths: Sequence[DataPath]) -> dict[str, Value]:
    """With a made-up text at each path."""
    keys = dict.fromkeys(
        path[0] for path in paths if path and isinstance(path[0], str) and path[0].isprintable()
    )
    return {
        str(key): _record(f"{owner}-{key}", [path[1:] for path in paths if path[:1] == (key,)])
        or (f"{owner}.{key}@example.com" if "mail" in str(key) else f"{owner}-{key}")
        for key in keys
    }
