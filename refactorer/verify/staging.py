"""Sets one of the builder's tests up to be played: its names are checked, and its changes made to the samples."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from refactorer.errors import did_you_mean, one_slip_from
from refactorer.expr.determinism import nondeterministic_function
from refactorer.expr.values import Value
from refactorer.model.catalog import Catalog
from refactorer.model.companions import companions_of
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.model.files import PluginFile
from refactorer.model.process import Process, walk_blocks
from refactorer.model.samples import Samples
from refactorer.model.tests import PluginTest, Suite, value_of
from refactorer.source.nodes import Node
from refactorer.verify.player import Conversation

_STARTED = time.time()  # one clock for the whole run, so that before and after see the same


@dataclass
class Stage:
    """A process, with all that it calls."""

    file: PluginFile
    catalog: Catalog
    samples: Samples

    @cached_property
    def process(self) -> Process:
        """With the slots that are kept apart from it."""
        own = next(each for each in self.file.processes if each.blocks)
        apart = (half.slots for _, half in companions_of(self.file, own, self.catalog).found)
        return replace(
            own, slots={name: slot for slots in (*apart, own.slots) for name, slot in slots.items()}
        )

    @cached_property
    def slot_names(self) -> list[str]:
        required = (name for block in walk_blocks(self.process.blocks) for name in block.required_slots)
        return list(dict.fromkeys((*required, *self.process.slots)))

    @cached_property
    def callees(self) -> list[CompoundAction]:
        found = self._compound_actions(
            [each.action_name for each in self.process.activities()], self.file.path
        )
        for callee in found:
            names = [step.action_name for step in walk_steps(callee.steps) if step.action_name]
            found += (
                each for each in self._compound_actions(names, callee.document.path) if each not in found
            )
        return found

    @cached_property
    def files(self) -> list[PluginFile]:
        """Its own, and then those of its callees."""
        return [self.file, *filter(None, (self.catalog.file(each.document.path) for each in self.callees))]

    @cached_property
    def reads_the_clock(self) -> bool:
        own = (mapper for file in self.files for mapper in file.mappers)
        policies = (slot.policy.rule for slot in self.process.slots.values() if slot.policy)
        fallbacks = (slot.fallback for slot in self.process.slots.values())
        return any(map(nondeterministic_function, filter(None, (*own, *policies, *fallbacks))))

    def _compound_actions(self, names: list[str], caller: Path) -> list[CompoundAction]:
        return list(
            dict.fromkeys(filter(None, (self.catalog.compound_action(name, caller) for name in names)))
        )

    def _steps(self) -> Iterator[tuple[Step, Path]]:
        return ((step, each.document.path) for each in self.callees for step in walk_steps(each.steps))

    @cached_property
    def actions(self) -> dict[str, Path]:
        """The outside ones, each with a file that calls it."""
        calls = [(each.action_name, self.file.path) for each in self.process.activities()]
        calls += ((step.action_name, path) for step, path in self._steps() if step.action_name)
        return {name: path for name, path in reversed(calls) if not self.catalog.compound_action(name, path)}

    @cached_property
    def scripts(self) -> set[str]:
        return {step.output_key for step, _ in self._steps() if step.kind == "script" and step.output_key}

    def saved_reply(self, name: str) -> Value:
        """Raises `KeyError`, or `InputError` for a broken sample."""
        sample = self.samples.first_reply(name, self.actions[name])
        if sample is None:
            raise KeyError(name)
        return sample.value

    def conversation(
        self,
        slots: Mapping[str, Value],
        user: Mapping[str, Value],
        replies: Mapping[str, Value],
        now: float | None,
    ) -> Conversation:
        """`replies` take the place of the samples."""
        if now is None and self.reads_the_clock:
            self.catalog.snapshot.record.note_the_time()
        return Conversation(
            slots,
            user,
            lambda name: replies[name] if name in replies else self.saved_reply(name),
            _STARTED if now is None else now,
        )

    def conversation_of(self, test: PluginTest, suite: Suite) -> Conversation:
        """Raises `InputError` for a mistake in the test."""
        self._check_names(test, suite)
        replies = {}
        for name, changes in test.replies.items():
            try:
                reply = None if "" in changes.entries else self.saved_reply(name)
            except KeyError:
                reply = {}
            for path, node in changes.entries.items():
                try:
                    reply = changed(reply, path.split(".") if path else [], value_of(node))
                except LookupError as error:
                    raise suite.document.error(
                        node.lead, f"the reply of `{name}` {error.args[0]}; correct the path"
                    ) from error
            replies[name] = reply
        return self.conversation(
            {key: value_of(each) for key, each in test.slots.items()}, test.user, replies, test.now
        )

    def _check_names(self, test: PluginTest, suite: Suite) -> None:
        for name, node in (*test.slots.items(), *test.refuses.items()):
            if name not in self.slot_names:
                message = f"`{self.file.path.name}` has no slot `{name}`{did_you_mean(name, self.slot_names)}; correct the name"
                raise suite.document.error(node.lead, message)
        named: list[tuple[str, Node]] = [
            (name, node) for name, node in test.replies.items() if name not in self.scripts
        ]
        named += [
            *((each.action, each.node) for each in test.calls or ()),
            *((each.value, each) for each in test.confirms),
        ]
        for name, node in (each for each in named if each[0] not in self.actions):
            if self.catalog.compound_action(name, self.file.path):
                raise suite.document.error(
                    node.lead, f"`{name}` is a compound action; name the actions that it calls"
                )
            # One with a sample is no slip: the plugin has stopped calling it, which fails the test.
            if not self.samples.files(name, self.file.path):
                hint = did_you_mean(name, {*self.actions, *self.scripts})
                raise suite.document.error(
                    node.lead, f"`{self.file.path.name}` never calls `{name}`{hint}; correct the name"
                )


def changed(reply: Value, steps: list[str], value: Value) -> Value:
    """A copy. It may add a field, but not one that is nearly the name of another. Raises `LookupError`."""
    if not steps:
        return value
    if isinstance(reply, list):
        if not (steps[0].isdecimal() and int(steps[0]) < len(reply)):
            raise LookupError(f"has a list of {len(reply)} where `{steps[0]}` stands")
        at = int(steps[0])
        return [*reply[:at], changed(reply[at], steps[1:], value), *reply[at + 1 :]]
    if not isinstance(reply, dict | None):
        raise LookupError(f"has a plain value where `{steps[0]}` stands")
    record = reply or {}
    # A key may hold dots of its own.
    length = next((length for length in range(len(steps), 0, -1) if ".".join(steps[:length]) in record), 0)
    if not length and (meant := one_slip_from(steps[0], record) if len(steps[0]) > 3 else None):
        raise LookupError(f"has no `{steps[0]}` (did you mean `{meant}`?)")
    if not length and record and steps[1:]:
        raise LookupError(f"has no `{steps[0]}`")
    key = ".".join(steps[: length or 1])
    return {**record, key: changed(record.get(key), steps[length or 1 :], value)}
