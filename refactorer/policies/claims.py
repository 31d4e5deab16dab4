"""What a fix that moves rules out of a description claims."""

import re
from collections.abc import Iterator, Sequence

from refactorer.english.clauses import Kind
from refactorer.english.constraints import Bound, Constraint, OneOf, Pattern, TimeBound
from refactorer.expr.values import Value
from refactorer.policies.extraction import Extraction
from refactorer.policies.writer import TRIAL_TIME
from refactorer.verify.claims import Policy, Rewording, Span, Statement


def policy_claim(extraction: Extraction) -> Policy:
    statements = [_statement(extraction, span, constraint) for span, constraint in _enforced(extraction)]
    if extraction.assumed_format:
        statements.append(_statement(extraction, (0, 0), extraction.assumed_format))
    has_times = any(each.is_about_time for each in statements)
    examples = [[each] for each in extraction.exceptions]
    # Examples age, so they say nothing of a limit that moves.
    for values in (list(each.values) for each in extraction.witnesses if not has_times):
        is_an_element = extraction.topic.is_list and values[0] != []
        examples += [] if is_an_element else [values]
    return Policy(
        extraction.slot.node, statements, list(_framing(extraction)), examples, TRIAL_TIME.timestamp()
    )


def rewording_claim(extraction: Extraction, added: Sequence[str] = ()) -> Rewording:
    removes = [*(span for span, _ in _enforced(extraction)), *_framing(extraction)]
    hints = [hint for each in extraction.spent().values() for hint in each]
    return Rewording(extraction.slot.node, removes, [*hints, *added])


def _enforced(extraction: Extraction) -> Iterator[tuple[Span, Constraint]]:
    spent = extraction.spent()
    for clause, statement in extraction.statements.items():
        span = clause.span if clause in spent or _is_a_list(statement.constraints) else (0, 0)
        yield from ((span, each) for each in statement.constraints if each in extraction.enforced)


def _is_a_list(constraints: Sequence[Constraint]) -> bool:
    return all(isinstance(each, OneOf) for each in constraints)


def _statement(extraction: Extraction, span: Span, constraint: Constraint) -> Statement:
    inside, outside = extraction.writer.probes(constraint)
    outside = [_past_exceptions(value, constraint, extraction.exceptions) for value in outside]
    if isinstance(constraint, Pattern) and constraint.good and not constraint.forbidden:
        for text in _near(constraint.good):
            values = inside if re.search(constraint.regex, text) else outside
            values.append([text] if extraction.topic.is_list else text)
    return Statement(span, inside, outside, isinstance(constraint, TimeBound))


def _near(example: str) -> list[str]:
    """Texts that try a pattern's anchors, and the ends of the ranges in a date."""
    days = (example.replace("03-09", day) for day in ("01-01", "10-19", "11-20", "12-30", "12-31", "13-01"))
    return [each for each in (f"~{example}", f"{example}~", *days) if each != example]


def _past_exceptions(value: Value, constraint: Constraint, exceptions: Sequence[Value]) -> Value:
    while isinstance(constraint, Bound) and constraint.measure == "value" and value in exceptions:
        value += 1 if constraint.side == "max" else -1
    return value


def _framing(extraction: Extraction) -> Iterator[Span]:
    """Headings, joining words, and words that ask again or mean nothing without a rule."""
    spent, position = extraction.spent(), 0
    for clause in extraction.topic.clauses:
        statement = extraction.statements.get(clause)
        is_a_rule = statement is not None and not extraction.enforced.isdisjoint(statement.constraints)
        if is_a_rule or not (clause in spent or clause.kind is Kind.filler):
            yield position, clause.span[0]
            position = clause.span[1]
    yield position, len(extraction.topic.text)
