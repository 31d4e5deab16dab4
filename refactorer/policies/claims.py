"""What a fix that moves rules out of a description claims."""

import re
from collections.abc import Iterator, Sequence

from refactorer.english.descriptions.constraints import Bound, Constraint, Pattern, TimeBound
from refactorer.english.descriptions.residue import hints_for, is_filler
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
    clauses = (clause for reading in extraction.readings for clause in reading.clauses)
    hints = [hint for clause in clauses for hint in hints_for([clause]) or ()]
    return Rewording(extraction.slot.node, removes, [*hints, *added])


def _enforced(extraction: Extraction) -> Iterator[tuple[Span, Constraint]]:
    for reading in extraction.readings:
        for clause in reading.clauses:
            span = reading.span_of(clause) if extraction.is_carried(clause) else (0, 0)
            yield from ((span, each) for each in clause.constraints if each in extraction.enforced)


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
    for reading in extraction.readings:
        position = reading.sentence.lead
        if reading.text.endswith(":") or any(each.kind in ("rule", "refusal") for each in reading.clauses):
            for clause in reading.clauses:
                is_a_rule = any(each in extraction.enforced for each in clause.constraints)
                is_spent = clause.kind in ("rule", "refusal") and extraction.is_carried(clause)
                if is_a_rule or not (is_spent or is_filler(reading, clause) or reading.text.endswith(":")):
                    start, end = reading.span_of(clause)
                    yield position, max(start, position)
                    position = end
            yield position, max(position, reading.sentence.stop)
