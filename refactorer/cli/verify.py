"""Carries out `verify` and `diff`."""

import sys
from collections.abc import Iterable

from refactorer.cli.request import DiffFormat
from refactorer.cli.streams import emit
from refactorer.cli.versions import Versions, versions
from refactorer.errors import InputError
from refactorer.report import verification
from refactorer.report.terminal import Terminal
from refactorer.verify.differences import Verdict
from refactorer.verify.workspaces import compare_workspaces

_STATUS = {Verdict.same: 0, Verdict.different: 1, Verdict.undetermined: 2}


def verify(before: str, after: str, as_json: bool) -> int:
    with versions(before, after) as given:
        outcome = compare_workspaces(given.before, given.after)
    if as_json:
        emit(sys.stdout, verification.render_json(outcome, given.name))
    else:
        emit(sys.stdout, verification.render_text(outcome, given.name, Terminal.of(sys.stdout)))
        _print(outcome.errors, given)
    return _STATUS[outcome.verdict]


def diff(before: str, after: str, output: DiffFormat) -> int:
    from refactorer.diff.changes import Comparer
    from refactorer.report import changes, steps

    with versions(before, after) as given:
        comparer = Comparer(given.before, given.after)
        if output == DiffFormat.steps:
            emit(sys.stdout, steps.render_checklist(comparer.checklist()).encode(errors="replace"))
        elif output == DiffFormat.text:
            emit(sys.stdout, changes.render_text(comparer.changes(), given.name, Terminal.of(sys.stdout)))
        else:
            render = changes.render_json if output == DiffFormat.json else changes.render_markdown
            emit(sys.stdout, render(comparer.changes(), comparer.errors, given.name).encode(errors="replace"))
    _print(comparer.errors if output != DiffFormat.json else (), given)
    return 2 * bool(comparer.errors)


def _print(errors: Iterable[InputError], given: Versions) -> None:
    terminal = Terminal.of(sys.stderr)
    emit(sys.stderr, "".join(terminal.paint(given.error_line(each), "red") + "\n" for each in errors))
