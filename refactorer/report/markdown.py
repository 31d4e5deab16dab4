"""`--format markdown`: a comment for a pull request."""

from collections.abc import Iterator, Sequence

from refactorer.engine.plan import Entry, Plan, PlannedFix
from refactorer.engine.remaining import Remaining
from refactorer.report.markup import block, code, prose
from refactorer.report.paths import shown
from refactorer.report.wording import (
    allow_flag,
    checks_line,
    diff_of,
    headline,
    remaining_line,
    risk_lines,
    saving_line,
)


def render(plan: Plan, remaining: Sequence[Remaining]) -> str:
    lines = ["## refactor", "", prose(headline(plan, is_written=False)), ""]
    for entry, fix in plan.included():
        lines += _change(entry, fix)
    if left := [entry for entry in plan.entries if not (entry.fix and entry.fix.included)]:
        lines += [
            "### For you to decide",
            "",
            *(f"- {_place(each)} ({each.severity}): {prose(each.message)}{_offer(each)}" for each in left),
            "",
        ]
    if remaining:
        lines += [
            "### More changes are possible if you allow their risks",
            "",
            *(f"- {prose(remaining_line(each))}" for each in remaining),
            "",
        ]
    if plan.errors:
        errors = (
            f"- {code(f'{shown(each.path)}:{each.line}:{each.column}')}: {prose(each.message)}"
            for each in plan.errors
        )
        lines += ["### Could not be read", "", *errors, ""]
    return "\n".join(lines)


def _offer(entry: Entry) -> str:
    return f" {code(allow_flag(entry.fix.risks))} fixes it." if entry.fix and entry.fix.risks else ""


def _place(entry: Entry) -> str:
    return f"{code(f'{shown(entry.path)}:{entry.line}')} {entry.rule}"


def _change(entry: Entry, fix: PlannedFix) -> Iterator[str]:
    yield from (f"### {_place(entry)}", "", prose(entry.message), "")
    yield from (f"**{prose(fix.title)}.** {saving_line(fix.saving)} {checks_line(fix)}", "")
    if notes := [*risk_lines(fix), *fix.notes]:
        yield from (*(f"- {prose(note)}" for note in notes), "")
    yield from ("<details><summary>Diff</summary>", "")
    yield from block((f"{sign} {line}".rstrip() for sign, line in diff_of(fix)), "diff")
    yield from ("", "</details>", "")
