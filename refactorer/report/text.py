"""`--format text`: the report for people."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from refactorer.engine.plan import Entry, Outline, Plan, PlannedFix
from refactorer.engine.remaining import Remaining
from refactorer.english.words import counted
from refactorer.report.paths import shown
from refactorer.report.terminal import Terminal
from refactorer.report.wording import (
    allow_flag,
    checks_line,
    diff_of,
    headline,
    nothing,
    remaining_line,
    risk_lines,
    saving_line,
    undo_command,
)
from refactorer.tokens.savings import NO_SAVING

_SIGN_COLOURS = {" ": "dim", "-": "red", "+": "green"}
_SEVERITY_COLOURS = {"error": "red", "warning": "yellow", "info": "cyan"}


def render_plan(
    plan: Plan, terminal: Terminal, apply_command: str, remaining: Sequence[Remaining]
) -> Iterator[str]:
    """In pieces, since it holds every diff and can run to millions of lines."""
    for entry, fix in plan.included():
        yield "\n".join(change_lines(entry, fix, terminal)) + "\n"
    for outline in plan.outlines:
        yield "\n".join(_outline(outline, terminal)) + "\n\n"
    lines = [*_totals(plan, terminal, is_written=False), *_left(plan, terminal)]
    if plan.changes:
        lines += [
            "",
            *terminal.paragraph(f"Nothing was written. To make these changes: `{apply_command}`", ""),
        ]
    if remaining:
        lines += ["", terminal.paint("More changes are possible if you allow their risks:", "bold")]
        lines += (line for each in remaining for line in terminal.paragraph(remaining_line(each), "  - "))
    yield "\n".join(lines) + "\n"


def _outline(outline: Outline, terminal: Terminal) -> Iterator[str]:
    versions = (
        (("today", outline.before), ("after the plan", outline.after))
        if outline.before
        else (("today", outline.after),)
    )
    for when, lines in versions:
        yield terminal.paint(f"`{outline.name}` ({shown(outline.path)}), {when}:", "bold")
        for line in lines:
            text = line.lstrip()
            yield from terminal.paragraph(
                text, " " * (2 + len(line) - len(text)), "dim" * text.startswith("(")
            )


def change_lines(entry: Entry, fix: PlannedFix, terminal: Terminal) -> list[str]:
    lines = [_heading(entry, terminal), *terminal.paragraph(entry.message)]
    lines += [*terminal.paragraph(f"Fix: {fix.title}.", colour="bold"), "", *_diff(fix, terminal), ""]
    return [*lines, *_outcome(fix, terminal), ""]


def render_applied(plan: Plan, terminal: Terminal, checklist: Path | None, is_on_disk: bool) -> str:
    lines: list[str] = []
    for entry, fix in plan.included():
        lines += [
            _heading(entry, terminal),
            *terminal.paragraph(f"{fix.title}."),
            *_outcome(fix, terminal),
            "",
        ]
    lines += _totals(plan, terminal, is_written=True)
    for change in plan.changes:
        lines.append(terminal.paint(f"  {change.status} {shown(change.path)}"))
    lines += _left(plan, terminal)
    if plan.changes:
        where = f" Follow {shown(checklist)} for that." if checklist else ""
        lines += [
            "",
            *terminal.paragraph(
                f"Your tenant is unchanged until you copy these into Agent Studio.{where}", ""
            ),
        ]
        # On a line of its own, so that the command is never wrapped.
        lines += [terminal.paint(f"`{undo_command(plan.root)}` restores the files.")] * is_on_disk
    return "\n".join(lines) + "\n"


def render_findings(plan: Plan, terminal: Terminal, known: int) -> str:
    lines = []
    for entry in plan.entries:
        mark = (
            ""
            if entry.fix is None
            else f" [unsafe fix: {', '.join(entry.fix.risks)}]"
            if entry.fix.risks
            else " [fix]"
        )
        lines.append(f"{_heading(entry, terminal, with_severity=True)} {terminal.paint(entry.message)}{mark}")
    in_baseline = f" The baseline holds {known:,} more." * bool(known)
    if not plan.entries:
        return nothing("No new findings" if known else "No findings", plan) + in_baseline + "\n"
    fixes = [entry.fix for entry in plan.entries if entry.fix]
    summary = f"{counted(len(plan.entries), 'finding')} in {counted(plan.files_read, 'plugin file')}."
    if fixes:
        flag = "" if not any(fix.risks for fix in fixes) else " --unsafe"
        summary += f" `refactor plan{flag}` shows {counted(len(fixes), 'fix', 'fixes')}."
    return "\n".join([*lines, "", terminal.paint(summary + in_baseline, "bold")]) + "\n"


def _heading(entry: Entry, terminal: Terminal, with_severity: bool = False) -> str:
    place = terminal.paint(f"{shown(entry.path)}:{entry.line}:{entry.column}:", "bold")
    rule = f"{entry.severity}[{entry.rule}]" if with_severity else entry.rule
    return f"{place} {terminal.paint(rule, _SEVERITY_COLOURS[entry.severity])}"


def _outcome(fix: PlannedFix, terminal: Terminal) -> Iterator[str]:
    yield from terminal.paragraph(
        saving_line(fix.saving), colour="green" if fix.saving.saved > 0 else "yellow"
    )
    yield from terminal.paragraph(checks_line(fix), colour="dim")
    for line in risk_lines(fix):
        yield from terminal.paragraph(line, colour="yellow")
    for note in fix.notes:
        yield from terminal.paragraph(note, "  - ")


def _diff(fix: PlannedFix, terminal: Terminal) -> Iterator[str]:
    for sign, line in diff_of(fix):
        if sign != "@":
            yield terminal.paint(f"  {sign} {line}".rstrip(), _SIGN_COLOURS[sign])
        elif line == "...":
            yield terminal.paint("    ...", "cyan")
        else:
            yield from ("", terminal.paint(f"  {line}", "bold"))


def _totals(plan: Plan, terminal: Terminal, is_written: bool) -> list[str]:
    lines = terminal.paragraph(headline(plan, is_written), "", "bold")
    if any(fix.saving != NO_SAVING for _, fix in plan.included()):
        lines += terminal.paragraph(
            "Token counts are estimates: the platform does not publish its tokenizer.", "", "dim"
        )
    return lines


def _left(plan: Plan, terminal: Terminal) -> Iterator[str]:
    left = [entry for entry in plan.entries if not (entry.fix and entry.fix.included)]
    if left:
        yield from ("", terminal.paint(f"For you to decide ({len(left)}):", "bold"))
    for entry in left:
        yield from ("", _heading(entry, terminal, with_severity=True))
        yield from terminal.paragraph(entry.message)
        if entry.fix and entry.fix.risks:
            yield from terminal.paragraph(
                f"With {allow_flag(entry.fix.risks)}: {entry.fix.title}. {saving_line(entry.fix.saving)}"
            )
            for line in risk_lines(entry.fix):
                yield from terminal.paragraph(line, colour="yellow")
