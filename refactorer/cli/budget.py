"""Carries out `budget` and `graph`."""

import sys
from pathlib import Path

from refactorer.budget.diagram import diagram
from refactorer.budget.ranking import budgets, scales_for
from refactorer.cli.planning import Planning
from refactorer.cli.request import Format, Request
from refactorer.cli.run import absolute
from refactorer.cli.streams import emit, error_text
from refactorer.engine.planner import find_files
from refactorer.errors import InputError
from refactorer.model.files import load_file
from refactorer.report import budgets as budget_report
from refactorer.report import graphs, page
from refactorer.report.terminal import Terminal
from refactorer.storage.output_files import OutputFile
from refactorer.workspace.settings import open_workspace


def budget(request: Request, turns: int, limit: int | None, html: Path | None) -> int:
    paths = absolute(request.paths)
    snapshot = open_workspace(paths, Path.cwd())
    output = OutputFile(html, "a budget page", page.is_a_page) if html else None
    if output:
        output.check()
    plan = Planning(request, snapshot).plan(paths)
    files = [path for path, _ in find_files(snapshot, paths, [])]
    found = budgets(snapshot, files, plan)
    if output:
        scales = scales_for(snapshot)
        text = page.render(found, plan, turns, lambda each: diagram(each.unit, each.file.path, scales))
        sources = {each.file.path for each in found} | {each.path for each in plan.changes}
        output.write(text.encode(errors="replace"), sources)
    written = f"{html} was written" if html else ""
    if request.format == Format.json:
        emit(sys.stdout, budget_report.render_json(found, plan, turns, limit), written)
    else:
        emit(
            sys.stdout, budget_report.render_text(found, plan, turns, limit, Terminal.of(sys.stdout)), written
        )
        emit(sys.stderr, error_text(plan.errors), written)
    emit(sys.stderr, f"Wrote {html}.\n" if html else "", written)
    is_over = limit is not None and any(each.today.held_at_the_end.middle > limit for each in found)
    return 2 if plan.errors else int(is_over)


def graph(name: str, as_svg: bool) -> int:
    (path,) = absolute([name])
    if path.is_dir():
        raise InputError(path, "this is a folder; name one plugin file")
    snapshot = open_workspace([path], Path.cwd())
    file = load_file(snapshot, path, named=True)
    assert file is not None
    if not file.units:
        raise file.errors[0]
    drawn = diagram(next(iter(file.processes), file.units[0]), path, scales_for(snapshot))
    emit(sys.stdout, (graphs.svg if as_svg else graphs.mermaid)(drawn).encode())
    return 0
