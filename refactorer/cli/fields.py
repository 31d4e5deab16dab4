"""Carries out `fields`."""

import sys
from pathlib import Path

from refactorer.cli.run import absolute
from refactorer.cli.streams import emit, error_text
from refactorer.engine.planner import find_files
from refactorer.engine.rules import Options
from refactorer.engine.session import Session
from refactorer.errors import InputError, did_you_mean
from refactorer.report import fields as fields_report
from refactorer.report.terminal import Terminal
from refactorer.survey.replies import Surveyor, actions_in, files_around
from refactorer.workspace.settings import open_workspace


def fields(action: str, names: list[str], as_json: bool) -> int:
    paths = absolute(names)
    snapshot = open_workspace(paths, Path.cwd())
    session = Session(snapshot, Options())
    files = [path for path, _ in find_files(snapshot, paths, [])]
    callers = files_around(session, action)
    own = [path for path in callers if path in files]
    if not own:
        hint = did_you_mean(action, actions_in(session, files))
        raise InputError(paths[0], f"nothing here calls `{action}`{hint}; give an action's name")
    context = session.context(next(filter(None, map(session.catalog.file, own))))
    sample = context.sample(action)
    if sample is None:
        advice = session.samples.advice(action, own[0])
        raise next(
            iter(session.samples.errors),
            InputError(own[0], f"the fields of `{action}` are not known: {advice}"),
        )
    surveyor = Surveyor(snapshot, callers, Options())
    survey = surveyor.survey(action, sample)
    terminal = Terminal.of(sys.stdout)
    emit(
        sys.stdout,
        fields_report.render_json(survey) if as_json else fields_report.render_text(survey, terminal),
    )
    emit(sys.stderr, error_text(surveyor.errors))
    return 2 if surveyor.errors else 0
