"""Carries out `test`."""

import json
import sys
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

import typer

from refactorer.cli.request import TestFormat
from refactorer.cli.run import absolute
from refactorer.cli.streams import emit, error_text
from refactorer.engine.plan import Plan
from refactorer.engine.rules import Options
from refactorer.english.words import counted
from refactorer.errors import InputError
from refactorer.model.catalog import Catalog
from refactorer.report import json_report, test_results
from refactorer.report.paths import shown
from refactorer.report.terminal import Terminal
from refactorer.report.wording import written_line
from refactorer.storage.writer import write_plan
from refactorer.survey.replies import Surveyor
from refactorer.testing.recording import Fork, Recording, record
from refactorer.testing.running import plugins_under, run_tests
from refactorer.verify.staging import Stage
from refactorer.workspace.settings import open_workspace


def test(names: list[str], output: TestFormat) -> int:
    paths = absolute(names)
    run = run_tests(open_workspace(paths, Path.cwd()), paths)
    if output == TestFormat.text:
        emit(sys.stderr, error_text(run.errors))
        emit(sys.stdout, test_results.render_text(run, Terminal.of(sys.stdout)))
    else:
        emit(
            sys.stdout,
            test_results.render_json(run) if output == TestFormat.json else test_results.render_junit(run),
        )
    return run.status


def record_tests(names: list[str], output: TestFormat) -> int:
    if output == TestFormat.junit:
        raise typer.BadParameter("`--record` runs no test, so use `text` or `json`", param_hint="--format")
    paths = absolute(names)
    snapshot = open_workspace(paths, Path.cwd())
    plan, catalog = Plan(snapshot.root), Catalog(snapshot)
    files = list(plugins_under(catalog, paths, plan.errors))
    if not (files or plan.errors):
        raise InputError(paths[0], "no process with activities was found; check the path")
    surveyor = Surveyor(snapshot, paths, Options())
    today, planned = surveyor.today, surveyor.planned
    noon = datetime.now(UTC).replace(hour=12, minute=0, second=0, microsecond=0).timestamp()
    recordings = []
    for file in files:
        after = Stage(planned.catalog.file(file.path) or file, planned.catalog, planned.samples)
        try:
            recordings.append(record(Stage(file, catalog, today.samples), after, noon))
        except InputError as error:
            plan.errors.append(error)
    plan.errors += (each.error for each in recordings if each.error)
    plan.changes = [each.change for each in recordings if each.change]
    write_plan(plan, as_one=True)
    written = written_line(plan)
    if output == TestFormat.json:
        unreached = [
            {"path": shown(fork.path), "line": _line(fork, catalog), "condition": fork.label}
            for each in recordings
            for fork in each.unreached
        ]
        report = {
            key: value
            for key, value in json_report.as_data(plan).items()
            if key in ("version", "files", "errors")
        }
        emit(sys.stdout, json.dumps({**report, "unreached": unreached}, indent=2) + "\n", written)
    else:
        terminal = Terminal.of(sys.stdout)
        emit(
            sys.stdout,
            "".join(f"{terminal.paint(line)}\n" for line in _lines(recordings, plan, catalog)),
            written,
        )
        emit(sys.stderr, error_text(plan.errors), written)
    return 2 * bool(plan.errors)


def _line(fork: Fork, catalog: Catalog) -> int:
    file = catalog.file(fork.path)
    return file.document.position(fork.node.lead)[0] if file else 1


def _lines(recordings: Sequence[Recording], plan: Plan, catalog: Catalog) -> Iterator[str]:
    for each in recordings:
        if each.change in plan.changes and each.change:
            yield f"{shown(each.change.path)}: {'added' if each.change.before else 'wrote'} {counted(len(each.names), 'test')}"
            yield from (f"  {name}" for name in each.names)
        elif not (each.error or each.change):
            yield f"{shown(each.plugin)}: no test to add"
        yield from (
            f"  Not reached: {shown(fork.path)}:{_line(fork, catalog)}: {fork.label}"
            for fork in each.unreached
        )
    if plan.changes:
        yield ""
        yield "These files hold values from your samples. Read them before you commit or share them."
