"""Writes a plan. A file is replaced whole or not at all, and only after the new files that it calls."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from refactorer.engine.plan import FileChange, Plan
from refactorer.errors import InputError


def write_plan(plan: Plan) -> None:
    """A change that cannot be written leaves `plan.changes` for `plan.errors`."""
    new_files = {change.path: change for change in plan.changes if change.before is None}
    written: dict[Path, FileChange] = {}
    failed: set[Path] = set()
    for change in (change for change in plan.changes if change.before is not None):
        created: list[FileChange] = []
        try:
            _check_writable(change, plan.root)
            for path in sorted((new_files.keys() & change.needs) - written.keys()):
                _create(new_files[path], plan.root)
                created.append(new_files[path])
            _replace(change)
        except (OSError, InputError) as error:
            _remove(each.path for each in created)
            failed.add(change.path)
            plan.errors.append(error if isinstance(error, InputError) else _explain(change.path, error))
        else:
            written.update((each.path, each) for each in (*created, change))
    plan.changes = [change for change in plan.changes if change.path in written]
    plan.entries = [
        replace(entry, fix=replace(entry.fix, included=False))
        if entry.fix and entry.path in failed
        else entry
        for entry in plan.entries
    ]


def _explain(path: Path, error: OSError) -> InputError:
    return InputError(
        path, f"left as it was, since writing failed ({error.strerror}); mend that and run again"
    )


def _check_inside(path: Path, root: Path) -> None:
    if not path.resolve().is_relative_to(root.resolve()):
        raise InputError(
            path, "not written, since a link leads out of the workspace; run refactor where it leads"
        )


def _check_writable(change: FileChange, root: Path) -> None:
    _check_inside(change.path, root)
    if not change.path.stat().st_mode & 0o222 or not os.access(change.path, os.W_OK):
        raise InputError(change.path, "left as it was, since it is read-only; make it writable and run again")
    if change.path.read_bytes() != change.before:
        raise InputError(change.path, "left as it is, since it changed while refactor ran; run again")


def _create(change: FileChange, root: Path) -> None:
    _check_inside(change.path, root)
    change.path.parent.mkdir(exist_ok=True)
    # Mode `x` never overwrites, even a file that appeared a moment ago.
    with change.path.open("xb") as file:
        try:
            file.write(change.after)
            file.flush()
        except BaseException:
            _remove([change.path])
            raise


def _replace(change: FileChange) -> None:
    target = change.path.resolve()
    descriptor, temporary = tempfile.mkstemp(dir=target.parent, prefix=".refactor-", suffix=".tmp")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(change.after)
        shutil.copymode(target, temporary)
        os.replace(temporary, target)
    except BaseException:
        os.unlink(temporary)
        raise


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        with contextlib.suppress(OSError):
            path.unlink()
            path.parent.rmdir()  # fails unless we leave it empty
