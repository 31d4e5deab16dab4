"""Carries out `plan`, `apply` and `check`."""

import os
import sys
from pathlib import Path

import typer

from refactorer.cli.request import Format, Request
from refactorer.cli.streams import emit
from refactorer.engine.plan import Plan
from refactorer.engine.planner import make_plan
from refactorer.engine.rules import SEVERITIES, Options, Rule, installed_rules
from refactorer.engine.writer import write_plan
from refactorer.errors import InputError, did_you_mean
from refactorer.expr.parser import ExpressionError, parse_expression
from refactorer.expr.tree import DataPath, as_path
from refactorer.report import json_report, patch, text
from refactorer.report.paths import error_line
from refactorer.report.terminal import Terminal
from refactorer.workspace.settings import open_workspace
from refactorer.workspace.snapshot import MAX_FILE_BYTES

_STANDARD_INPUT_NAME = "stdin"


def run(request: Request) -> int:
    """Gives the exit status."""
    if request.reads_standard_input and len(request.paths) > 1:
        raise typer.BadParameter("give `-` alone, or only paths", param_hint="PATHS")
    pasted = sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if request.reads_standard_input else None
    plan = _plan(request, pasted)
    report_stream = sys.stdout
    if request.command == "apply" and pasted is None:
        write_plan(plan)
    elif request.command == "apply" and pasted is not None and request.format == Format.text:
        emit(sys.stdout, plan.changes[0].after if plan.changes else pasted)
        report_stream = sys.stderr
    emit(report_stream, _report(request, plan, Terminal.of(report_stream)))
    if request.format != Format.json:
        terminal = Terminal.of(sys.stderr)
        emit(sys.stderr, "".join(terminal.paint(error_line(error), "red") + "\n" for error in plan.errors))
    if plan.errors:
        return 2
    failing = SEVERITIES[SEVERITIES.index(request.fail_on.value) :]
    return int(request.command == "check" and any(entry.severity in failing for entry in plan.entries))


def _plan(request: Request, pasted: bytes | None) -> Plan:
    rules = _chosen_rules(request)
    options = Options(request.unsafe, _fragment_root(request.root), can_create_files=pasted is None)
    here = Path.cwd()
    names = request.paths if pasted is None else [_STANDARD_INPUT_NAME]
    paths = [Path(os.path.abspath(name)) for name in names] or [here]
    try:
        snapshot, settings = open_workspace(paths, here)
    except InputError as error:
        return Plan(here, errors=[error])
    if pasted is not None:
        snapshot = snapshot.overlaid({paths[0]: pasted})
    return make_plan(snapshot, settings, paths, rules, options)


def _chosen_rules(request: Request) -> list[Rule]:
    selected = _rule_names(request.select, "--select") if request.select else set(installed_rules())
    selected -= _rule_names(request.ignore, "--ignore")
    return [rule for name, rule in installed_rules().items() if name in selected]


def _rule_names(values: list[str], flag: str) -> set[str]:
    known = installed_rules()
    names = {name.strip() for value in values for name in value.split(",")} - {""}
    for name in sorted(names - known.keys()):
        message = (
            f"no rule is named `{name}`{did_you_mean(name, known)}. The rules: {', '.join(sorted(known))}."
        )
        raise typer.BadParameter(message, param_hint=flag)
    return names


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


def _report(request: Request, plan: Plan, terminal: Terminal) -> str | bytes:
    if request.format == Format.json:
        return json_report.render(plan)
    if request.format == Format.diff:
        return patch.render(plan)
    if request.command == "plan":
        return text.render_plan(plan, terminal, request.apply_command())
    if request.command == "apply":
        return text.render_applied(plan, terminal)
    return text.render_findings(plan, terminal)
