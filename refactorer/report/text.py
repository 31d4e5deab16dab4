"""`--format text`: the report for people."""

from collections.abc import Iterator, Sequence

from refactorer.engine.plan import Entry, Plan, PlannedFix
from refactorer.prose.words import counted, listed
from refactorer.report.lines import Sign, diff_lines, hunks
from refactorer.report.paths import shown
from refactorer.report.terminal import Terminal
from refactorer.source.document import LINE_BREAK
from refactorer.source.splices import apply_splices
from refactorer.tokens.savings import NO_SAVING, Cost, Saving

_SIGN_COLOURS = {" ": "dim", "-": "red", "+": "green"}
_SEVERITY_COLOURS = {"error": "red", "warning": "yellow", "info": "cyan"}
_BASES = {"counted": "counted", "sampled": "from samples", "assumed": "assumed, for want of samples"}


def render_plan(plan: Plan, terminal: Terminal, apply_command: str) -> str:
    lines: list[str] = []
    for entry, fix in _included(plan):
        lines += [_heading(entry, terminal), *terminal.paragraph(entry.message)]
        lines += [*terminal.paragraph(f"Fix: {fix.title}.", colour="bold"), "", *_diff(fix, terminal), ""]
        lines += [*_outcome(fix, terminal), ""]
    lines += _totals(plan, terminal, is_written=False)
    lines += _left(plan, terminal)
    if plan.changes:
        lines += [
            "",
            *terminal.paragraph(f"Nothing was written. To make these changes: `{apply_command}`", ""),
        ]
    return "\n".join(lines) + "\n"


def render_applied(plan: Plan, terminal: Terminal) -> str:
    lines: list[str] = []
    for entry, fix in _included(plan):
        lines += [
            _heading(entry, terminal),
            *terminal.paragraph(f"{fix.title}."),
            *_outcome(fix, terminal),
            "",
        ]
    lines += _totals(plan, terminal, is_written=True)
    for change in plan.changes:
        lines.append(
            terminal.paint(f"  {'created' if change.before is None else 'changed'} {shown(change.path)}")
        )
    lines += _left(plan, terminal)
    if plan.changes:
        lines += ["", "Your tenant is unchanged until you copy these into Agent Studio."]
    return "\n".join(lines) + "\n"


def render_findings(plan: Plan, terminal: Terminal) -> str:
    lines = []
    for entry in plan.entries:
        mark = "" if entry.fix is None else " [unsafe fix]" if entry.fix.unsafe_because else " [fix]"
        lines.append(f"{_heading(entry, terminal, with_severity=True)} {terminal.paint(entry.message)}{mark}")
    if not plan.entries:
        return _nothing("No findings", plan) + "\n"
    fixes = [entry.fix for entry in plan.entries if entry.fix]
    summary = f"{counted(len(plan.entries), 'finding')} in {counted(plan.files_read, 'plugin file')}."
    if fixes:
        flag = "" if not any(fix.unsafe_because for fix in fixes) else " --unsafe"
        summary += f" `refactor plan{flag}` shows {counted(len(fixes), 'fix', 'fixes')}."
    return "\n".join([*lines, "", terminal.paint(summary, "bold")]) + "\n"


def _included(plan: Plan) -> list[tuple[Entry, PlannedFix]]:
    return [(entry, entry.fix) for entry in plan.entries if entry.fix and entry.fix.included]


def _heading(entry: Entry, terminal: Terminal, with_severity: bool = False) -> str:
    place = terminal.paint(f"{shown(entry.path)}:{entry.line}:{entry.column}:", "bold")
    rule = f"{entry.severity}[{entry.rule}]" if with_severity else entry.rule
    return f"{place} {terminal.paint(rule, _SEVERITY_COLOURS[entry.severity])}"


def _outcome(fix: PlannedFix, terminal: Terminal) -> Iterator[str]:
    yield from terminal.paragraph(_saving(fix.saving), colour="green" if fix.saving.saved > 0 else "yellow")
    if fix.verified:
        yield from terminal.paragraph("Verified: run before and after, nothing else differs.", colour="dim")
    if fix.unsafe_because:
        yield from terminal.paragraph(f"Unsafe: {fix.unsafe_because}.", colour="yellow")
    for note in fix.notes:
        yield from terminal.paragraph(note, "  - ")


def _saving(saving: Saving) -> str:
    if saving == NO_SAVING:
        return "Changes nothing that the model reads."
    detail = f"{_amount(saving.before)} -> {_amount(saving.after)}, {_BASES[saving.basis]}"
    low, high = saving.saved_range
    if high < 0:
        return f"Costs {_tokens(-high, -low)} more ({detail})."
    if high == 0 == low:
        return f"Saves no tokens ({detail})."
    share = f", {saving.saved * 100 // saving.before.middle}%" if low == high and saving.before.middle else ""
    return f"Saves {_tokens(low, high)}{share} ({detail})."


def _amount(cost: Cost) -> str:
    return f"{cost.low:,}" if cost.low == cost.high else f"{cost.low:,} to {cost.high:,}"


def _tokens(low: int, high: int) -> str:
    return f"about {counted(low, 'token')}" if low == high else f"{low:,} to {high:,} tokens"


def _diff(fix: PlannedFix, terminal: Terminal) -> Iterator[str]:
    old = LINE_BREAK.split(fix.text)
    lines = list(diff_lines(old, LINE_BREAK.split(apply_splices(fix.text, fix.splices))))
    for position, hunk in enumerate(hunks([sign for sign, _ in lines], context=1)):
        if position:
            yield terminal.paint("    ...", "cyan")
        yield from _diff_lines(lines[hunk.start : hunk.stop], terminal)
    for path, text in fix.new_texts.items():
        yield from ("", terminal.paint(f"  New file {shown(path)}:", "bold"))
        yield from _diff_lines([("+", line) for line in LINE_BREAK.split(text)[:-1]], terminal)


def _diff_lines(lines: Sequence[tuple[Sign, str]], terminal: Terminal) -> Iterator[str]:
    for position, (sign, line) in enumerate(lines):
        if sign != " " or line or 0 < position < len(lines) - 1:
            yield terminal.paint(f"  {sign} {line}".rstrip(), _SIGN_COLOURS[sign])


def _nothing(what: str, plan: Plan) -> str:
    if plan.files_read:
        return f"{what} in {counted(plan.files_read, 'plugin file')}."
    if plan.errors:
        return "No file could be read."
    return "No plugin files found: no .yaml or .yml file here holds a process, a compound action or a part of one."


def _totals(plan: Plan, terminal: Terminal, is_written: bool) -> list[str]:
    savings = [fix.saving for _, fix in _included(plan)]
    if not savings:
        return [_nothing("Nothing was changed" if is_written else "Nothing to change", plan)]
    created = sum(change.before is None for change in plan.changes)
    files = [counted(len(plan.changes) - created, "file")] + [counted(created, "new file")] * bool(created)
    low, high = (sum(ends) for ends in zip(*(saving.saved_range for saving in savings), strict=True))
    effect = f"{_tokens(-high, -low)} more" if high < 0 else f"{_tokens(low, high)} fewer"
    headline = f"{'Made ' * is_written}{counted(len(savings), 'change')} in {listed(files)}: {effect}"
    return [
        *terminal.paragraph(f"{headline} for the model to read on every later turn.", "", "bold"),
        *terminal.paragraph(
            "Token counts are estimates: the platform does not publish its tokenizer.", "", "dim"
        ),
    ]


def _left(plan: Plan, terminal: Terminal) -> Iterator[str]:
    left = [entry for entry in plan.entries if not (entry.fix and entry.fix.included)]
    if left:
        yield from ("", terminal.paint(f"Left for you ({len(left)}):", "bold"))
    for entry in left:
        yield from ("", _heading(entry, terminal, with_severity=True))
        yield from terminal.paragraph(entry.message)
        if entry.fix and entry.fix.unsafe_because:
            offer = f"With --unsafe: {entry.fix.title}. {_saving(entry.fix.saving)}"
            yield from terminal.paragraph(offer)
            yield from terminal.paragraph(f"Unsafe: {entry.fix.unsafe_because}.", colour="yellow")
