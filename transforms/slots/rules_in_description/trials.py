"""Shows what a new rule accepts and rejects, by running it on values at its limits."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime

from refactorer.english.constraints import Bound, Constraint, TimeBound
from refactorer.english.words import counted
from refactorer.expr.tree import Expr
from refactorer.expr.values import Value
from refactorer.policies.extraction import Extraction
from refactorer.policies.writer import TRIAL_TIME, lets_in

_MOST_SHOWN = 4


def trial_note(extraction: Extraction, rule: Expr) -> str:
    verdicts: dict[bool | None, dict[str, None]] = {True: {}, False: {}, None: {}}
    for label, value, is_meant_to_pass in _trials(extraction):
        verdict = lets_in(rule, value)
        # A probe for one limit may trip another; that would show nothing about either.
        if verdict == is_meant_to_pass:
            verdicts[verdict][f"`{label}`" if label.startswith('"') and "`" not in label else label] = None
    parts = [
        f"{heading} {', '.join(list(verdicts[verdict])[:_MOST_SHOWN])}."
        for verdict, heading in ((True, "Accepts"), (False, "Rejects"))
        if verdicts[verdict]
    ]
    has_times = any(isinstance(constraint, TimeBound) for constraint in extraction.new)
    low, high = extraction.writer.utc_offsets
    if has_times and parts:
        parts.append(
            f"Tried at noon UTC; “today” is today anywhere from UTC{low:+g} to UTC{high:+g} (`utc_offsets`)."
        )
    return " ".join(parts)


def _trials(extraction: Extraction) -> Iterator[tuple[str, Value, bool]]:
    has_times = any(isinstance(constraint, TimeBound) for constraint in extraction.new)
    for constraint in extraction.new:
        inside, outside = extraction.writer.probes(constraint)
        if not has_times or isinstance(constraint, TimeBound):
            yield from ((_label(extraction, constraint, value), value, True) for value in inside)
        yield from ((_label(extraction, constraint, value), value, False) for value in outside)


def _label(extraction: Extraction, constraint: Constraint, value: Value) -> str:
    if isinstance(constraint, Bound) and constraint.measure == "count":
        return counted(len(value), "entry", "entries")
    element = value[0] if isinstance(value, list) else value
    if isinstance(constraint, Bound) and constraint.measure == "length":
        return counted(len(element), "character")
    if isinstance(constraint, TimeBound) and not constraint.date:
        moment = (
            datetime.fromisoformat(element)
            if isinstance(element, str)
            else datetime.fromtimestamp(element / extraction.topic.ticks_a_second, UTC)
        )
        days = (moment.date() - TRIAL_TIME.date()).days
        near = {-1: "yesterday", 0: "today", 1: "tomorrow"}
        return near.get(days) or f"{counted(abs(days), 'day')} {'ahead' if days > 0 else 'ago'}"
    return json.dumps(element, ensure_ascii=False)
