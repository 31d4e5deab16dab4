"""Plans a run over a workspace. Writes nothing."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from refactorer.engine.checks import checked_settings
from refactorer.engine.fixer import Chooser
from refactorer.engine.outcome import Outcome
from refactorer.engine.plan import FileChange, Plan
from refactorer.engine.rules import Options
from refactorer.engine.selection import chosen_rules
from refactorer.engine.session import Session
from refactorer.engine.workers import Job, plan_each
from refactorer.errors import InputError
from refactorer.tokens.savings import Total
from refactorer.workspace.discovery import yaml_files
from refactorer.workspace.encoding import decode_loosely
from refactorer.workspace.settings import root_settings, settings_for
from refactorer.workspace.snapshot import Snapshot

_OF_A_PROCESS = re.compile(r"\b(?:activities|slots|action_activity|required_slots|data_type)[\"']?[ \t]*:")

Progress = Callable[[int, int], None]  # files done, and files in all


def make_plan(
    snapshot: Snapshot,
    paths: Sequence[Path],
    options: Options,
    chooser: Chooser | None = None,
    progress: Progress | None = None,
) -> Plan:
    """`paths` are absolute. A file that cannot be handled adds an error, and the rest go on. Raises `UnknownRule`."""
    plan = Plan(snapshot.root)
    try:
        chosen_rules(root_settings(snapshot), options.select, options.ignore)
    except InputError as error:
        return Plan(snapshot.root, errors=[error])
    jobs = find_files(snapshot, paths, plan.errors)
    session = Session(snapshot, options, [path for path, named in jobs if named])
    is_process = {path: _may_be_a_process(snapshot, path) for path, _ in jobs}
    shared: list[Job] = []
    plugins: list[Path] = []
    done = 0
    # Compound actions go first, since a fold depends on what those that it calls return.
    for processes in (False, True):
        group = [job for job in jobs if is_process[job[0]] == processes]
        outcomes = (
            (session.plan(*job, chooser, is_alone=True) for job in group)
            if chooser
            else plan_each(session, group)
        )
        for job, outcome in zip(group, outcomes, strict=True):
            outcome = _settled(session, job, outcome)
            _take_in(session, (each for each in outcome.changes if each.before is None))
            _add(plan, job[0], outcome, snapshot)
            plan.files_read += outcome.is_plugin
            plugins += [job[0]] * (outcome.is_plugin and not outcome.errors and not options.has_one_file)
            plan.held_back += [job[0]] * outcome.is_held_back
            shared += [job] * outcome.needs_others
            done += 1
            if progress:
                progress(done, len(jobs))
        _take_in(session, plan.changes)
    # Fixes that edit several files come last and one at a time, each on all that the run has changed.
    for job in shared:
        _plan_again(session, job, plan, chooser)
    if not chooser:  # it would ask again about each fix that was declined
        _settle_callees(session, dict(jobs), is_process, plan)
    for path in {settings_for(snapshot, each).folder: each for each in plugins}.values():
        plan.entries += checked_settings(
            settings_for(snapshot, path), session.catalog.as_saved(), session.rules_for(path)
        )
    plan.outlines.sort(key=lambda outline: outline.path)
    plan.changes = _one_for_each_file(plan.changes)
    plan.entries.sort(key=lambda entry: (entry.path, entry.line, entry.column, entry.rule))
    errors = {(error.path, error.line, error.column, error.message): error for error in plan.errors}
    plan.errors = [errors[key] for key in sorted(errors)]
    return plan


def _plan_again(session: Session, job: Job, plan: Plan, chooser: Chooser | None = None) -> list[Path]:
    """Gives the files that it changed further."""
    outcome = session.plan(*job, chooser)
    session.register.settle(outcome.name_requests)
    _take_in(session, outcome.changes)
    plan.entries = [each for each in plan.entries if each.path != job[0] or each.is_fixed]
    _add(plan, job[0], replace(outcome, outlines=[]), session.snapshot)
    return [each.path for each in outcome.changes]


def _settle_callees(
    session: Session, named: Mapping[Path, bool], is_process: Mapping[Path, bool], plan: Plan
) -> None:
    """A caller that now reads less may let its compound action return less, and that may allow more in its callers."""
    changed = {each.path for each in plan.changes}
    # A compound action was planned beside those that it calls, and has not seen what they now return.
    outer = {
        each
        for path in changed
        if path in named and not is_process[path]
        for each in session.catalog.index.calling(path.stem)
    }
    pending = sorted(path for path in outer & named.keys() if not is_process[path])
    for path in pending:
        if _plan_again(session, (path, named[path]), plan):
            changed.add(path)
            pending += sorted(named.keys() & set(session.catalog.index.calling(path.stem)))
    while changed:
        callees = (path for path in named if not is_process[path])
        callers = {path: session.catalog.index.calling(path.stem) for path in callees}
        stale = [path for path, each in callers.items() if not changed.isdisjoint(each)]
        trimmed = [each for path in stale for each in _plan_again(session, (path, named[path]), plan)]
        affected = sorted({each for path in trimmed for each in callers.get(path, ())} & named.keys())
        changed = {each for path in affected for each in _plan_again(session, (path, named[path]), plan)}


def find_files(snapshot: Snapshot, paths: Sequence[Path], errors: list[InputError]) -> list[Job]:
    named = {path for path in paths if not os.path.isdir(path)}
    folders = (path for path in paths if path not in named)
    found = {file for folder in folders for file in yaml_files(snapshot, folder, errors)}
    # A file that is reached twice is read once, and under its own name rather than a link's.
    by_target = {
        os.path.realpath(path): path
        for path in sorted(named | found, key=lambda path: (not os.path.islink(path), path))
    }
    return [(path, path in named) for path in sorted(by_target.values())]


def _may_be_a_process(snapshot: Snapshot, path: Path) -> bool:
    try:
        return _OF_A_PROCESS.search(decode_loosely(snapshot.read(path) or b"")) is not None
    except InputError:
        return False


def _settled(session: Session, job: Job, outcome: Outcome) -> Outcome:
    """A worker cannot know which names the files before its own have taken."""
    while not session.register.settle(outcome.name_requests):
        outcome = session.plan(*job, is_alone=True)
    return outcome


def _add(plan: Plan, path: Path, outcome: Outcome, snapshot: Snapshot) -> None:
    plan.saved[path] = plan.saved.get(path, Total()) + outcome.saved
    plan.entries += outcome.entries
    plan.outlines += outcome.outlines
    for change in outcome.changes:
        # A worker sends back its own copy of what the file held.
        held = change.before and snapshot.read(change.path)
        plan.changes.append(replace(change, before=held) if held == change.before else change)
    plan.errors += outcome.errors


def _take_in(session: Session, changes: Iterable[FileChange]) -> None:
    session.catalog.take_in({each.path: each.after for each in changes if each.after})


def _one_for_each_file(changes: Sequence[FileChange]) -> list[FileChange]:
    """A later change to a file holds the earlier ones."""
    latest: dict[Path, FileChange] = {}
    for change in changes:
        if earlier := latest.get(change.path):
            needs, others = [*earlier.needs, *change.needs], [*earlier.written_with, *change.written_with]
            change = replace(change, needs=needs, written_with=others)
        latest[change.path] = change
    return [latest[path] for path in sorted(latest)]
