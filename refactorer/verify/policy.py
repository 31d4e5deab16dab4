"""The policy claim: the rule that was written is run on the values that the description speaks of."""

import contextlib
from collections.abc import Iterator, Sequence

from refactorer.english.tokens import tokenize
from refactorer.expr.evaluator import Scope, evaluate
from refactorer.expr.mappers import Expression
from refactorer.expr.printer import print_expression
from refactorer.expr.tree import Binary, Expr, ListOf, Name, Number, Text, ungrouped, walk
from refactorer.expr.values import CannotDetermine, Value
from refactorer.model.slots import Slot
from refactorer.tokens.counting import compact_json
from refactorer.verify.claims import Breach, Policy, Span, Statement
from refactorer.verify.flow import blanked, description_of, words_in
from refactorer.verify.terms import Terms

_LONGEST_VALUE = 40


def check_policy(claim: Policy, old: Slot, new: Slot, terms: Terms) -> Iterator[Breach]:
    """`terms` are those of the plugin's run, in which its readers of the slot are found."""
    trial = _Trial(claim, old, new)
    for problem in (
        *trial.old_policy(),
        *trial.limits(),
        *trial.listed_values(),
        *trial.message(),
        *trial.examples(),
        *trial.readers(terms),
        *trial.lost_words(),
    ):
        yield Breach("policy", f"the policy of `{old.name}` {problem}")
    for number in trial.lost_numbers():
        yield Breach(
            "policy",
            f"{number} left the description of `{old.name}`, and is not in the rule",
            is_certain=False,
        )


class _Trial:
    def __init__(self, claim: Policy, old: Slot, new: Slot) -> None:
        self.claim, self.old, self.new = claim, old, new
        self.old_tests, self.tests = _tests(old), _tests(new)
        self.added = [test for test in self.tests if test not in self.old_tests]

    def lets_in(self, tests: Sequence[Expr], value: Value) -> bool:
        """Under either meaning that the last argument of `$MATCH` may have."""
        return all(
            self._passes(test, value, ignores_case) for test in tests for ignores_case in (False, True)
        )

    def keeps_out(self, tests: Sequence[Expr], value: Value) -> bool:
        return not all(self._passes(test, value, False) for test in tests)

    def _passes(self, test: Expr, value: Value, ignores_case: bool) -> bool:
        try:
            return evaluate(test, Scope({"value": value}, self.claim.now, ignores_case)) is True
        except CannotDetermine:
            return False

    def old_policy(self) -> Iterator[str]:
        if lost := [test for test in self.old_tests if test not in self.tests]:
            yield f"no longer tests `{print_expression(lost[0])}`"
        elif len(self.tests) > len(self.old_tests) + len(self.added):
            yield "repeats a test that it had"
        if _message(self.old) not in _message(self.new):
            yield "loses its error message"
        if self.added and _message(self.new) == _message(self.old):
            yield "does not tell the user of its new tests"

    def limits(self) -> Iterator[str]:
        for statement in self.claim.statements:
            for value in statement.keeps_out:
                if not self.keeps_out(self.tests, value):
                    yield f"accepts {_shown(value)}"
        # A value for one limit may trip another, so each test is tried alone.
        for test in (part for each in self.added for part in _without_exceptions(each)):
            if not any(self._enforces(test, statement) for statement in self.claim.statements):
                yield f"tests `{print_expression(test)}`, which is not what the description states"

    def _enforces(self, test: Expr, statement: Statement) -> bool:
        return (
            bool(statement.keeps_out or statement.lets_in)
            and all(self.lets_in([test], value) for value in statement.lets_in)
            and all(self.keeps_out([test], value) for value in statement.keeps_out)
        )

    def listed_values(self) -> Iterator[str]:
        stated = {str(value).lower() for each in self.claim.statements for value in _elements(each.lets_in)}
        lists = (part for test in self.added for part in walk(test) if isinstance(part, ListOf))
        for text in (part.value for each in lists for part in walk(each) if isinstance(part, Text)):
            if text.lower() not in stated:
                yield f"lists {_shown(text)}, which the description does not"

    def message(self) -> Iterator[str]:
        """The user is told the limits that are tested."""
        if any(each.is_about_time for each in self.claim.statements):
            return  # those are tested in seconds
        told = _numbers(_message(self.new).removeprefix(_message(self.old)))
        for limit in sorted({each for test in self.added for each in _limits(test)}):
            if told and told.isdisjoint({limit - 1, limit, limit + 1}):
                yield f"does not tell the user of its limit {limit}"

    def examples(self) -> Iterator[str]:
        groups = list(self.claim.examples)
        fallback = self.new.fallback
        if isinstance(fallback, Expression) and not any(
            isinstance(part, Name) for part in walk(fallback.tree)
        ):
            with contextlib.suppress(CannotDetermine):
                groups.append([evaluate(fallback.tree, Scope({}))])
        for values in groups:
            if not any(self.lets_in(self.added, value) for value in values):
                yield f"rejects {_shown(values[0])}, which the slot may hold"

    def readers(self, terms: Terms) -> Iterator[str]:
        """An expression that tests for one spelling of a listed value takes any other for something else."""
        listed = [value for statement in self.claim.statements for value in statement.lets_in]
        for text in _compared_with(self.old.name, terms):
            if self.lets_in(self.old_tests, text) and not self.lets_in(self.added, text):
                yield f"rejects {_shown(text)}, which the process tests for"
            for other in (
                {text.upper(), text.lower(), text.title()} - {text, *listed} if text in listed else ()
            ):
                if self.added and not self.keeps_out(self.tests, other):
                    yield f"accepts {_shown(other)}, which the process does not take for {_shown(text)}"

    def lost_words(self) -> Iterator[str]:
        """Only the words of an enforced statement may leave, and those that frame one."""
        enforced: list[Span] = [each.span for each in self.claim.statements if each.keeps_out]
        spans = [*enforced, *self.claim.framing] if enforced else []
        remaining = iter(words_in(description_of(self.new)))
        for word in words_in(blanked(description_of(self.old), spans)):
            if word not in remaining:
                yield f"does not enforce the words that left the description, such as “{word}”"
                return

    def lost_numbers(self) -> Iterator[float]:
        """A second opinion on how the limits were read, from the text alone."""
        times = [each.span for each in self.claim.statements if each.is_about_time]
        before = blanked(description_of(self.old), [*times, *self.claim.framing])
        written = {part.value for test in self.tests for part in walk(test) if isinstance(part, Number)}
        for number in sorted(_numbers(before) - _numbers(description_of(self.new))):
            if written.isdisjoint({number - 1, number, number + 1}):
                yield number


def _tests(slot: Slot) -> list[Expr]:
    rule = slot.policy.rule if slot.policy else None
    return _operands(rule.tree, "AND") if isinstance(rule, Expression) else []


def _operands(expr: Expr, operator: str) -> list[Expr]:
    expr = ungrouped(expr)
    if isinstance(expr, Binary) and expr.operator == operator:
        return [*_operands(expr.left, operator), *_operands(expr.right, operator)]
    return [expr]


def _without_exceptions(test: Expr) -> list[Expr]:
    """The tests in `value == 0 OR (...)`."""
    return _operands(_operands(test, "OR")[-1], "AND")


def _elements(values: Sequence[Value]) -> list[Value]:
    return [each for value in values for each in (value if isinstance(value, list) else [value])]


def _limits(test: Expr) -> list[float]:
    """Of the value or of its length. Zero may go without saying, as in "not empty"."""
    bounds = (each for each in walk(test) if isinstance(each, Binary) and each.operator[0] in "<>")
    return [each.right.value for each in bounds if isinstance(each.right, Number) and each.right.value > 1]


def _message(slot: Slot) -> str:
    return slot.policy.error_message.value.strip() if slot.policy and slot.policy.error_message else ""


def _compared_with(slot_name: str, terms: Terms) -> list[str]:
    slot = terms.make("input", slot_name)
    tests = (
        each for each in terms.made("binary") if each.label in ("==", "!=", "IN") and each.parts[0] is slot
    )
    others = (
        part for test in tests for part in (test.parts[1].parts if test.label == "IN" else test.parts[1:])
    )
    return sorted(
        {each.label[0] for each in others if each.kind == "constant" and isinstance(each.label[0], str)}
    )


def _numbers(text: str) -> set[float]:
    return {each.value for each in tokenize(text) if each.word == "<number>" and not each.text.isalpha()}


def _shown(value: Value) -> str:
    text = compact_json(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 3]}..."
