"""Writes a plan. A fix is all or nothing, and a file is written only after the new files that it calls."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from refactorer.engine.plan import FileChange, Plan
from refactorer.errors import InputError
from refactorer.storage import journal
from refactorer.storage.disk import check_inside, current_bytes, locked_records, overwrite, put, sweep


def write_plan(plan: Plan, as_one: bool = False) -> None:
    """What cannot be written leaves `plan.changes` for `plan.errors`. `as_one` writes all of it or none."""
    groups = [sorted(plan.changes, key=_order)] if as_one and plan.changes else _groups(plan.changes)
    groups = [group for group in groups if _is_writable(group, plan)]
    written: dict[Path, FileChange] = {}
    try:
        if groups:
            _write_groups(groups, plan, written)
    except (OSError, InputError) as error:
        plan.errors.append(_explain(plan.root, error))
    failed = {change.path for change in plan.changes} - written.keys()
    plan.changes = [change for change in plan.changes if change.path in written]
    plan.entries = [
        replace(entry, fix=replace(entry.fix, included=False))
        if entry.fix and entry.path in failed
        else entry
        for entry in plan.entries
    ]


def _order(change: FileChange) -> tuple[bool, bool]:
    """New files first, and deletions last."""
    return change.before is not None, change.after is None


def _groups(changes: Sequence[FileChange]) -> list[list[FileChange]]:
    new = {change.path: change for change in changes if change.before is None}
    changed = {change.path: change for change in changes if change.before is not None}
    # Files that one fix edits stand or fall together.
    together = {path: {path} for path in changed}
    for change in changed.values():
        for other in changed.keys() & change.written_with:
            joined = together[change.path] | together[other]
            together.update(dict.fromkeys(joined, joined))
    groups = []
    for paths in dict.fromkeys(tuple(sorted(each)) for each in together.values()):
        needed = new.keys() & {
            path for each in paths for path in (*changed[each].needs, *changed[each].written_with)
        }
        groups.append([*(new[path] for path in sorted(needed)), *(changed[path] for path in paths)])
    return groups


def _is_writable(group: Sequence[FileChange], plan: Plan) -> bool:
    for change in group:
        try:
            check_inside(change.path, plan.root)
            is_locked = change.before is not None and not (
                change.path.stat().st_mode & 0o222 and os.access(change.path, os.W_OK)
            )
            if is_locked:
                raise InputError(
                    change.path, "left as it was, since it is read-only; make it writable and run again"
                )
        except (OSError, InputError) as error:
            plan.errors.append(_explain(change.path, error))
            return False
    return True


def _write_groups(
    groups: Sequence[Sequence[FileChange]], plan: Plan, written: dict[Path, FileChange]
) -> None:
    intended = {change.path: change for group in groups for change in group}
    with locked_records(plan.root) as records:
        record = records / journal.FILE_NAME
        earlier = current_bytes(record)
        saved_at = record.stat().st_mtime_ns if earlier else 0
        for folder in {path.parent for path in intended}:
            sweep(folder)
        journal.save(records, plan.root, list(intended.values()))
        for group in groups:
            pending = [change for change in group if change.path not in written]
            try:
                _write_all(pending)
            except (OSError, InputError) as error:
                plan.errors.append(_explain(group[-1].path, error))
            else:
                written.update((change.path, change) for change in pending)
        # The record may name more than was written; undo passes over a file that is as it was.
        with contextlib.suppress(OSError):
            if written and len(written) < len(intended):
                journal.save(records, plan.root, list(written.values()))
            elif not written:
                overwrite(record, earlier or b"")
                if earlier:  # by its time, undo knows which checklist goes with it
                    os.utime(record, ns=(saved_at, saved_at))


def _write_all(changes: Sequence[FileChange]) -> None:
    begun: list[FileChange] = []
    try:
        for change in changes:
            if current_bytes(change.path) != change.before:
                raise InputError(change.path, "left as it is, since it changed while refactor ran; run again")
            begun.append(change)
            put(change.path, change.after, change.before)
    except BaseException:
        _take_back(begun)
        raise


def _take_back(changes: Sequence[FileChange]) -> None:
    """Stops at the first failure, so that no file is left calling one that has gone."""
    with contextlib.suppress(OSError, InputError):
        for change in reversed(changes):
            if current_bytes(change.path) == change.after:
                put(change.path, change.before, change.after)
            if change.before is None:
                with contextlib.suppress(OSError):
                    change.path.parent.rmdir()  # fails unless we leave it empty


def _explain(path: Path, error: OSError | InputError) -> InputError:
    if isinstance(error, InputError):
        return error
    return InputError(
        path, f"left as it was, since writing failed ({error.strerror}); mend that and run again"
    )
