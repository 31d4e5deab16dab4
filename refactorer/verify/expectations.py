"""Plays one of the builder's tests, and says which of its expectations were not met."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import zip_longest
from pathlib import Path

from refactorer.errors import InputError, did_you_mean
from refactorer.expr.evaluator import Scope
from refactorer.expr.mappers import Expression, Mapper
from refactorer.expr.operators import run_mapper
from refactorer.expr.projection import field_values, print_field_path
from refactorer.expr.signatures import SIGNATURES
from refactorer.expr.tree import Call, DataPath, walk
from refactorer.expr.values import CannotDetermine, Value, is_number
from refactorer.model.slots import Slot
from refactorer.model.tests import ExpectedCall, PluginTest, Suite, value_of
from refactorer.source.nodes import Node, Scalar
from refactorer.tokens.counting import compact_json, count_output
from refactorer.verify.player import CannotPlay, Conversation, Happening, Player, as_an_option, options_of
from refactorer.verify.staging import Stage

_LONGEST_SHOWN = 120  # characters
_DAY = 86_400  # seconds
MESSAGES = ("says", "notifies", "raises")


@dataclass(frozen=True)
class Failure:
    key: str  # of the test, such as `sees`
    node: Node  # in the test
    expected: str
    happened: str
    cause: tuple[Path, Node] | None  # in the plugin


@dataclass
class Result:
    test: PluginTest
    failures: list[Failure] = field(default_factory=list)
    error: InputError | None = None  # it has a mistake, or cannot be played
    log: Sequence[Happening] = ()

    @property
    def passed(self) -> bool:
        return not (self.failures or self.error)


def run_test(stage: Stage, suite: Suite, test: PluginTest) -> Result:
    try:
        conversation = stage.conversation_of(test, suite)
        log = Player(stage.catalog, conversation).play(stage.process, stage.file.path)
        failures = list(
            _of_slots(stage, test, conversation, {each.subject for each in log if each.kind == "asks"})
        )
    except InputError as error:
        return Result(test, error=error)
    except CannotPlay as error:
        file = stage.catalog.file(error.path) or stage.file
        return Result(
            test, error=file.document.error(error.node.lead, f"“{test.name}” cannot be played: {error}")
        )
    if failed := next((each for each in log if each.kind == "fails"), None):
        failures.append(
            Failure(
                "name",
                test.node,
                "the plugin runs to its end",
                f"it fails, since {failed.value}",
                _place(failed),
            )
        )
    else:
        failures += (
            *_of_calls(test, log),
            *_of_confirmations(test, log),
            *_of_what_is_seen(test, log),
            *_of_size(test, log),
        )
    return Result(test, failures, log=log)


def _place(happening: Happening | None) -> tuple[Path, Node] | None:
    return (happening.path, happening.node) if happening else None


def _shown(value: Value) -> str:
    text = compact_json(value)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."


def lets_in(slot: Slot, value: Value, user: Mapping[str, Value], now: float, path: Path) -> bool:
    """Raises `CannotPlay`. A rule that fails on a value does not let it in."""
    if slot.has_options:
        chosen = (as_an_option(slot, each) for each in (value if isinstance(value, list) else [value]))
        if not all(
            isinstance(each, dict) and any(each.get("value") == one.get("value") for one in options_of(slot))
            for each in chosen
        ):
            return False
        value = value if isinstance(value, list) else as_an_option(slot, value)
    if not (slot.policy and slot.policy.rule):
        return True
    try:
        return run_mapper(slot.policy.rule, Scope({"value": value, "meta_info": {"user": user}}, now)) is True
    except CannotDetermine as error:
        if _is_understood(slot.policy.rule):
            return False  # the value is of the wrong kind for it, such as a date that is none
        raise CannotPlay(slot.policy.node, path, str(error)) from error


def _is_understood(rule: Mapper) -> bool:
    calls = (
        (each for each in walk(rule.tree) if isinstance(each, Call)) if isinstance(rule, Expression) else ()
    )
    return isinstance(rule, Expression) and all(each.function in SIGNATURES for each in calls)


def _times_for(value: Value, test: PluginTest, now: float) -> list[float]:
    """A test that does not say when it runs must not start to fail as its dates go by."""
    try:
        own = datetime.fromisoformat(value)
    except (TypeError, ValueError):
        return [now]
    seconds = own.replace(tzinfo=own.tzinfo or UTC).timestamp()
    return (
        [now]
        if test.now is not None
        else [now, *(seconds + days * _DAY for days in (0, -1, 1, -7, 7, -30, 30, -365, 365))]
    )


def _of_slots(
    stage: Stage, test: PluginTest, conversation: Conversation, asked: set[str]
) -> Iterator[Failure]:
    slots, now = stage.process.slots, conversation.now

    def cause(slot: Slot) -> tuple[Path, Node] | None:
        is_its_own = any(each.slots.get(slot.name) is slot for each in stage.file.processes)
        return (stage.file.path, slot.policy.node if slot.policy else slot.node) if is_its_own else None

    for name, node in test.slots.items():
        slot, value = slots.get(name), value_of(node)
        if (
            slot
            and name in asked
            and value is not None
            and not any(
                lets_in(slot, value, conversation.user, each, stage.file.path)
                for each in _times_for(value, test, now)
            )
        ):
            yield Failure("slots", node, f"`{name}` accepts {_shown(value)}", "it is rejected", cause(slot))
    for name, values in test.refuses.items():
        slot = slots.get(name)
        for node in values.children:
            if slot is None or lets_in(slot, value_of(node), conversation.user, now, stage.file.path):
                happened = "its policy accepts it" if slot and slot.policy else "it has no policy"
                yield Failure(
                    "refuses",
                    node,
                    f"`{name}` rejects {_shown(value_of(node))}",
                    happened,
                    cause(slot) if slot else None,
                )


def _of_calls(test: PluginTest, log: Sequence[Happening]) -> Iterator[Failure]:
    calls = [each for each in log if each.kind == "calls"]
    for number, (wanted, made) in enumerate(
        zip_longest(test.calls or (), calls) if test.calls is not None else (), start=1
    ):
        if wanted and made and wanted.action == made.subject:
            yield from _of_arguments(wanted, made)
            continue
        expected = f"call {number} is `{wanted.action}`" if wanted else f"no call after call {number - 1}"
        happened = f"call {number} is `{made.subject}`" if made else "the plugin ends before that"
        yield Failure(
            "calls",
            wanted.node if wanted else test.expect["calls"],
            expected,
            happened,
            _place(made or (log[-1] if log else None)),
        )
        return


def _of_arguments(wanted: ExpectedCall, made: Happening) -> Iterator[Failure]:
    given = made.value if isinstance(made.value, dict) else {}
    for name, node in wanted.arguments.items():
        if name not in given or not _same(given[name], value_of(node)):
            happened = (
                f"it gets {_shown(given[name])}"
                if name in given
                else f"it gets no `{name}`{did_you_mean(name, given)}"
            )
            inputs = (
                each
                for each in made.node.walk()
                if each.name == name and each.parent and each.parent.name.startswith("input_")
            )
            yield Failure(
                "calls",
                node,
                f"`{wanted.action}` gets `{name}` as {_shown(value_of(node))}",
                happened,
                (made.path, next(inputs, made.node)),
            )


def _same(one: Value, other: Value) -> bool:
    """`true` is not 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    return bool(one == other) and is_number(one) == is_number(other)


def unconfirmed_calls(log: Sequence[Happening]) -> Iterator[Happening]:
    is_confirmed = False
    for each in log:
        is_confirmed = each.kind == "confirms" or (is_confirmed and each.kind != "asks")
        if each.kind == "calls" and not is_confirmed:
            yield each


def _of_confirmations(test: PluginTest, log: Sequence[Happening]) -> Iterator[Failure]:
    called = {each.subject for each in log if each.kind == "calls"}
    for node in test.confirms:
        call = next((each for each in unconfirmed_calls(log) if each.subject == node.value), None)
        if call or node.value not in called:
            happened = (
                "it runs with no confirmation since the last question" if call else "it is never called"
            )
            yield Failure(
                "confirms", node, f"`{node.value}` is confirmed", happened, _place(_activity_of(call, log))
            )


def _activity_of(call: Happening | None, log: Sequence[Happening]) -> Happening | None:
    at = next((at for at, each in enumerate(log) if each is call), len(log))
    return next((each for each in log[at:] if each.kind == "shows"), call)


def paths_with(node: Scalar, value: Value) -> list[DataPath]:
    """The leaves that hold what a test names. `91000` and `"91000"` read the same to the model."""
    wanted = value_of(node)

    def is_it(leaf: Value) -> bool:
        return not isinstance(leaf, dict | list) and (
            _same(leaf, wanted) or node.value == (leaf if isinstance(leaf, str) else compact_json(leaf))
        )

    return [path for path, values in {(): [value], **field_values(value)}.items() if any(map(is_it, values))]


def showing(node: Scalar, log: Sequence[Happening]) -> Happening | None:
    """A message that has the value, or else the last output that has."""
    words = re.compile(rf"(?<!\w){re.escape(node.value)}(?!\w)")
    messages = (
        each for each in log if each.kind in MESSAGES and node.value and words.search(str(each.value))
    )
    outputs = (
        each
        for each in reversed(log)
        if each.kind == "shows" and each.value is not None and paths_with(node, each.value)
    )
    return next(messages, None) or next(outputs, None)


def _of_what_is_seen(test: PluginTest, log: Sequence[Happening]) -> Iterator[Failure]:
    for node in (node for node in test.sees if not showing(node, log)):
        call = next(
            (each for each in reversed(log) if each.kind == "calls" and paths_with(node, each.reply)), None
        )
        happened = (
            f"`{call.subject}` replies with it at `{print_field_path(paths_with(node, call.reply)[0])}`, and it is left out of the output"
            if call
            else "no reply, output or message has it"
        )
        yield Failure(
            "sees", node, f"the model sees {_shown(value_of(node))}", happened, _mapper_of(call, log)
        )
    for node in test.hides:
        if found := showing(node, log):
            where = (
                f"the output has it at `{print_field_path(paths_with(node, found.value)[0])}`"
                if found.kind == "shows"
                else "a message has it"
            )
            yield Failure(
                "hides", node, f"the model does not see {_shown(value_of(node))}", where, _place(found)
            )


def _mapper_of(call: Happening | None, log: Sequence[Happening]) -> tuple[Path, Node] | None:
    """The `return` or the output mapper that comes next after a call."""
    activity = _activity_of(call, log)
    if call is None or activity is None:
        return None
    own = next((each for each in activity.node.walk() if each.name == "output_mapper"), None)
    *_, root = call.node.lineage()
    returns = [each for each in root.walk() if each.name == "output_mapper" and each.start > call.node.start]
    return (
        (call.path, returns[-1])
        if call.path != activity.path and returns and not own
        else (activity.path, own or activity.node)
    )


def size_of(log: Sequence[Happening]) -> int:
    return sum(count_output(each.value) for each in log if each.kind == "shows")


def _of_size(test: PluginTest, log: Sequence[Happening]) -> Iterator[Failure]:
    if test.max_tokens is not None and (size := size_of(log)) > test.max_tokens:
        largest = max(
            (each for each in log if each.kind == "shows"),
            key=lambda each: count_output(each.value),
            default=None,
        )
        yield Failure(
            "max_tokens",
            test.expect["max_tokens"],
            f"the outputs have at most {test.max_tokens:,} tokens",
            f"they have {size:,}",
            _place(largest),
        )
