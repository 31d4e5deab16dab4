"""Says, for each plugin, what changed for the user, the back ends and the model."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from refactorer.diff.checklist import Checklist, Versions, checklist_for
from refactorer.diff.fields import FieldChange, field_changes
from refactorer.diff.plugins import Plugin
from refactorer.engine.rules import Options
from refactorer.engine.session import Session
from refactorer.english.words import listed
from refactorer.errors import InputError
from refactorer.expr.values import Value
from refactorer.model.process import Process
from refactorer.model.replies import PRICING_TIME
from refactorer.model.slots import Slot
from refactorer.model.tests import load_suite, value_of
from refactorer.testing.values import values_for
from refactorer.tokens.counting import compact_json
from refactorer.tokens.savings import Basis
from refactorer.verify.differences import Aspect, Difference
from refactorer.verify.expectations import lets_in
from refactorer.verify.player import CannotPlay
from refactorer.verify.workspaces import all_differences, pair_workspaces
from refactorer.verify.world import Side
from refactorer.workspace.settings import open_workspace

Topic = Literal["questions", "confirmations", "calls", "policies", "messages", "outputs", "other"]

_LONGEST_MESSAGE = 170  # characters; one that is longer sets two long expressions side by side
_LONGEST_VALUE = 24
_MOST_VALUES = 3
_TOPICS: dict[str, Topic] = {
    "asks for": "questions",
    "confirm": "confirmations",
    "calls": "calls",
    "says": "messages",
}


@dataclass(frozen=True)
class Change:
    topic: Topic
    message: str
    place: tuple[Path, int]


@dataclass
class PluginChanges:
    name: str
    path: Path
    status: Literal["changed", "new", "removed"]
    tokens: tuple[int, int]  # before and after
    basis: Basis
    behaviour: list[Change] = field(default_factory=list)
    fields: list[FieldChange] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)


class Comparer:
    def __init__(self, before: Path, after: Path) -> None:
        self.pairing = pair_workspaces(before, after)
        self.errors = self.pairing.errors
        self.sessions = [
            Session(
                open_workspace([each], each if each.is_dir() else each.parent),
                Options(),
                [each] * each.is_file(),
            )
            for each in (before, after)
        ]
        for each in self.sessions:
            each.samples.errors = self.errors

    def checklist(self) -> Checklist:
        pairing = self.pairing
        pairs = [
            *pairing.pairs,
            *((each, None) for each in pairing.gone),
            *((None, each) for each in pairing.new),
        ]
        return checklist_for(
            [Versions(*pair) for pair in pairs], self.sessions[0].catalog, self.sessions[1].catalog
        )

    def changes(self) -> list[PluginChanges]:
        """Only of the plugins that have any."""
        found = [each for pair in self.pairing.pairs if (each := self._of_a_pair(*pair))]
        for side, sides in enumerate((self.pairing.gone, self.pairing.new)):
            for plugin in (
                own for one in sides if (own := self._plugin(side, one)) and not own.is_only_a_part
            ):
                size, basis = plugin.tokens
                tokens = (0, size) if side else (size, 0)
                found.append(
                    PluginChanges(
                        plugin.name,
                        plugin.file.path,
                        "new" if side else "removed",
                        tokens,
                        basis,
                        tests=self._tests(*((None, plugin) if side else (plugin, None))),
                    )
                )
        self.errors[:] = {(each.path, each.line, each.message): each for each in self.errors}.values()
        return sorted(found, key=lambda each: (each.name, each.path))

    def _plugin(self, side: int, version: Side) -> Plugin | None:
        session = self.sessions[side]
        file = session.catalog.file(version.document.path)
        unit = (
            next((each for each in file.units if each.node.start == version.unit.node.start), None)
            if file
            else None
        )
        return Plugin(session, file, unit) if file and unit else None

    def _of_a_pair(self, old: Side, new: Side) -> PluginChanges | None:
        before, after = self._plugin(0, old), self._plugin(1, new)
        if before is None or after is None or after.is_only_a_part:
            return None
        bases = before.tokens[1], after.tokens[1]
        result = PluginChanges(
            after.name,
            after.file.path,
            "changed",
            (before.tokens[0], after.tokens[0]),
            "assumed" if "assumed" in bases else bases[1],
        )
        result.fields, result.tests = list(field_changes(before, after)), self._tests(before, after)
        has_fields = any(each.lost or each.gained for each in result.fields)
        # What the model sees is said by path, unless a key now holds another value.
        differences = (
            each
            for each in all_differences(old, new)
            if each.aspect is not Aspect.output or not has_fields or each.summary
        )
        result.behaviour = list(
            {each.message: each for each in (_change(one, before, after) for one in differences)}.values()
        )
        is_the_same = (
            not (result.behaviour or result.fields or result.tests) and result.tokens[0] == result.tokens[1]
        )
        return None if is_the_same else result

    def _tests(self, before: Plugin | None, after: Plugin | None) -> list[str]:
        try:
            suites = [each and load_suite(each.session.snapshot, each.file.path) for each in (before, after)]
        except InputError as error:
            self.errors.append(error)
            return []
        old, new = (
            {test.name: value_of(test.node) for test in each.tests} if each else {} for each in suites
        )
        found = [f"“{name}” is removed" for name in old if name not in new]
        for name, test in new.items():
            parts = [
                {**each, **(each.get("expect") or {}), "expect": None} for each in (old.get(name, {}), test)
            ]
            keys = [f"`{key}`" for key in {**parts[0], **parts[1]} if parts[0].get(key) != parts[1].get(key)]
            found += (
                [f"“{name}” is new"]
                if name not in old
                else [f"“{name}” has other {listed(keys)}"]
                if keys
                else ()
            )
        return found


def _change(difference: Difference, before: Plugin, after: Plugin) -> Change:
    place = difference.after or difference.before
    assert place is not None
    message = difference.message
    if len(message) > _LONGEST_MESSAGE and difference.summary:
        message = difference.summary
    name, slots = (
        difference.subject,
        [
            each.unit.slots.get(difference.subject) if isinstance(each.unit, Process) else None
            for each in (before, after)
        ],
    )
    is_a_policy = difference.names[:1] in (("validation rule",), ("error message",))
    if difference.names[:1] == ("validation rule",) and slots[0] and slots[1]:
        message = _of_a_rule(slots[0], slots[1], after.file.path)
    elif name and difference.names[0] in ("description", "error message"):
        is_new = difference.names[0] == "error message" and slots[0] is not None and slots[0].policy is None
        message = f"the {difference.names[0]} of `{name}` is {'new' if is_new else 'reworded'}"
    words = (
        topic
        for sign, topic in _TOPICS.items()
        if sign in difference.message.partition(",")[0]
        or (sign in difference.message and not difference.names)
    )
    topic: Topic = (
        "policies"
        if is_a_policy
        else "outputs"
        if difference.aspect is Aspect.output
        else "questions"
        if name
        else "confirmations"
        if "confirm" in message.partition("`")[0]
        else next(words, "other")
    )
    return Change(
        topic,
        message + " (this could not be read in full)" * (not difference.is_certain),
        (place.path, place.position[0]),
    )


def _of_a_rule(old: Slot, new: Slot, path: Path) -> str:
    """By values on which the two differ."""
    verdicts: dict[bool, dict[str, None]] = {True: {}, False: {}}
    with suppress(CannotPlay):
        for value in (each for slot in (old, new) for each in values_for(slot, 0, PRICING_TIME)):
            was, now = (lets_in(each, value, {}, PRICING_TIME, path) for each in (old, new))
            if was != now:
                verdicts[now][_value(value)] = None
    parts = [
        f"{words} {listed(list(verdicts[verdict])[:_MOST_VALUES])}"
        for verdict, words in ((True, "accepts"), (False, "rejects"))
        if verdicts[verdict]
    ]
    what = (
        "is removed"
        if not (new.policy and new.policy.rule)
        else "is new"
        if not (old.policy and old.policy.rule)
        else "has changed"
    )
    return f"the validation rule of `{new.name}` {what}" + f": it now {', and '.join(parts)}" * bool(parts)


def _value(value: Value) -> str:
    """A date is tried against a clock of our own, so it is named by its distance from that."""
    with suppress(TypeError, ValueError):
        days = (datetime.fromisoformat(value).date() - datetime.fromtimestamp(PRICING_TIME, UTC).date()).days
        return f"a date {abs(days):,} days {'ahead' if days > 0 else 'ago'}"
    text = compact_json(value)
    return (
        f"`{text}`"
        if len(text) <= _LONGEST_VALUE
        else f"{'a text' if isinstance(value, str) else 'a list'} of {len(value):,} {'characters' if isinstance(value, str) else 'items'}"
    )
