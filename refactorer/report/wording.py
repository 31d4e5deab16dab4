"""What the reports for people all say, in the same words."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from refactorer.engine.plan import Plan, PlannedFix
from refactorer.engine.remaining import Remaining
from refactorer.english.words import counted, listed
from refactorer.report.paths import shown
from refactorer.source.document import LINE_BREAK
from refactorer.source.lines import Sign, diff_lines, hunks
from refactorer.source.splices import Splice
from refactorer.tokens.savings import NO_SAVING, Cost, Saving, Total
from refactorer.workspace.risks import Risk
from refactorer.workspace.settings import open_workspace

_BASES = {"counted": "counted", "sampled": "from samples", "assumed": "assumed, since no sample is available"}
_CHECKED = {
    "flow": "on every branch, the questions, confirmations, calls, messages and failures change only as shown",
    "policy": "the rule is right at its limits, and enforces the words that were removed from the description",
    "projection": "the model keeps the fields that are named or read later, and gets none that was hidden",
    "tests": "the plugin's own tests still pass",
}


def headline(plan: Plan, is_written: bool) -> str:
    savings = [fix.saving for _, fix in plan.included()]
    if not savings:
        return nothing("Nothing was changed" if is_written else "Nothing to change", plan)
    created = sum(change.before is None for change in plan.changes)
    files = [counted(len(plan.changes) - created, "file")] + [counted(created, "new file")] * bool(created)
    opening = f"{'Made ' * is_written}{counted(len(savings), 'change')} in {listed(files)}"
    total = sum(plan.saved.values(), Total())
    is_more = total.middle < 0
    effect = total_text(
        total * -1 if is_more else total,
        "more" if is_more else "fewer",
        " for the model to read on every later turn",
    )
    return f"{opening}." if total == Total() else f"{opening}: {effect}."


def total_text(total: Total, word: str, rest: str = "") -> str:
    """As in "about 90 tokens fewer", with what is only assumed after it."""
    measured, assumed = _tokens(total.measured, total.measured), _tokens(*sorted(total.assumed))
    if total.assumed == (0, 0):
        return f"{measured} {word}{rest}"
    if not total.measured:
        return f"an assumed {assumed.removeprefix('about ')} {word}{rest}"
    if max(total.assumed) <= 0:
        against = _tokens(*sorted(-each for each in total.assumed)).removeprefix("about ")
        return f"{measured} {word}{rest}, less an assumed {against} where there is no sample"
    return (
        f"{measured} {word}{rest}, plus an assumed {assumed.removeprefix('about ')} where there is no sample"
    )


def nothing(what: str, plan: Plan) -> str:
    if plan.files_read:
        return f"{what} in {counted(plan.files_read, 'plugin file')}."
    if plan.errors:
        return "No plugin was read, because of the error."
    return "No plugin files found: no .yaml or .yml file here holds a process, a compound action or a part of one."


def saving_line(saving: Saving) -> str:
    if saving == NO_SAVING:
        return "Changes nothing that the model reads."
    detail = f"{amount(saving.before)} -> {amount(saving.after)}, {_BASES[saving.basis]}"
    low, high = saving.saved_range
    if high < 0:
        return f"Costs {_tokens(-high, -low)} more ({detail})."
    if high == 0 == low:
        return f"Saves no tokens ({detail})."
    share = f", {saving.saved * 100 // saving.before.middle}%" if low == high and saving.before.middle else ""
    return f"Saves {_tokens(low, high)}{share} ({detail})."


def checks_line(fix: PlannedFix) -> str:
    return (
        f"Checked: {'; '.join(_CHECKED[kind] for kind in fix.checked)}."
        if fix.checked
        else "Could not be checked."
    )


def risk_lines(fix: PlannedFix) -> list[str]:
    return [
        f"Unsafe ({risk}): {'; '.join(each.text for each in fix.reasons if each.risk is risk)}."
        for risk in fix.risks
    ]


def allow_flag(risks: Iterable[Risk]) -> str:
    return f"--allow {','.join(risks)}"


def remaining_line(remaining: Remaining) -> str:
    effect = (
        f"save {total_text(remaining.saved, 'more')}" if remaining.saved.middle > 0 else "save no more tokens"
    )
    return f"`{allow_flag(remaining.risks)}`: {counted(remaining.changes, 'change')}, which would {effect}."


def amount(cost: Cost) -> str:
    return f"{cost.low:,}" if cost.low == cost.high else f"{cost.low:,} to {cost.high:,}"


def _tokens(low: int, high: int) -> str:
    return f"about {counted(low, 'token')}" if low == high else f"{low:,} to {high:,} tokens"


def diff_of(fix: PlannedFix) -> Iterator[tuple[Sign | Literal["@"], str]]:
    """The changed lines with one of context, and `@` for a gap or a new file's heading."""
    yield from _changed_lines(fix.text, fix.splices)
    for edit in fix.elsewhere:
        yield "@", f"In {shown(edit.path)}:"
        yield from _changed_lines(edit.text, edit.splices)
    for path, text in fix.new_texts.items():
        yield "@", f"New file {shown(path)}:"
        yield from (("+", line) for line in LINE_BREAK.split(text)[:-1])


def _changed_lines(text: str, splices: Sequence[Splice]) -> Iterator[tuple[Sign | Literal["@"], str]]:
    for number, (old, new) in enumerate(_regions(text, splices) if splices else ()):
        lines = list(diff_lines(*(LINE_BREAK.split(each.removesuffix("\r")) for each in (old, new))))
        for position, hunk in enumerate(hunks([sign for sign, _ in lines], context=1)):
            if number or position:
                yield "@", "..."
            edges = (hunk.start, hunk.stop - 1)
            yield from (lines[index] for index in hunk if lines[index] != (" ", "") or index not in edges)


def _regions(text: str, splices: Sequence[Splice]) -> Iterator[tuple[str, str]]:
    """Each run of splices with a line or two around it, before and after. The rest of a file is not diffed."""
    old, new, end = "", "", 0
    for splice in splices:
        start = _line_start(text, _line_start(text, splice.start) - 1)
        if old and start > _line_end(text, _line_end(text, end) + 1) + 1:
            tail = text[end : _line_end(text, _line_end(text, end) + 1)]
            yield old + tail, new + tail
            old = new = ""
        lead = text[end if old or new else start : splice.start]
        old, new, end = old + lead + text[splice.start : splice.end], new + lead + splice.text, splice.end
    tail = text[end : _line_end(text, _line_end(text, end) + 1)]
    yield old + tail, new + tail


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, max(offset, 0)) + 1


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def undo_command(root: Path) -> str:
    """As it must be typed in the working directory, which may belong to another workspace."""
    if open_workspace([Path.cwd()], Path.cwd()).root == root:
        return "refactor undo"
    folder = shown(root)
    return shlex.join(["refactor", "undo", f"./{folder}" if folder.startswith("-") else folder])


def written_line(plan: Plan) -> str:
    """Of a plan that has been written."""
    if not plan.changes:
        return ""
    return f"{counted(len(plan.changes), 'file')} changed, which `{undo_command(plan.root)}` restores"
