"""Carries out `import`."""

import json
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

import typer

from refactorer.cli.run import absolute
from refactorer.cli.streams import emit, error_text
from refactorer.engine.plan import FileChange, Plan
from refactorer.engine.planner import find_files
from refactorer.engine.rules import Options
from refactorer.engine.session import Session
from refactorer.english.words import counted, listed
from refactorer.errors import InputError, did_you_mean
from refactorer.expr.values import Value
from refactorer.importers.matching import guessed, named
from refactorer.importers.scrubbing import Scrubber, what_was_replaced
from refactorer.importers.sources import Operation, read_operations
from refactorer.model.samples import check_depth, is_a_file_name
from refactorer.report.paths import shown
from refactorer.report.terminal import Terminal
from refactorer.report.wording import written_line
from refactorer.storage.writer import write_plan
from refactorer.survey.replies import actions_in
from refactorer.workspace.settings import open_workspace, settings_for
from refactorer.workspace.snapshot import MAX_FILE_BYTES


def import_samples(file: str, pairs: Sequence[str], keeps_values: bool, overwrites: bool) -> int:
    wanted = dict(map(_pair, pairs))
    (source,), here = absolute([file]), Path.cwd()
    operations = read_operations(source)
    session = Session(open_workspace([here], here), Options())
    callers = actions_in(session, [path for path, _ in find_files(session.snapshot, [here], [])])
    outside = {
        name: path
        for name, path in callers.items()
        if not session.catalog.compound_action(name, path) and is_a_file_name(name)
    }
    if not (wanted or outside):
        raise InputError(
            here, "no plugin here calls an action; say what to import with `--action NAME=OPERATION`"
        )
    plan, lines, scrubber = Plan(session.snapshot.root), list[str](), None if keeps_values else Scrubber()
    for action in wanted or outside:
        caller = outside.get(action, here / "plugin.yaml")
        saved = [each for each in session.samples.files(action, caller) if each.name == f"{action}.json"]
        target = (
            saved[0]
            if saved
            else caller.parent / settings_for(session.snapshot, caller).samples_dir / f"{action}.json"
        )
        try:
            if saved and not overwrites and wanted:
                raise InputError(
                    target, "exists already, and is left as it is; add `--overwrite` to replace it"
                )
            if saved and not overwrites:
                lines.append(f"{action}: has a sample already, which `--overwrite` would replace")
            elif operation := _choice(action, wanted.get(action), operations, source, lines):
                reply = _reply(operation, action, source)
                plan.changes.append(
                    FileChange(
                        target,
                        session.snapshot.read(target),
                        _bytes(scrubber.scrubbed(reply) if scrubber else reply, source),
                    )
                )
                lines.append(f"{action}: {shown(target)}, from {_label(operation)}")
                lines += (f"  {each}" for each in what_was_replaced(scrubber, reply)) if scrubber else ()
        except InputError as error:
            plan.errors.append(error)
    count = len(plan.changes)
    write_plan(plan, as_one=True)
    lines = lines if len(plan.changes) == count else []
    advice = " Keys are as they were, so read the files before you share them." * bool(plan.changes)
    terminal, written = Terminal.of(sys.stdout), written_line(plan)
    emit(
        sys.stdout,
        "".join(
            f"{terminal.paint(each)}\n"
            for each in (*lines, f"Wrote {counted(len(plan.changes), 'sample')}.{advice}")
        ),
        written,
    )
    emit(sys.stderr, error_text(plan.errors), written)
    return 2 * bool(plan.errors)


def _pair(text: str) -> tuple[str, str]:
    name, _, operation = map(str.strip, text.partition("="))
    if not (operation and is_a_file_name(name)):
        raise typer.BadParameter(
            'write it as NAME=OPERATION, such as `get_ticket="GET /tickets/9"`', param_hint="--action"
        )
    return name, operation


def _label(operation: Operation) -> str:
    return f"{operation.names[0]} ({operation.route})" if any(operation.names) else operation.route


def _choice(
    action: str, asked_for: str | None, operations: Sequence[Operation], source: Path, lines: list[str]
) -> Operation | None:
    if asked_for:
        found = named(asked_for, operations)
        if len(found) == 1:
            return found[0]
        hint = did_you_mean(asked_for, (name for each in operations for name in (*each.names, each.route)))
        problem = (
            f"may be {listed([f'`{each.route}`' for each in found[:5]], 'or')}"
            if found
            else f"is not an operation with a successful reply in JSON{hint}"
        )
        raise InputError(source, f"`{asked_for}` {problem}; give an operation's id, or its method and path")
    sure, candidates = guessed(action, operations)
    if sure or not candidates:
        lines += [f"{action}: no operation has a name like it"] * (not sure)
        return sure
    if sys.stdin and sys.stdin.isatty():
        terminal = Terminal.of(sys.stderr)
        options = (f"  {number}. {_label(each)}" for number, each in enumerate(candidates, start=1))
        emit(
            sys.stderr,
            "".join(f"{terminal.paint(each)}\n" for each in (f"Which operation is {action}?", *options)),
        )
        number = typer.prompt("Its number (0 for none)", default=0, type=int, err=True)
        return candidates[number - 1] if 0 < number <= len(candidates) else None
    lines += [
        f"{action}: not imported, since it is not clear which operation it is. Add one of:",
        *(
            f"  --action {shlex.quote(f'{action}={each.route}')}  {''.join(each.names[:1])}"
            for each in candidates
        ),
    ]
    return None


def _reply(operation: Operation, action: str, source: Path) -> Value:
    try:
        reply = operation.reply()
        check_depth(source, reply)
    except InputError as error:
        raise InputError(error.path, f"for `{action}`: {error.message}") from error
    return reply


def _bytes(reply: Value, source: Path) -> bytes:
    data = (
        b""
        if reply is None
        else (json.dumps(reply, indent=2, ensure_ascii=False) + "\n").encode(errors="replace")
    )
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            source,
            f"a reply is over the limit of {MAX_FILE_BYTES >> 20} MB for a sample; record a shorter one",
        )
    return data
