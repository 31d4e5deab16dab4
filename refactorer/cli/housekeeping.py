"""Carries out `undo`, `init` and `explain`."""

import contextlib
import os
import re
import sys
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

import typer

from refactorer.cli.run import absolute
from refactorer.cli.streams import emit, error_text
from refactorer.english.words import counted
from refactorer.errors import InputError
from refactorer.model.actions import writes
from refactorer.model.process import OPEN_QUESTION
from refactorer.report.paths import shown
from refactorer.report.terminal import Terminal
from refactorer.storage.disk import failure_text, put
from refactorer.storage.permissions import access_for_text_of
from refactorer.workspace.settings import Settings, enclosing_root, open_workspace


def undo(names: list[str]) -> int:
    from refactorer.storage.undo import undo

    snapshot = open_workspace(absolute(names), Path.cwd())
    result = undo(snapshot.root)
    terminal = Terminal.of(sys.stdout)
    lines = [
        terminal.paint(f"{'removed' if each.before is None else 'restored'} {shown(each.path)}")
        for each in result.files
    ]
    if result.files and result.writes_left:
        lines.append(f"Run it again to undo the write before that ({result.writes_left} left).")
    elif not (result.files or result.errors):
        outer = enclosing_root(snapshot)
        where = f" here. A run from above is undone by `refactor undo {shown(outer)}`" * (
            outer != snapshot.root
        )
        lines.append(
            "The last write was undone already." if result.writes_left else f"Nothing to undo{where}."
        )
    written = f"{counted(len(result.files), 'file')} restored" if result.files else ""
    emit(sys.stdout, "".join(f"{line}\n" for line in lines), written)
    emit(sys.stderr, error_text(result.errors), written)
    return 2 * bool(result.errors)


def init(folder: Path, actions: str) -> int:
    names = [name.strip() for name in actions.split(",") if name.strip()]
    if not names or not all(re.fullmatch(r"[A-Za-z_][\w.-]*", name, re.ASCII) for name in names):
        raise typer.BadParameter(
            "give action names of letters, digits and `_`, with commas between", param_hint="--actions"
        )
    contents = {
        "plugin.yaml": _template("starter.yaml")
        + "".join(_activity(names, index) for index in range(len(names))),
        "process.schema.json": _template("process.schema.json"),
        "samples/README.md": _template("samples.md")
        + "".join(f"- `{name}.json`\n" for name in dict.fromkeys(names)),
    }
    if os.path.lexists(folder / "plugin.yaml"):
        raise InputError(folder / "plugin.yaml", "exists already, and is left as it is; name another folder")
    created = _create({folder / name: text for name, text in contents.items()})
    lines = [f"created {shown(path)}\n" for path in created]
    advice = "Copy your plugin's fields into plugin.yaml, answer each TODO, save a reply for each action, then run `refactor plan`."
    emit(sys.stdout, f"{''.join(lines)}\n{advice}\n", f"{counted(len(created), 'file')} created")
    return 0


def _create(contents: Mapping[Path, str]) -> list[Path]:
    """All of those that are missing, or none. The first is written last, so that a killed run can be repeated."""
    missing = [path for path in contents if not os.path.lexists(path)]
    with contextlib.ExitStack() as rollback:
        for path in reversed(missing):
            try:
                put(path, contents[path].encode(), None, access_for_text_of([]))
            except OSError as error:
                raise InputError(path, f"no file was created, since {failure_text(error)}") from error
            rollback.callback(path.unlink)
        rollback.pop_all()
    return missing


def _template(name: str) -> str:
    return files("refactorer.cli").joinpath("templates", name).read_text(encoding="utf-8")


def _activity(names: list[str], index: int) -> str:
    keys = [
        re.sub(r"\W", "_", name) + "_result" + f"_{at + 1}" * (name in names[:at])
        for at, name in enumerate(names)
    ]
    lines = ["- action_activity:", f"    action_name: {names[index]}"]
    if index:
        lines += ["    input_mapper:", f"      id: data.{keys[index - 1]}.id"]
    else:
        lines += [
            "    required_slots: [topic]",
            "    input_mapper:                  # the Input Mapping box",
            "      query: data.topic",
        ]
        lines.append("    # output_mapper: response.record # the Output Mapping box, if it is not empty")
    if writes(names[index], Settings()):
        lines.append(
            f"    confirmation_policy: {OPEN_QUESTION}      # true if the user is asked to confirm it, false if not"
        )
    return "".join(f"  {line}\n" for line in (*lines, f"    output_key: {keys[index]}"))


def explain(name: str | None) -> int:
    from refactorer.engine.rules import installed_rules
    from refactorer.engine.selection import UnknownRule

    rules = installed_rules()
    if name is None:
        emit(sys.stdout, "".join(f"{each:<28}{rules[each].summary}\n" for each in sorted(rules)))
    elif name in rules:
        emit(sys.stdout, rules[name].page + "\n")
    else:
        raise typer.BadParameter(str(UnknownRule(name)), param_hint="RULE")
    return 0
