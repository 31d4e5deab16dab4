"""Decides which of a description's rules can be enforced without locking anyone out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations

from refactorer.english.clauses import Clause, Kind
from refactorer.english.constraints import Bound, Constraint, OneOf, Pattern, Relative, TimeBound, Unchecked
from refactorer.english.formats import ISO_DATE, ISO_DATE_OR_TIME
from refactorer.english.sentences import quoted
from refactorer.english.tokens import written
from refactorer.english.topic import Topic
from refactorer.english.vocabulary import first_phrase, phrase_at, phrases
from refactorer.english.words import singular
from refactorer.expr.mappers import Expression, Mapper
from refactorer.expr.tree import Binary, Expr, ListOf, Name, Text, ungrouped, walk
from refactorer.expr.values import Value
from refactorer.model.slots import Slot
from refactorer.policies.slots import topic_of
from refactorer.policies.statements import Statement, content_of, statements_of
from refactorer.policies.witnesses import Witness, described_witnesses, is_read_as_spelled, process_witnesses
from refactorer.policies.writer import IS_NULL, PolicyWriter, conjuncts, lets_in

_MOST_LISTED = 20
# Asks for a date, but accepts a time of day too, since nothing said that it may not have one.
_ANY_ISO_DATE = replace(ISO_DATE_OR_TIME, says=ISO_DATE.says, hint=ISO_DATE.hint, good=ISO_DATE.good)


@dataclass
class Extraction:
    slot: Slot
    topic: Topic
    statements: dict[Clause, Statement]
    writer: PolicyWriter
    new: list[Constraint] = field(default_factory=list)  # to add to the policy
    enforced: set[Constraint] = field(default_factory=set)  # by the policy, once those are added
    refused: dict[Constraint, str] = field(default_factory=dict)  # each with why
    exceptions: list[Value] = field(default_factory=list)  # let in whatever the new tests say
    assumed_format: Pattern | None = None  # needed to compare dates, though not stated
    witnesses: list[Witness] = field(default_factory=list)  # values that must still get in

    def spent(self, is_exact: bool = False, drops_lists: bool = False) -> dict[Clause, list[str]]:
        """The clauses whose words may go, each with the hints that the model still needs in their place."""
        found: dict[Clause, list[str]] = {}
        is_all_enforced = bool(self.enforced) and not self.refused
        for clause in self.topic.clauses:
            statement = self.statements.get(clause, Statement(clause))
            is_carried = (
                statement.is_about_the_slot
                and not statement.refusal
                and all(each in self.enforced or _is_idle(each) for each in statement.constraints)
            )
            is_loose = any(map(self.writer.is_loose, statement.constraints))
            is_all_enforced &= is_carried and clause.kind not in (Kind.unread, Kind.requirement)
            # What says to ask again may be about any rule before it, but "the room is blocked" is about none.
            is_about_them = is_all_enforced and self.topic.is_called(
                content_of(clause.subject)[-1:], anywhere=True
            )
            if is_about_them if clause.kind is Kind.ask_again else is_carried and statement.constraints:
                hints = [
                    _hint(each)
                    for each in statement.constraints
                    if not (drops_lists and isinstance(each, OneOf))
                ]
                is_needed = clause.kind is Kind.rule and (
                    clause.is_fused or statement.says_more or None in hints or (is_exact and is_loose)
                )
                is_needed |= clause.kind is Kind.ask_again and any(each is None or each for each in hints)
                found |= {} if is_needed else {clause: list(filter(None, hints))}
        return found

    def unaccounted(self) -> Iterator[Clause]:
        """Those that were not read, or are about something else. Any of them may be an exception to a rule."""
        for clause in self.topic.clauses:
            statement = self.statements.get(clause)
            is_no_rule = statement is not None and not (statement.constraints or statement.is_about_the_slot)
            subject = content_of(clause.subject)
            # "The hiring manager must attend" adds a demand, and "Rehires must keep their date" an exception.
            is_of_one_thing = (
                clause.kind is Kind.requirement
                and clause.subject[:1] == ("the",)
                and all(singular(word) == word for word in subject)
                and not first_phrase("GIVE", clause.words)
            )
            is_foreign = clause.kind in (Kind.requirement, Kind.optional) and not (
                is_of_one_thing or self.topic.is_called(subject, anywhere=True)
            )
            is_untried = (
                clause.kind is Kind.behaviour
                and clause.values
                and (self.topic.is_list or not self.topic.is_numeric)
            )
            if clause.kind is Kind.unread or is_no_rule or is_foreign or is_untried:
                yield clause


def _hint(constraint: Constraint) -> str | None:
    """None if only its own words can say it."""
    if isinstance(constraint, TimeBound):
        return None if constraint.says else ""
    if isinstance(constraint, Pattern | OneOf):
        is_consent = isinstance(constraint, OneOf) and isinstance(constraint.values[0], bool)
        return constraint.hint or ("" if is_consent else None)
    return getattr(constraint, "hint", "")


def extract(slot: Slot, mappers: Sequence[Mapper], utc_offsets: tuple[float, float]) -> Extraction:
    """`mappers` are all those of the slot's file."""
    topic = topic_of(slot)
    statements = {each.clause: each for each in statements_of(topic)}
    found = dict.fromkeys(constraint for each in statements.values() for constraint in each.constraints)
    stated = [each for each in found if not (_is_idle(each) or isinstance(each, Relative | Unchecked))]
    stated += _multiples(list(found))
    if not stated:
        return Extraction(slot, topic, statements, PolicyWriter(topic, utc_offsets, "day"))
    formats = [each for each in stated if isinstance(each, Pattern) and each.time_kind]
    if ISO_DATE in formats and ISO_DATE_OR_TIME in formats and not topic.has_time_of_day:
        formats = [ISO_DATE]
    assumed = (
        None
        if formats or topic.is_unix_time
        else ISO_DATE_OR_TIME
        if topic.has_time_of_day
        else _ANY_ISO_DATE
    )
    time_format = formats[0] if formats else assumed
    is_read_exactly = is_read_as_spelled(slot, mappers) and not topic.says("ANY_CASE")
    time_kind, may_have_zone = (
        (time_format.time_kind, "Z" in time_format.regex) if time_format else ("unix", False)
    )
    writer = PolicyWriter(topic, utc_offsets, time_kind, may_have_zone, is_read_exactly)
    result = Extraction(slot, topic, statements, writer)
    witnesses = [*described_witnesses(topic), *process_witnesses(slot, mappers)]
    exceptions = [each.values[0] for each in witnesses if each.is_exception]
    if topic.kind == "text" and not topic.is_list and topic.is_optional:
        if Bound("length", "min", 1) in stated:
            witnesses.append(
                Witness(("",), "an empty value, though the description says that it is optional")
            )
        else:
            exceptions.append("")
    witnesses = [each for each in witnesses if each.values[0] not in exceptions]
    result.witnesses = witnesses
    general = _general_objection(result, stated)
    # A format comes first: the tests after it may rely on it.
    for constraint in sorted(
        stated, key=lambda each: (not isinstance(each, Pattern), _is_a_sign(each, stated))
    ):
        if reason := general or _objection(result, constraint, witnesses, time_format, assumed):
            result.refused[constraint] = reason
            continue
        result.enforced.add(constraint)
        if not (_is_implied(constraint, result.new) or _is_enforced_already(result, constraint)):
            result.new.append(constraint)
    _refuse_halves(result)
    if assumed and any(isinstance(each, TimeBound) for each in result.new):
        result.assumed_format = assumed
        result.new.insert(0, assumed)
    tests = [writer.test(constraint) for constraint in result.new]
    result.exceptions = [
        each for each in dict.fromkeys(exceptions) if not all(lets_in(test, each) for test in tests)
    ]
    return result


def _multiples(stated: Sequence[Constraint]) -> Iterator[OneOf]:
    """The platform has no remainder, but a few multiples between two limits can be listed."""
    ends = {each.side: each.limit for each in stated if isinstance(each, Bound) and each.measure == "value"}
    for step in (each.step for each in stated if isinstance(each, Unchecked) and len(ends) == 2):
        if (
            isinstance(step, int)
            and step > 1
            and ends["min"] % step == 0
            and 0 < ends["max"] - ends["min"] < _MOST_LISTED * step
        ):
            yield OneOf(tuple(range(int(ends["min"]), int(ends["max"]) + 1, step)))


def _refuse_halves(result: Extraction) -> None:
    """The two ends of a range stand or fall together: if one is a misreading, so may the other be."""
    for statement in result.statements.values():
        ends = [each for each in statement.constraints if isinstance(each, Bound)]
        reason = next((result.refused[each] for each in ends if each in result.refused), None)
        for end in ends if reason else ():
            if end in result.new:
                result.new.remove(end)
                result.enforced.remove(end)
                result.refused[end] = str(reason)


def _is_a_sign(constraint: Constraint, stated: Sequence[Constraint]) -> bool:
    """Whether it only says "positive", beside a higher minimum."""
    return isinstance(constraint, Bound) and constraint.limit <= 1 and _is_implied(constraint, stated)


def _is_implied(constraint: Constraint, others: Sequence[Constraint]) -> bool:
    return isinstance(constraint, Bound) and any(
        isinstance(each, Bound)
        and (each.measure, each.side, constraint.side) == (constraint.measure, "min", "min")
        and each.limit > constraint.limit
        for each in others
    )


def _is_idle(constraint: Constraint) -> bool:
    return constraint in (Bound("length", "min", 0), Bound("count", "min", 0))


def existing_rule(slot: Slot) -> Expr | None:
    return slot.policy.rule.tree if slot.policy and isinstance(slot.policy.rule, Expression) else None


def _general_objection(result: Extraction, stated: Sequence[Constraint]) -> str | None:
    slot = result.slot
    if slot.policy and slot.policy.rule and existing_rule(slot) is None:
        return "the slot's existing rule does not parse"
    if slip := next((key for key in slot.unknown_keys if key.meant), None):
        return f"the slot's key `{slip.node.name}` may be meant as `{slip.meant}`"
    for clause in result.unaccounted():
        widens = first_phrase("WIDENS", (*clause.joint, *clause.words)) and not phrase_at(
            "ONLY_NEEDED", clause.words
        )
        if widens or phrases("SYMBOL").issuperset(clause.words):
            return f"{quoted(written(clause.sentence.tokens))} may be an exception"
    listed = [value for each in stated if isinstance(each, OneOf) for value in each.values]
    tests = [result.writer.test(each) for each in stated if isinstance(each, Pattern)]
    # A limit for some cases, beside one that seems to be for all, shows that the limit varies.
    others = [
        each.clause for each in result.statements.values() if each.refusal and not each.is_about_the_slot
    ]
    limits = [each for clause in others for each in clause.constraints if isinstance(each, Bound)]
    if (
        _contradict([*stated, *limits])
        or _shut_each_other_out(stated)
        or any(lets_in(test, _as_value(result, value)) is False for test in tests for value in listed)
    ):
        return "the description's rules disagree with each other"
    return None


def _shut_each_other_out(stated: Sequence[Constraint]) -> bool:
    """As "starts with +" and "digits only" do. It is tried on the parts of their examples."""
    patterns = [each for each in stated if isinstance(each, Pattern) and each.good and not each.forbidden]
    return any(
        not any(
            re.search(any_length, text) and re.search(other.regex, text)
            for text in (characters.good, *_parts_of(other.good))
        )
        for characters, other in permutations(patterns, 2)
        if (counted := re.fullmatch(r"(\^\[[^]]+\])(\*|\{[0-9,]+\})\$", characters.regex))
        for any_length in [f"{counted[1]}*$"]
    )


def _parts_of(example: str) -> Iterator[str]:
    for cut in range(len(example)):
        for part in (example[cut:], example[: cut + 1], example[cut]):
            yield from (part, part.upper(), part.lower())


def _contradict(stated: Sequence[Constraint]) -> bool:
    """Two limits on one side, two lists or two layouts are probably for different cases."""
    kinds: list[object] = [
        (each.measure, each.side) for each in stated if isinstance(each, Bound) and each.limit > 1
    ]
    kinds += [each.side for each in stated if isinstance(each, TimeBound) and each.amount]
    kinds += ["list" for each in stated if isinstance(each, OneOf)]
    whole = [each for each in stated if isinstance(each, Pattern) and each.regex[0] + each.regex[-1] == "^$"]
    kinds += ["layout" for each in whole if each != ISO_DATE_OR_TIME and not each.regex.endswith("*$")]
    affixes = (each.says.split() for each in stated if isinstance(each, Pattern))
    kinds += [words[0] for words in affixes if words[:2] in (["start", "with"], ["end", "with"])]
    if len(kinds) != len(set(kinds)):
        return True
    ranges = [
        (each.measure, each.side, each.limit)
        if isinstance(each, Bound)
        else (each.unit, each.side, each.amount)
        for each in stated
        if isinstance(each, Bound) or (isinstance(each, TimeBound) and not each.date)
    ]
    return any(
        a[0] == b[0] and (a[1], b[1]) == ("min", "max") and a[2] > b[2] for a in ranges for b in ranges
    )


def _objection(
    result: Extraction,
    constraint: Constraint,
    witnesses: list[Witness],
    time_format: Pattern | None,
    assumed: Pattern | None,
) -> str | None:
    writer, existing = result.writer, existing_rule(result.slot)
    if isinstance(constraint, TimeBound):
        has_unread_format = assumed and any(
            not {"format", "<layout>", "unix", "epoch"}.isdisjoint(each.words)
            for each in result.topic.clauses
        )
        if writer.time_kind == "other" or time_format in result.refused or has_unread_format:
            return "the platform is only known to compare dates that are written as YYYY-MM-DD"
        if assumed is None:
            return None  # examples age, so they are no evidence against a limit that moves
        return _objection(result, assumed, witnesses, None, assumed)
    test = writer.test(constraint)
    if not writer.probes(constraint)[1]:
        return "its limit is too large to be tried"
    is_tested = any(each.is_compared and isinstance(each.values[0], str) for each in witnesses)
    if isinstance(constraint, OneOf) and is_tested and result.topic.says("ANY_CASE"):
        return "the description says that case does not matter, but the process tests for one spelling"
    if isinstance(constraint, Pattern) and result.topic.says("ANY_CASE") and constraint.good:
        other_case = _as_value(result, constraint.good.swapcase())
        if not constraint.time_kind and lets_in(test, other_case) is False:
            return "the description says that case does not matter, and a pattern may not ignore it"
    is_size = isinstance(constraint, Bound) and constraint.measure == "count"
    for witness in witnesses:
        is_lone_element = is_size and witness.values[0] != []
        if not is_lone_element and not any(lets_in(test, value) for value in witness.values):
            return f"it would refuse {witness.source}"
    if existing and not _requires(existing, test):
        listed = _listed_values(existing)
        if listed and (
            isinstance(constraint, OneOf) or not all(lets_in(test, _as_value(result, v)) for v in listed)
        ):
            return "the slot's policy already lists the allowed values, and is not narrowed"
        inside = writer.probes(constraint)[0]
        has_pattern = any(isinstance(part, Text) and part.value.startswith("^") for part in walk(existing))
        if (
            isinstance(constraint, Pattern | OneOf)
            and has_pattern
            and not any(lets_in(existing, v) for v in inside)
        ):
            return "the slot's policy already asks for another format"
    return None


def _requires(rule: Expr, test: Expr) -> bool:
    """Whether the test is one that the rule makes, of every value or of every one but a few."""
    test = ungrouped(test)
    for part in conjuncts(rule):
        is_optional = isinstance(part, Binary) and part.operator == "OR" and _is_one_value(part.left)
        made = conjuncts(part.right) if is_optional and isinstance(part, Binary) else [part]
        is_a_limit = isinstance(test, Binary) and test.operator in ("<=", ">=")
        if test in made or (is_a_limit and isinstance(test, Binary) and replace(test, operator="==") in made):
            return True
    return False


def _is_one_value(test: Expr) -> bool:
    if isinstance(test, Binary) and test.operator == "OR":
        return _is_one_value(test.left) and _is_one_value(test.right)
    return isinstance(test, Binary) and test.operator == "==" and test.left == IS_NULL.left


def _as_value(result: Extraction, element: object) -> object:
    return [element] if result.topic.is_list else element


def _reads_the_value(expr: Expr) -> bool:
    return any(isinstance(part, Name) and part.name != "meta_info" for part in walk(expr))


def _listed_values(rule: Expr) -> list[object]:
    tests = [part for part in walk(rule) if isinstance(part, Binary) and _reads_the_value(part.left)]
    options = [
        item
        for test in tests
        if test.operator == "IN" and isinstance(test.right, ListOf)
        for item in test.right.items
    ]
    options += [test.right for test in tests if test.operator == "==" and isinstance(test.right, Text)]
    return [getattr(option, "value", None) for option in options]


def _is_enforced_already(result: Extraction, constraint: Constraint) -> bool:
    """By the slot's policy, or by a test that has just been added to it."""
    existing = existing_rule(result.slot)
    test = result.writer.test(constraint)
    if existing is None:
        return constraint == ISO_DATE_OR_TIME and ISO_DATE in result.new
    if _requires(existing, test):
        return True
    inside, outside = result.writer.probes(constraint)
    # One test of the policy must take the value inside the limit and refuse the one outside.
    return bool(inside and outside) and any(
        lets_in(part, inside[0]) is not None
        and all(lets_in(part, value) is False for value in outside)
        and _is_same_kind(part, test)
        for part in conjuncts(existing)
    )


def _is_same_kind(existing: Expr, test: Expr) -> bool:
    """Whether both compare the same thing in the same direction, so that one probe speaks for all values."""
    if not (isinstance(existing, Binary) and isinstance(test, Binary)):
        return False
    return (
        _spelled_alike(existing.left) == _spelled_alike(test.left)
        and existing.operator[0] == test.operator[0]
    )


def _spelled_alike(expr: Expr) -> list[object]:
    """`$LENGTH(value)` and `value.$LENGTH()` give the same, and so do two `$MATCH` tests."""
    return [getattr(part, "function", None) or getattr(part, "name", None) for part in walk(expr)]
