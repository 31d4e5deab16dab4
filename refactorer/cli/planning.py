"""Makes a plan, writes it if asked, and puts it in the format asked for."""

import contextlib
import os
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import typer

from refactorer.cli.request import Format, Request
from refactorer.cli.streams import emit, encoded, error_text
from refactorer.engine.plan import Entry, Plan
from refactorer.engine.planner import Progress, make_plan
from refactorer.engine.remaining import Remaining, remaining_savings
from refactorer.engine.rules import SEVERITIES, Options, Rule
from refactorer.engine.selection import UnknownRule, chosen_rules
from refactorer.engine.session import Session
from refactorer.english.words import counted
from refactorer.errors import InputError
from refactorer.expr.errors import ExpressionError
from refactorer.expr.parser import parse_expression
from refactorer.expr.tree import DataPath, as_path
from refactorer.report import github, json_report, markdown, patch, sarif, steps, text
from refactorer.report.paths import shown
from refactorer.report.terminal import Terminal
from refactorer.source.document import Document
from refactorer.storage.applying import apply_plan
from refactorer.storage.baseline import drop_known, write_baseline
from refactorer.storage.disk import check_inside
from refactorer.workspace.cache import Printed
from refactorer.workspace.risks import ALL_RISKS, Risk, read_risks
from refactorer.workspace.settings import Settings
from refactorer.workspace.snapshot import Snapshot

_DEFAULT_BASELINE = "refactor-baseline.json"
_FILES_WORTH_A_BAR = 100
_HOLD_THEIR_ERRORS = (Format.json, Format.sarif)


def carry_out(
    request: Request, snapshot: Snapshot, settings: Settings, paths: list[Path], failure: InputError | None
) -> Printed:
    job = Planning(request, snapshot, settings)
    plan = Plan(snapshot.root, errors=[failure]) if failure else job.plan(paths)
    if request.write_baseline:
        return job.record_baseline(plan, paths)
    known = job.apply_baseline(plan)
    is_filter = request.command == "apply" and request.reads_standard_input and request.format == Format.text
    # These read the files as they are, so they come before the write.
    alone = job.fixes_alone(plan) if request.format == Format.sarif else []
    checklist = None
    if request.command == "apply" and not request.reads_standard_input:
        checklist = apply_plan(plan, lambda written: steps.render(written, snapshot))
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
        return Printed(result or b"", encoded(sys.stderr, report) + encoded(sys.stderr, errors), status)
    return Printed(encoded(sys.stdout, report), encoded(sys.stderr, errors), status)


class Planning:
    def __init__(self, request: Request, snapshot: Snapshot, settings: Settings) -> None:
        self.request = request
        self.snapshot = snapshot
        self.settings = settings
        self.rules: Sequence[Rule] = ()
        self.options = Options(
            _allowed(request) | settings.allow, _fragment_root(request.root), request.reads_standard_input
        )

    def plan(self, paths: Sequence[Path]) -> Plan:
        request = self.request
        try:
            self.rules = chosen_rules(
                self.settings, _names(request.select) if request.select else None, _names(request.ignore)
            )
        except UnknownRule as error:
            raise typer.BadParameter(
                str(error), param_hint="--select" if error.name in _names(request.select) else "--ignore"
            ) from error
        except InputError as error:
            return Plan(self.snapshot.root, errors=[error])
        with _progress_bar(is_wanted=not request.interactive) as progress:
            return make_plan(
                self.snapshot,
                self.settings,
                paths,
                self.rules,
                self.options,
                _ask if request.interactive else None,
                progress,
            )

    def remaining(self, plan: Plan) -> list[Remaining]:
        """Plans a second time, with every risk, and only the files in which one mattered."""
        if self.request.command != "plan" or not plan.held_back:
            return []
        options = replace(self.options, allowed=ALL_RISKS)
        bold = make_plan(self.snapshot, self.settings, plan.held_back, self.rules, options)
        return remaining_savings(plan, bold, self.options.allowed)

    def fixes_alone(self, plan: Plan) -> list[Entry]:
        session = Session(self.snapshot, self.settings, self.rules, self.options)
        found = []
        by_path = defaultdict(list)
        for entry, fix in plan.included():
            by_path[entry.path].append((entry, fix))
        for change in (change for change in plan.changes if change.before is not None):
            first = by_path[change.path]
            original = Document.from_bytes(change.path, change.before or b"").text
            found += [entry for entry, fix in first if fix.text == original and not fix.elsewhere]
            later = {entry.rule for entry, fix in first if fix.text != original or fix.elsewhere}
            found += session.fixes_alone(change.path, [rule for rule in self.rules if rule.name in later])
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
                return sarif.render(plan, self.rules, alone)
            case Format.github, _:
                return github.render(plan).encode()
            case Format.markdown, _:
                return markdown.render(plan, self.remaining(plan)).encode()
            case Format.steps, _:
                return steps.render(plan, self.snapshot).encode()
            case _, "plan":
                return text.render_plan(plan, terminal, self.request.apply_command(), self.remaining(plan))
            case _, "apply":
                return text.render_applied(plan, terminal, checklist)
        return text.render_findings(plan, terminal, known)

    def _baseline(self) -> Path | None:
        if self.request.baseline:
            return Path(os.path.abspath(self.request.baseline))
        path = self.snapshot.root / (self.settings.baseline or _DEFAULT_BASELINE)
        return (
            path
            if self.settings.baseline or self.request.write_baseline or self.snapshot.read(path) is not None
            else None
        )

    def apply_baseline(self, plan: Plan) -> int:
        try:
            path = self._baseline() if self.request.command == "check" else None
            return drop_known(path, plan, self.snapshot) if path else 0
        except InputError as error:
            plan.errors.append(error)
            return 0

    def record_baseline(self, plan: Plan, paths: Sequence[Path]) -> Printed:
        path = self._baseline()
        assert path is not None
        rules = {rule.name for rule in self.rules}
        failed = {error.path for error in plan.errors}

        def was_checked(file: Path, rule: str) -> bool:
            return rule in rules and file not in failed and any(map(file.is_relative_to, paths))

        try:
            if not self.request.baseline:
                check_inside(path, plan.root)
            write_baseline(path, plan, was_checked)
        except InputError as error:
            return Printed(b"", encoded(sys.stderr, error_text([error])), 2)
        message = f"Recorded {counted(len(plan.entries), 'finding')} in {shown(path)}. `refactor check` now reports only new ones.\n"
        return Printed(
            encoded(sys.stdout, message), encoded(sys.stderr, error_text(plan.errors)), 2 * bool(plan.errors)
        )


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
