"""Makes a plan, writes it if asked, and puts it in the format asked for."""

import contextlib
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import typer

from refactorer.cli.baselines import Baselines
from refactorer.cli.pasting import with_what_was_pasted
from refactorer.cli.request import Format, Request
from refactorer.cli.streams import emit, encoded, error_text
from refactorer.engine.plan import Entry, Plan
from refactorer.engine.planner import Progress, find_files, make_plan
from refactorer.engine.remaining import Remaining, remaining_savings
from refactorer.engine.rules import SEVERITIES, Options
from refactorer.engine.selection import UnknownRule
from refactorer.engine.session import Session
from refactorer.errors import InputError
from refactorer.expr.errors import ExpressionError
from refactorer.expr.parser import parse_expression
from refactorer.expr.tree import DataPath, as_path
from refactorer.report import github, json_report, markdown, patch, sarif, steps, text
from refactorer.report.paths import shown
from refactorer.report.terminal import Terminal
from refactorer.report.wording import written_line
from refactorer.source.document import Document
from refactorer.storage.writer import write_plan
from refactorer.workspace.cache import Printed
from refactorer.workspace.risks import ALL_RISKS, Risk, read_risks
from refactorer.workspace.settings import settings_for
from refactorer.workspace.snapshot import Snapshot

_FILES_WORTH_A_BAR = 100
_HOLD_THEIR_ERRORS = (Format.json, Format.sarif)


def carry_out(request: Request, snapshot: Snapshot, paths: list[Path], failure: InputError | None) -> Printed:
    pasted = None
    if request.reads_standard_input and not failure:
        snapshot, pasted = with_what_was_pasted(request, snapshot, paths[0])
    job = Planning(request, snapshot)
    baselines = Baselines(request, snapshot)
    if request.write_baseline:
        if failure:
            raise failure
        baselines.check(baselines.main)
        return baselines.record(job.plan(paths), paths, job.options)
    plan = Plan(snapshot.root, errors=[failure]) if failure else job.plan(paths)
    known = (
        baselines.drop_known(plan)
        if request.command == "check" and (plan.files_read or not plan.errors)
        else 0
    )
    is_filter = request.command == "apply" and request.reads_standard_input and request.format == Format.text
    # These read the files as they are, so they come before the write.
    alone = job.fixes_alone(plan) if request.format == Format.sarif else []
    checklist, written = None, ""
    if request.command == "apply" and not request.reads_standard_input:
        checklist = write_plan(plan, lambda done: steps.render(done, snapshot))
        written = written_line(plan)
    plan = pasted.placed(plan) if pasted else plan
    report = job.report(plan, Terminal.of(sys.stderr if is_filter else sys.stdout), alone, checklist, known)
    errors = "" if request.format in _HOLD_THEIR_ERRORS else error_text(plan.errors)
    failing = SEVERITIES[SEVERITIES.index(request.fail_on.value) :]
    status = (
        2
        if plan.errors
        else int(request.command == "check" and any(each.severity in failing for each in plan.entries))
    )
    if is_filter:
        result = plan.changes[0].after if plan.changes else snapshot.read(paths[0])
        result = pasted.unwrapped(result or b"") if pasted else result
        return Printed(result or b"", encoded(sys.stderr, report) + encoded(sys.stderr, errors), status)
    return Printed(encoded(sys.stdout, report), encoded(sys.stderr, errors), status, written)


class Planning:
    def __init__(self, request: Request, snapshot: Snapshot) -> None:
        self.request = request
        self.snapshot = snapshot
        self.options = Options(
            _allowed(request),
            _fragment_root(request.root),
            request.reads_standard_input,
            has_outlines=request.command == "plan" and request.format == Format.text,
            uses_the_cache=request.uses_the_cache,
            select=_names(request.select) if request.select else None,
            ignore=_names(request.ignore),
        )

    def plan(self, paths: Sequence[Path]) -> Plan:
        is_interactive = self.request.interactive
        try:
            if is_interactive and sys.stdin and sys.stdin.isatty() and Terminal.of(sys.stderr).width:
                self.options = replace(self.options, keeps=self._ticks(paths))
            with _progress_bar(is_wanted=not is_interactive) as progress:
                return make_plan(
                    self.snapshot, paths, self.options, _ask if is_interactive else None, progress
                )
        except UnknownRule as error:
            flag = "--ignore" if error.name in self.options.ignore else "--select"
            raise typer.BadParameter(str(error), param_hint=flag) from error

    def _ticks(self, paths: Sequence[Path]) -> dict[str, tuple[str, ...]]:
        from refactorer.cli.ticks import ticked_keeps  # prompt_toolkit is slow to import

        try:
            return ticked_keeps(
                self.snapshot, [path for path, _ in find_files(self.snapshot, paths, [])], self.options
            )
        except KeyboardInterrupt:
            emit(sys.stderr, "Stopped. Nothing was written.\n")
            raise

    def remaining(self, plan: Plan) -> list[Remaining]:
        """Plans a second time, with every risk, and only the files in which one mattered."""
        if self.request.command != "plan" or not plan.held_back:
            return []
        options = replace(self.options, allowed=ALL_RISKS, has_outlines=False)
        bold = make_plan(self.snapshot, plan.held_back, options)
        return remaining_savings(
            plan, bold, lambda path: self.options.allowed | settings_for(self.snapshot, path).allow
        )

    def fixes_alone(self, plan: Plan) -> list[Entry]:
        session = Session(self.snapshot, self.options)
        found = []
        by_path = defaultdict(list)
        for entry, fix in plan.included():
            by_path[entry.path].append((entry, fix))
        for change in (change for change in plan.changes if change.before is not None):
            first = by_path[change.path]
            original = Document.from_bytes(change.path, change.before or b"").text
            found += [entry for entry, fix in first if fix.text == original and not fix.elsewhere]
            later = {entry.rule for entry, fix in first if fix.text != original or fix.elsewhere}
            found += session.fixes_alone(change.path, later)
        return found

    def report(
        self, plan: Plan, terminal: Terminal, alone: Sequence[Entry], checklist: Path | None, known: int
    ) -> bytes | str | Iterator[str]:
        match self.request.format, self.request.command:
            case Format.json, _:
                return json_report.render(plan)
            case Format.diff, _:
                return patch.render(plan)
            case Format.sarif, _:
                return sarif.render(plan, alone)
            case Format.github, _:
                return github.render(plan).encode()
            case Format.markdown, _:
                return markdown.render(plan, self.remaining(plan)).encode()
            case Format.steps, _:
                return steps.render(plan, self.snapshot).encode()
            case _, "plan":
                return text.render_plan(plan, terminal, self.request.apply_command(), self.remaining(plan))
            case _, "apply":
                return text.render_applied(plan, terminal, checklist, not self.request.reads_standard_input)
        return text.render_findings(plan, terminal, known)


def _names(values: list[str]) -> list[str]:
    return [name.strip() for value in values for name in value.split(",") if name.strip()]


def _allowed(request: Request) -> frozenset[Risk]:
    try:
        named = read_risks(_names(request.allow))
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--allow") from error
    return ALL_RISKS if request.unsafe else named


def _fragment_root(written: str | None) -> DataPath | None:
    if written is None:
        return None
    try:
        found = as_path(parse_expression(written))
    except ExpressionError:
        found = None
    if found is None or found[0][0] not in ("data", "response"):
        raise typer.BadParameter(
            "give `response`, `data`, or a path such as `data.ticket`", param_hint="--root"
        )
    return found[0]


@contextlib.contextmanager
def _progress_bar(is_wanted: bool) -> Iterator[Progress | None]:
    with contextlib.ExitStack() as stack:
        bars = []

        def advance(done: int, total: int) -> None:
            if done == 1 and total >= _FILES_WORTH_A_BAR:
                bars.append(
                    stack.enter_context(
                        typer.progressbar(length=total, label="Planning", file=sys.stderr, show_pos=True)
                    )
                )
            for bar in bars:
                bar.update(1)

        yield advance if is_wanted and sys.stderr.isatty() else None


def _ask(offers: Sequence[Entry]) -> int | None:
    try:
        return _choice_among(offers)
    except typer.Abort as abort:
        # The planner takes any `Exception` for a fault in one file, and would go on to write the rest.
        emit(sys.stderr, "\nStopped. Nothing was written.\n")
        raise KeyboardInterrupt from abort


def _choice_among(offers: Sequence[Entry]) -> int | None:
    terminal = Terminal.of(sys.stderr)
    first = offers[0]
    assert first.fix is not None
    if len(offers) == 1:
        emit(sys.stderr, "\n".join(text.change_lines(first, first.fix, terminal)) + "\n")
        return (
            0 if typer.confirm("Make this change? (Ctrl-C writes nothing)", default=False, err=True) else None
        )
    lines = [
        terminal.paint(f"{shown(first.path)}:{first.line}:{first.column}:", "bold"),
        *terminal.paragraph(first.message),
    ]
    lines += [
        terminal.paint(f"  {number}. {each.fix.title}")
        for number, each in enumerate(offers, start=1)
        if each.fix
    ]
    emit(sys.stderr, "\n".join(lines) + "\n")
    numbers = [str(number) for number in range(len(offers) + 1)]
    while (answer := typer.prompt("Which? (0 leaves it)", default="0", err=True).strip()) not in numbers:
        emit(sys.stderr, f"Give a number from 0 to {len(offers)}.\n")
    return int(answer) - 1 if int(answer) else None
