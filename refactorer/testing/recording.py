"""Writes a test for each branch of a plugin that has none yet."""

from collections import Counter, abc
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from textwrap import shorten

from refactorer.engine.plan import FileChange
from refactorer.errors import InputError
from refactorer.expr.evaluator import Scope, evaluate
from refactorer.expr.mappers import INSTRUCTION_KEYS, Expression, Mapper
from refactorer.expr.projection import field_values
from refactorer.expr.tree import Expr
from refactorer.expr.values import CannotDetermine, Value
from refactorer.model.compound import Branch, walk_steps
from refactorer.model.process import Case, Decision, walk_blocks
from refactorer.model.tests import Suite, load_suite, suite_path
from refactorer.policies.writer import conjuncts
from refactorer.source.edits import Bare, Draft, Edit, EditError, Insert, Set
from refactorer.source.nodes import Mapping, Node
from refactorer.source.rewrite import prepare, rewrite
from refactorer.source.splicer import emitter_for
from refactorer.source.style import Style
from refactorer.testing.exploring import Explorer, Inputs
from refactorer.testing.values import values_for
from refactorer.tokens.counting import compact_json
from refactorer.verify.expectations import MESSAGES, size_of, unconfirmed_calls
from refactorer.verify.player import CannotPlay, Happening, Player
from refactorer.verify.staging import Stage

_HEADER = (
    "# Recorded by `refactor test --record`. It holds values from your samples: read it before you share it."
)
_ROOM = 1.1  # of the token ceiling, over today's size
_MOST_SEEN = 60  # values in one test
_LONGEST_NAME = 70


@dataclass(frozen=True)
class Fork:
    """One way out of a decision or a `switch`."""

    path: Path
    node: Node
    label: str


@dataclass
class Recording:
    plugin: Path
    change: FileChange | None = None
    names: list[str] = field(default_factory=list)
    unreached: list[Fork] = field(default_factory=list)
    error: InputError | None = None


def record(stage: Stage, planned: Stage, now: float) -> Recording:
    """`planned` is the plugin once every fix is made, which shows what the answer is. Raises `InputError`."""
    suite = load_suite(stage.catalog.snapshot, stage.file.path)
    forks, explorer = _forks(stage), Explorer(stage, planned, now)
    reached = _reached_by(suite, stage) if suite else set()
    recording, drafts = Recording(stage.file.path), list[Draft]()
    names = [each.name for each in suite.tests] if suite else []
    for inputs, player in explorer.plays():
        new = [each for each in player.taken if each not in reached]
        if new or not names:
            reached.update(new)
            inputs, player = explorer.with_empty_fields_filled(inputs, player) or (inputs, player)
            names.append(_name([forks[each].label for each in new], names))
            recording.names.append(names[-1])
            refuses = dict(_refused(explorer, inputs)) if len(names) == 1 else {}
            drafts.append(
                _test(
                    names[-1],
                    inputs,
                    player,
                    _answer(player, planned),
                    refuses,
                    now if stage.reads_the_clock else None,
                )
            )
        if names and forks.keys() <= reached:
            break
    recording.unreached = [fork for branch, fork in forks.items() if branch not in reached]
    if explorer.obstacle and (recording.unreached or not names):
        file = stage.catalog.file(explorer.obstacle.path) or stage.file
        recording.error = file.document.error(
            explorer.obstacle.node.lead, f"this cannot be run: {explorer.obstacle}"
        )
    elif not names:
        recording.error = InputError(
            stage.file.path,
            "no answers were found with which it runs to its end; write its first test by hand",
        )
    recording.change = _written(stage, suite, drafts) if drafts else None
    return recording


def _forks(stage: Stage) -> dict[Case | Branch, Fork]:
    def label(condition: Mapper | None, others: Sequence[Case] | Sequence[Branch]) -> str:
        texts = [
            " ".join(getattr(each, "text", "").split())
            for each in ([condition] if condition else [one.condition for one in others[:-1]])
        ]
        return (
            f"when {texts[0]}"
            if condition
            else f"unless {texts[0]}"
            if len(texts) == 1
            else "when no case holds"
        )

    found: dict[Case | Branch, Fork] = {}
    for decision in (each for each in walk_blocks(stage.process.blocks) if isinstance(each, Decision)):
        found |= {
            each: Fork(stage.file.path, each.node or decision.node, label(each.condition, decision.cases))
            for each in decision.cases
        }
    for callee in stage.callees:
        for step in (each for each in walk_steps(callee.steps) if each.kind in ("switch", "try_catch")):
            for each in step.branches if step.kind == "switch" else step.branches[1:]:
                text = (
                    label(each.condition, step.branches)
                    if step.kind == "switch"
                    else "when a failure is caught"
                )
                found[each] = Fork(
                    callee.document.path, (each.condition and each.condition.node) or step.node, text
                )
    return found


def _reached_by(suite: Suite, stage: Stage) -> set[Case | Branch]:
    found: set[Case | Branch] = set()
    for test in suite.tests:
        player = Player(stage.catalog, stage.conversation_of(test, suite))
        with suppress(CannotPlay):
            player.play(stage.process, stage.file.path)
        found.update(player.taken)
    return found


def _name(labels: Sequence[str], taken: Sequence[str]) -> str:
    name = (
        shorten(labels[-1].replace("data.", ""), _LONGEST_NAME, placeholder=" ...")
        if labels
        else "from start to end"
    )
    return next(
        each
        for each in (name, *(f"{name} ({number})" for number in range(2, len(taken) + 3)))
        if each not in taken
    )


def _leaves(log: Sequence[Happening]) -> Iterator[list[Value]]:
    """For each field of the outputs, its values that are not empty."""
    for output in (each.value for each in log if each.kind == "shows"):
        for path, values in {(): [output], **field_values(output)}.items():
            if set(path).isdisjoint(INSTRUCTION_KEYS):
                yield [each for each in values if not isinstance(each, dict | list | None) and each != ""]


def _answer(player: Player, planned: Stage) -> list[Value]:
    """One value of each field that stays, and the words of each message."""
    today = {compact_json(each) for values in _leaves(player.log) for each in values}
    flags = Counter(
        each for values in _leaves(player.log) for each in {one for one in values if isinstance(one, bool)}
    )
    today -= {
        compact_json(flag) for flag, count in flags.items() if count > 1
    }  # it would not tell which field is meant
    log = player.log
    with suppress(CannotPlay):
        log = Player(planned.catalog, player.conversation).play(planned.process, planned.file.path)
    # What stays only to be passed to a later call is no part of the answer.
    first = next((at for at, each in enumerate(log) if each.kind == "shows"), 0)
    passed = {
        compact_json(value)
        for each in log[first:]
        if each.kind == "calls"
        for values in field_values(each.value).values()
        for value in values
    }
    last = [each for each in log if each.kind == "shows"][-1:]
    today -= passed - {compact_json(each) for values in _leaves(last) for each in values}
    found: dict[str, Value] = {}
    for values in reversed(list(_leaves(log))):
        # A value that another field has too would not be missed.
        unused = (each for each in values if compact_json(each) in today and compact_json(each) not in found)
        found |= {compact_json(each): each for each in list(unused)[:1]}
    messages = (
        each.value.strip() for each in player.log if each.kind in MESSAGES and isinstance(each.value, str)
    )
    return [*reversed(list(found.values())[:_MOST_SEEN]), *filter(None, messages)]


def _refused(explorer: Explorer, inputs: Inputs) -> Iterator[tuple[str, list[Value]]]:
    """For each part of a rule, a value that it keeps out, and that as few other parts do as possible."""
    for slot in explorer.stage.process.slots.values():
        rule = slot.policy.rule if slot.policy else None
        if not isinstance(rule, Expression):
            continue
        parts = conjuncts(rule.tree)
        with suppress(CannotPlay):
            values = [
                each for each in values_for(slot, 0, explorer.now) if not explorer.accepts(slot, each, inputs)
            ]
            failing = [
                (each, [part for part in parts if not _holds(part, each, inputs, explorer.now)])
                for each in values
            ]
            ranked = sorted(failing, key=lambda each: len(each[1]))
            chosen = (next(([value] for value, failed in ranked if part in failed), []) for part in parts)
            if found := list({compact_json(each): each for one in chosen for each in one}.values()):
                yield slot.name, found


def _holds(part: Expr, value: Value, inputs: Inputs, now: float) -> bool:
    try:
        return evaluate(part, Scope({"value": value, "meta_info": {"user": inputs.user}}, now)) is True
    except CannotDetermine:
        return False


def _test(
    name: str,
    inputs: Inputs,
    player: Player,
    sees: list[Value],
    refuses: dict[str, list[Value]],
    now: float | None,
) -> Draft:
    log = player.log
    asked = {each.subject for each in log if each.kind == "asks"}
    calls = [each for each in log if each.kind == "calls"]
    unconfirmed = {each.subject for each in unconfirmed_calls(log)}
    confirmed = dict.fromkeys(
        each.subject for each in calls if each.subject not in unconfirmed and _is_covered(each, log)
    )
    expect = {
        "calls": [
            {each.subject: each.value} if each.value and isinstance(each.value, dict) else each.subject
            for each in calls
        ],
        **{
            key: value
            for key, value in (("confirms", list(confirmed)), ("sees", sees), ("refuses", refuses))
            if value
        },
        "max_tokens": int(size_of(log) * _ROOM) + 10,
    }
    test = {
        "name": name,
        "now": now and datetime.fromtimestamp(now, UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "slots": {key: value for key, value in inputs.slots.items() if key in asked},
        "user": inputs.user,
        "replies": {
            key: value for key, value in inputs.replies.items() if any(each.subject == key for each in calls)
        },
    }
    return _draft({**{key: value for key, value in test.items() if value}, "expect": expect})


def _is_covered(call: Happening, log: Sequence[Happening]) -> bool:
    """By the confirmation of its own activity. One that only follows another's may be moved by a fold."""
    at = next(at for at, each in enumerate(log) if each is call)
    start = max((place for place in range(at) if log[place].kind == "shows"), default=-1)
    return any(each.kind == "confirms" for each in log[start + 1 : at])


def _draft(value: Value) -> Draft:
    if isinstance(value, abc.Mapping):
        return {key: _draft(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_draft, value))
    return value if isinstance(value, str) else Bare(compact_json(value))


def _written(stage: Stage, suite: Suite | None, drafts: list[Draft]) -> FileChange:
    path = suite_path(stage.catalog.snapshot, stage.file.path)
    before = stage.catalog.snapshot.read(path)
    roots = (root for root in (suite.document.roots if suite else ()) if isinstance(root, Mapping))
    listed = next((root.entries["tests"] for root in roots if "tests" in root.entries), None)
    if suite is None or listed is None:
        lines = [_HEADER, *emitter_for(Style()).block({"tests": drafts}), ""]
        return FileChange(
            path, before, (before + b"\n" if before else b"") + "\n".join(lines).encode(errors="replace")
        )
    last = getattr(listed, "children", [])[-1:]
    edits: list[Edit] = [Insert(last[0], each) for each in drafts] if last else [Set(listed, drafts)]
    try:
        return FileChange(
            path, before, rewrite(suite.document, [prepare(suite.document, edits)]).document.to_bytes()
        )
    except EditError as error:
        raise InputError(path, f"no test was added, since {error}") from error
