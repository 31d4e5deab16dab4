"""A rule between two slots. A policy may see only its own, so the rule becomes a decision with a message."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

from refactorer.engine.rules import Context, Finding, Fix
from refactorer.english.constraints import Pattern, Relative
from refactorer.english.sentences import quoted
from refactorer.english.topic import Topic
from refactorer.english.words import counted, words
from refactorer.expr.printer import print_path
from refactorer.expr.references import references
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.values import Value
from refactorer.model.process import Block, Decision, Process, walk_blocks
from refactorer.model.slots import Slot
from refactorer.policies.doubts import doubts_about
from refactorer.policies.extraction import Extraction
from refactorer.policies.slots import slot_named, topic_of
from refactorer.policies.writer import TRIAL_TIME
from refactorer.source.edits import Draft, Edit, Inline, Insert, Moved, Remove
from refactorer.tokens.savings import Cost, Saving
from refactorer.verify.claims import AddedCheck
from refactorer.workspace.risks import Reason, Risk

_SECONDS_IN = {"minute": 60, "hour": 3600, "day": 86400, "week": 604800}
_STOPS = Reason(
    Risk.changes_dialogue, "on values that break the rule, the user gets a message and the plugin stops"
)
_WORDS = {
    True: {
        ("min", True): "after",
        ("min", False): "on or after",
        ("max", True): "before",
        ("max", False): "on or before",
    },
    False: {
        ("min", True): "more than",
        ("min", False): "at least",
        ("max", True): "less than",
        ("max", False): "at most",
    },
}


@dataclass(frozen=True)
class _Check:
    slot: Slot
    other: Slot
    limit: Relative
    is_of_times: bool

    @property
    def offset(self) -> float:
        return self.limit.amount * (
            _SECONDS_IN[self.limit.unit] if self.is_of_times and self.limit.amount else 1
        )

    @property
    def condition(self) -> str:
        """It is true where the rule is broken."""
        paths = [print_path(("data", each.name)) for each in (self.slot, self.other)]
        own, other = (f"$PARSE_TIME({each})" if self.is_of_times else each for each in paths)
        size = f"{abs(self.limit.amount):g}" + (
            f" * {_SECONDS_IN[self.limit.unit]}" if self.is_of_times and self.offset else ""
        )
        shift = f" {'+' if self.offset > 0 else '-'} {size}" * bool(self.offset)
        broken = f"{own} {'<' if self.limit.side == 'min' else '>'}{'=' * self.limit.strict} {other}{shift}"
        optional = [
            f"{path} == NULL"
            for path, each in zip(paths, (self.slot, self.other), strict=True)
            if each.fallback
        ]
        return f"IF {' OR '.join(optional)} THEN FALSE ELSE {broken}" if optional else broken

    @property
    def message(self) -> str:
        limit, (own, other) = self.limit, (" ".join(words(each.name)) for each in (self.slot, self.other))
        relation = _WORDS[self.is_of_times][limit.side, limit.strict]
        if limit.amount:
            side = limit.side if limit.amount > 0 else "min" if limit.side == "max" else "max"
            distance = (
                counted(abs(limit.amount), limit.unit) if self.is_of_times else f"{abs(limit.amount):g}"
            )
            relation = (
                f"{_WORDS[False][side, limit.strict]} {distance} {'after' if limit.amount > 0 else 'before'}"
            )
        return f"The {own} must be {relation} the {other}. Please start again."

    def values(self, steps_outside: int) -> dict[str, Value]:
        """With 0, the last that the rule accepts."""
        outward = (steps_outside - self.limit.strict) * (1 if self.limit.side == "max" else -1)
        if not self.is_of_times:
            return {self.other.name: 100, self.slot.name: 100 + self.offset + outward}
        moment = TRIAL_TIME + timedelta(seconds=self.offset + 60 * outward)
        return {self.other.name: TRIAL_TIME.isoformat(), self.slot.name: moment.isoformat()}


def across_slots(context: Context, process: Process, extraction: Extraction) -> Iterator[Finding]:
    slot = extraction.slot
    stated = [
        (clause, each)
        for clause, one in extraction.statements.items()
        for each in one.constraints
        if isinstance(each, Relative)
    ]
    if not stated or slot.description is None:
        return
    said = extraction.topic.text[stated[0][0].span[0] : stated[-1][0].span[1]]
    message = f"Nothing enforces {quoted(said)} in the description of `{slot.name}`."
    try:
        checks = list(_checks(process, extraction.topic, slot, [limit for _, limit in stated]))
        if fix := _fix(context, process, checks, list(doubts_about(extraction))):
            yield Finding(
                slot.description,
                f"{message} A policy may not see other slots, so this needs a decision policy.",
                "info",
                fix,
            )
    except CannotRewrite as reason:
        yield Finding(slot.description, f"{message} {reason}.", "info")


def _checks(process: Process, topic: Topic, slot: Slot, limits: Sequence[Relative]) -> Iterator[_Check]:
    named = next((each.other for each in limits if each.other), "")
    for limit in limits:
        named = limit.other or named
        other = slot_named(named, slot, process)
        if other is None:
            raise CannotRewrite(
                f"No one slot is called {quoted(named)}. Use the slot's name, or check it in an action"
                if named
                else "It does not say from what it counts. Name that slot"
            )
        pair = (topic, topic_of(other))
        is_of_times = all(each.kind == "text" and each.is_about_time for each in pair)
        if any(each.is_list for each in pair) or not (is_of_times or all(each.is_numeric for each in pair)):
            raise CannotRewrite(
                f"`{slot.name}` and `{other.name}` are not both numbers or both dates, so they cannot be compared"
            )
        if limit.amount and (limit.unit not in _SECONDS_IN if is_of_times else bool(limit.unit)):
            raise CannotRewrite(
                "The distance has no unit that is understood. Give it in days, or for numbers with none"
            )
        if is_of_times and any(_time_kinds(each) - {"day", "moment", "either"} for each in pair):
            raise CannotRewrite(
                "The platform is only known to compare dates that are written as YYYY-MM-DD. Ask for that format"
            )
        yield _Check(slot, other, limit, is_of_times)


def _time_kinds(topic: Topic) -> set[str]:
    patterns = (each for clause in topic.clauses for each in clause.constraints if isinstance(each, Pattern))
    return {each.time_kind for each in patterns if each.time_kind}


def _fix(
    context: Context, process: Process, checks: Sequence[_Check], doubts: Sequence[Reason]
) -> Fix | None:
    """None if a decision compares the two already."""
    other, flow = checks[0].other, context.flow(process)
    checks = [each for each in checks if each.other is other]
    names = {checks[0].slot.name, other.name}
    blocks = list(walk_blocks(process.blocks))
    conditions = (
        case.condition
        for each in blocks
        if isinstance(each, Decision)
        for case in each.cases
        if case.condition
    )
    if any(
        names <= {each.path[1] for each in references(condition) if each.path[1:]} for condition in conditions
    ):
        return None
    places = [
        block
        for block in blocks
        if not names.isdisjoint(flow.new_slots[block])
        and all(name in block.required_slots or flow.is_collected_before(name, block) for name in names)
    ]
    if not places or any(block.node.parent is None for block in places):
        raise CannotRewrite(
            f"It belongs in a decision policy, but no list of activities here requires `{other.name}` too"
        )
    is_untested = checks[0].is_of_times and not all(
        _time_kinds(topic_of(each)) for each in (checks[0].slot, other)
    )
    unproven = Reason(
        Risk.unproven, "no date format is asked for, and the decision fails on any but YYYY-MM-DD"
    )
    passing = [values for each in checks if len(checks) == 1 or each.offset for values in [each.values(0)]]
    return Fix(
        title=f"Compare `{checks[0].slot.name}` with `{other.name}` in a decision policy",
        edits=[edit for block in places for edit in _inserted_before(context, block, checks)],
        saving=Saving(Cost.exactly(0), Cost.exactly(0), "counted"),
        risks=[_STOPS, *[unproven] * is_untested, *doubts],
        notes=["The words stay in the description, so that the model asks for values that pass."],
        claims=[AddedCheck(block.node, [each.values(1) for each in checks], passing) for block in places],
    )


def _inserted_before(context: Context, block: Block, checks: Sequence[_Check]) -> list[Edit]:
    cases: list[Draft] = [
        {
            "condition": each.condition,
            "activities": [{"content_activity": {"text": each.message}}, {"exit": {}}],
        }
        for each in checks
    ]
    decision: Draft = {"decision_policy": {"required_slots": Inline(block.required_slots), "cases": cases}}
    assert block.node.parent is not None
    siblings = block.node.parent.children
    if position := siblings.index(block.node):
        return [Insert(siblings[position - 1], decision)]
    return [
        Remove(block.node, moved=True),
        Insert(block.node, decision),
        Insert(block.node, Moved(context.file.document, block.node)),
    ]
