"""The public API for running refactor. All that it names keeps working in every later release."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from refactorer.engine.plan import Entry, Plan
from refactorer.engine.planner import make_plan
from refactorer.engine.rules import Options
from refactorer.errors import InputError
from refactorer.report import patch, steps
from refactorer.report.test_results import failure_lines, status_of
from refactorer.storage.writer import write_plan
from refactorer.testing.running import run_tests
from refactorer.verify.workspaces import compare_workspaces
from refactorer.workspace.risks import ALL_RISKS, Risk, read_risks
from refactorer.workspace.settings import open_workspace

__all__ = [
    "Error",
    "File",
    "Finding",
    "Fix",
    "Report",
    "TestReport",
    "TestResult",
    "Verification",
    "apply",
    "plan",
    "test",
    "verify",
]


@dataclass(frozen=True, kw_only=True)
class Fix:
    title: str
    safety: str  # "safe" or "unsafe"
    included: bool  # whether `apply` writes it
    tokens_saved: int
    basis: str  # "counted", "sampled" or "assumed"
    risks: tuple[str, ...] = ()
    unsafe_because: str = ""
    checked: tuple[str, ...] = ()  # the claims that hold: "flow", "policy", "projection", "tests"


@dataclass(frozen=True, kw_only=True)
class Finding:
    rule: str
    path: Path
    line: int
    column: int
    severity: str  # "error", "warning" or "info"
    message: str
    fix: Fix | None


@dataclass(frozen=True, kw_only=True)
class File:
    path: Path
    before: bytes | None  # None for a new file
    after: bytes


@dataclass(frozen=True, kw_only=True)
class Error:
    path: Path
    line: int
    column: int
    message: str


@dataclass(frozen=True, kw_only=True)
class Report:
    findings: tuple[Finding, ...]
    files: tuple[File, ...]
    errors: tuple[Error, ...]
    diff: bytes  # for `git apply`, from the working directory


@dataclass(frozen=True, kw_only=True)
class Verification:
    verdict: str  # "same", "different" or "cannot determine"
    differences: tuple[str, ...]  # in behaviour
    changes: tuple[str, ...]  # that are only listed, such as a stricter policy or a smaller output
    errors: tuple[Error, ...]


@dataclass(frozen=True, kw_only=True)
class TestResult:
    name: str
    path: Path
    line: int
    status: str  # "passed", "failed" or "error"
    message: str  # empty if it passed


@dataclass(frozen=True, kw_only=True)
class TestReport:
    passed: bool  # all did, and there was no error
    tests: tuple[TestResult, ...]
    errors: tuple[Error, ...]


def plan(
    *paths: str | os.PathLike[str],
    select: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    unsafe: bool = False,
    allow: Sequence[str] = (),
) -> Report:
    """As `refactor plan`. Bad input is in `errors`; an unknown rule or risk raises `ValueError`."""
    return _run(paths, select, ignore, _allowed(unsafe, allow), writes=False)


def apply(
    *paths: str | os.PathLike[str],
    select: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    unsafe: bool = False,
    allow: Sequence[str] = (),
) -> Report:
    """As `refactor apply`. The report's `files` are those that were written."""
    return _run(paths, select, ignore, _allowed(unsafe, allow), writes=True)


def verify(before: str | os.PathLike[str], after: str | os.PathLike[str]) -> Verification:
    """As `refactor verify`, for two folders or two files."""
    outcome = compare_workspaces(Path(os.path.abspath(before)), Path(os.path.abspath(after)))
    return Verification(
        verdict=outcome.verdict.value,
        differences=tuple(each.message for each in outcome.differences if each.changes_flow),
        changes=tuple(each.message for each in outcome.differences if not each.changes_flow),
        errors=_errors(outcome.errors),
    )


def test(*paths: str | os.PathLike[str]) -> TestReport:
    """As `refactor test`."""
    absolute = _absolute(paths)
    try:
        run = run_tests(open_workspace(absolute, Path.cwd()), absolute)
    except InputError as error:
        return TestReport(passed=False, tests=(), errors=_errors([error]))
    results = (
        TestResult(
            name=each.test.name,
            path=suite.document.path,
            line=suite.document.position(each.test.node.lead)[0],
            status=status_of(each),
            message="\n".join(failure_lines(run, suite, each)),
        )
        for suite, each in run.results
    )
    return TestReport(passed=not run.status, tests=tuple(results), errors=_errors(run.all_errors))


def _absolute(names: Iterable[str | os.PathLike[str]]) -> list[Path]:
    return [Path(os.path.abspath(name)) for name in names] or [Path.cwd()]


def _allowed(unsafe: bool, allow: Sequence[str]) -> frozenset[Risk]:
    named = read_risks([allow] if isinstance(allow, str) else allow)
    return ALL_RISKS if unsafe else named


def _run(
    names: Iterable[str | os.PathLike[str]],
    select: Sequence[str] | None,
    ignore: Sequence[str],
    allowed: frozenset[Risk],
    writes: bool,
) -> Report:
    paths = _absolute(names)
    select, ignore = (
        [select] if isinstance(select, str) else select,
        [ignore] if isinstance(ignore, str) else ignore,
    )
    try:
        snapshot = open_workspace(paths, Path.cwd())
        # Forking a host program is not ours to do.
        result = make_plan(
            snapshot, paths, Options(allowed, uses_all_cores=False, select=select, ignore=ignore)
        )
        if writes:
            write_plan(result, lambda written: steps.render(written, snapshot))
    except InputError as error:
        result = Plan(Path.cwd(), errors=[error])
    files = (File(path=each.path, before=each.before, after=each.after or b"") for each in result.changes)
    return Report(
        findings=tuple(map(_finding, result.entries)),
        files=tuple(files),
        errors=_errors(result.errors),
        diff=patch.render(result),
    )


def _finding(entry: Entry) -> Finding:
    fix = None
    if planned := entry.fix:
        safety = "unsafe" if planned.risks else "safe"
        fix = Fix(
            title=planned.title,
            safety=safety,
            included=planned.included,
            tokens_saved=planned.saving.saved,
            basis=planned.saving.basis,
            risks=tuple(risk.value for risk in planned.risks),
            unsafe_because=planned.unsafe_because,
            checked=tuple(planned.checked),
        )
    return Finding(
        rule=entry.rule,
        path=entry.path,
        line=entry.line,
        column=entry.column,
        severity=entry.severity,
        message=entry.message,
        fix=fix,
    )


def _errors(errors: Iterable[InputError]) -> tuple[Error, ...]:
    return tuple(
        Error(path=each.path, line=each.line, column=each.column, message=each.message) for each in errors
    )
