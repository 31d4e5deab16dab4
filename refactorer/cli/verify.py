"""Carries out `verify`."""

import os
import sys
import tempfile
from pathlib import Path

import typer

from refactorer.cli.streams import emit
from refactorer.report import verification
from refactorer.report.paths import shown
from refactorer.report.terminal import Terminal
from refactorer.verify.differences import Verdict
from refactorer.verify.workspaces import compare_workspaces
from refactorer.workspace.revisions import export_revision

_STATUS = {Verdict.same: 0, Verdict.different: 1, Verdict.undetermined: 2}


def verify(before: str, after: str, as_json: bool) -> int:
    new = Path(os.path.abspath(after))
    if not new.exists():
        raise typer.BadParameter(f"`{after}` is no file or folder; check the path", param_hint="AFTER")
    with tempfile.TemporaryDirectory() as scratch:
        old, exported = Path(os.path.abspath(before)), Path(scratch)
        if old.exists() and (old == new or (old.is_file() and new.is_dir())):
            message = f"`{before}` cannot be compared with `{after}`; give both versions, or a git revision and a path"
            raise typer.BadParameter(message, param_hint="BEFORE")
        if not old.exists():
            if not export_revision(before, new if new.is_dir() else new.parent, exported):
                message = f"`{before}` is no file, folder or git revision; check it"
                raise typer.BadParameter(message, param_hint="BEFORE")
            old = exported if new.is_dir() else exported / new.name
        outcome = compare_workspaces(old, new)

    def name(path: Path) -> str:
        return (
            f"{before}:{path.relative_to(exported).as_posix()}"
            if path.is_relative_to(exported)
            else shown(path)
        )

    if as_json:
        emit(sys.stdout, verification.render_json(outcome, name))
    else:
        emit(sys.stdout, verification.render_text(outcome, name, Terminal.of(sys.stdout)))
        lines = (
            f"{name(error.path)}:{error.line}:{error.column}: {error.message}" for error in outcome.errors
        )
        emit(sys.stderr, "".join(Terminal.of(sys.stderr).paint(line, "red") + "\n" for line in lines))
    return _STATUS[outcome.verdict]
