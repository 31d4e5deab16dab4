"""Carries out `rename`."""

import json
import sys
from pathlib import Path

import typer

from refactorer.cli.request import RenameFormat
from refactorer.cli.run import absolute
from refactorer.cli.streams import emit, error_text
from refactorer.engine.planner import find_files
from refactorer.english.words import counted
from refactorer.errors import InputError
from refactorer.model.files import PluginFile, load_file
from refactorer.rename.renaming import Kind, Refusal, Renaming, plan_renaming
from refactorer.report import json_report, patch
from refactorer.report.paths import shown
from refactorer.report.terminal import Terminal
from refactorer.report.wording import undo_command, written_line
from refactorer.storage.checklists import renamed_in_checklists
from refactorer.storage.writer import write_plan
from refactorer.workspace.encoding import decode_loosely
from refactorer.workspace.settings import open_workspace

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def rename(old: str, new: str, names: list[str], kind: str | None, write: bool, output: RenameFormat) -> int:
    paths = absolute(names)
    snapshot = open_workspace(paths, Path.cwd())
    errors: list[InputError] = []
    files: list[PluginFile] = []
    for path, named in find_files(snapshot, paths, errors):
        try:
            files += filter(None, [load_file(snapshot, path, named)])
        except InputError as error:
            # A broken file stands in the way only if it might use the name.
            if named or old.split(".")[-1] in decode_loosely(snapshot.record.reads.get(path) or old.encode()):
                raise error
    try:
        renaming = plan_renaming(
            snapshot, [file for file in files if file.units], old, new, Kind(kind) if kind else None
        )
    except Refusal as refusal:
        raise typer.BadParameter(str(refusal), param_hint="OLD NEW") from refusal
    plan = renaming.plan
    plan.errors += errors
    write = write and not plan.errors
    if write:
        own = plan.changes
        if renaming.kind is Kind.action:
            plan.changes = [*own, *renamed_in_checklists(snapshot.root, old, new)]
        write_plan(plan, as_one=True)
        plan.changes = [each for each in plan.changes if each in own]
    written = written_line(plan) if write else ""
    if output == RenameFormat.json:
        mentions = [
            {"path": shown(each.path), "line": each.line, "column": each.column, "text": each.text}
            for each in renaming.mentions
        ]
        emit(
            sys.stdout,
            json.dumps(
                {**json_report.as_data(plan), "verified": renaming.is_verified, "mentions": mentions},
                indent=2,
            )
            + "\n",
            written,
        )
    else:
        emit(
            sys.stdout, patch.render(plan) if output == RenameFormat.diff else _text(renaming, write), written
        )
        emit(sys.stderr, error_text(plan.errors), written)
    return 2 * bool(plan.errors)


def _text(renaming: Renaming, is_written: bool) -> str:
    terminal, plan = Terminal.of(sys.stdout), renaming.plan
    lines = [terminal.paint(line, _COLOURS.get(line[:1], "dim")) for line in patch.readable(plan)]
    if renaming.mentions:
        lines += ["", terminal.paint("Left as they are, in prose or where it may be something else:", "bold")]
        lines += [
            terminal.paint(f"  {shown(each.path)}:{each.line}:{each.column}: {each.text}")
            for each in renaming.mentions
        ]
    check = (
        "Checked: on every branch, nothing but the name differs."
        if renaming.is_verified
        else "Not fully checked: check scripts, and anything listed above."
    )
    ending = (
        f"`{undo_command(plan.root)}` restores them." if is_written else "Nothing was written: add `--write`."
    )
    return (
        "\n".join(
            [*lines, "", terminal.paint(f"{counted(len(plan.changes), 'file')}. {check} {ending}", "bold")]
        )
        + "\n"
        if plan.changes
        else ""
    )
