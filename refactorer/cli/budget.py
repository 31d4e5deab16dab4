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
from refactorer.workspace.settings import open_workspace


def budget(request: Request, turns: int, limit: int | None, html: Path | None) -> int:
    paths = absolute(request.paths)
    snapshot, settings = open_workspace(paths, Path.cwd())
    plan = Planning(request, snapshot, settings).plan(paths)
    found = budgets(snapshot, settings, [path for path, _ in find_files(snapshot, settings, paths, [])], plan)
    if request.format == Format.json:
        emit(sys.stdout, budget_report.render_json(found, plan, turns, limit))
    else:
        emit(sys.stdout, budget_report.render_text(found, plan, turns, limit, Terminal.of(sys.stdout)))
        emit(sys.stderr, error_text(plan.errors))
    if html:
        scales = scales_for(snapshot, settings)
        text = page.render(found, plan, turns, lambda each: diagram(each.unit, each.file.path, scales))
        try:
            html.write_bytes(text.encode(errors="replace"))
        except OSError as error:
            raise InputError(html, f"cannot be written ({error.strerror}); check the path") from error
        emit(sys.stderr, f"Wrote {html}.\n")
    is_over = limit is not None and any(each.today.held_at_the_end.middle > limit for each in found)
    return 2 if plan.errors else int(is_over)


def graph(name: str, as_svg: bool) -> int:
    (path,) = absolute([name])
    if path.is_dir():
        raise InputError(path, "this is a folder; name one plugin file")
    snapshot, settings = open_workspace([path], Path.cwd())
    file = load_file(snapshot, path, named=True)
    assert file is not None
    if not file.units:
        raise file.errors[0]
    drawn = diagram(next(iter(file.processes), file.units[0]), path, scales_for(snapshot, settings))
    emit(sys.stdout, (graphs.svg if as_svg else graphs.mermaid)(drawn).encode())
    return 0
