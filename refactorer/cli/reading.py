"""Carries out `read`."""

import sys
from collections.abc import Iterator, Sequence

from refactorer.cli.streams import emit
from refactorer.english.clauses import Clause
from refactorer.english.constraints import Bound, Constraint, Excluded, OneOf, Pattern, Relative, TimeBound
from refactorer.english.descriptions import read_description
from refactorer.english.instructions import Selection, read_instruction
from refactorer.english.limits import settled
from refactorer.english.purposes import read_purpose
from refactorer.english.tokens import written
from refactorer.english.words import counted
from refactorer.report.terminal import Terminal

_INDENT = 15


def show_reading(text: str, kind: str) -> int:
    selections: Sequence[Selection] = ()
    if kind == "instruction":
        instruction = read_instruction(text)
        clauses, selections = tuple(instruction.clauses), instruction.selections
    else:
        clauses = read_purpose(text) if kind == "plugin" else read_description(text)
    terminal = Terminal.of(sys.stdout)
    lines = (line for clause in clauses for line in _lines(clause, selections))
    emit(sys.stdout, "".join(f"{terminal.paint(line)}\n" for line in lines))
    return 0


def _lines(clause: Clause, selections: Sequence[Selection]) -> Iterator[str]:
    yield f"{clause.kind + ' (guess)' * clause.is_guess:<{_INDENT}}{written(clause.tokens)}"
    details = [*map(_said, clause.constraints), *(f"value {written(each)}" for each in clause.values)]
    for selection in (each for each in selections if each.origin == clause.span[0]):
        details += [f"for each {selection.scope}"] * bool(selection.scope)
        details += (f"{'without' if selection.excludes else 'field'} {each.text}" for each in selection.items)
    yield from (f"{'':<{_INDENT}}  -> {each}" for each in details)


def _said(constraint: Constraint) -> str:
    match constraint:
        case Pattern():
            return f"must {constraint.says}"
        case OneOf(values):
            return f"one of {', '.join(map(str, values))}"
        case Excluded(value):
            return f"not {value}"
        case Bound() | Relative() | TimeBound():
            limit = settled(constraint) if isinstance(constraint, TimeBound) else constraint
            sign = (">" if limit.side == "min" else "<") + "=" * (not limit.strict)
            if isinstance(limit, Bound):
                return f"{limit.measure} {sign} {limit.limit} {limit.unit}".strip()
            origin = (limit.other or "the same") if isinstance(limit, Relative) else limit.date or "now"
            distance = counted(abs(limit.amount), limit.unit) if limit.unit else abs(limit.amount)
            return f"value {sign} {origin}" + f" {'+' if limit.amount > 0 else '-'} {distance}" * bool(
                limit.amount
            )
    return f"{constraint.name}, which no policy checks"
