"""Writes a plan. A fix is all or nothing, and a file is written only after the new files that it calls."""

import contextlib
import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from refactorer.engine.plan import FileChange, Plan
from refactorer.english.words import counted
from refactorer.errors import InputError
from refactorer.storage import journal
from refactorer.storage.checklists import save_checklist
from refactorer.storage.disk import check_inside, current_bytes, failure_text, is_out_of_space, put, sweep
from refactorer.storage.journal import Record
from refactorer.storage.permissions import PRIVATE, Access, access_for_text_of, access_of
from refactorer.storage.records import RECORDS, locked_records


def write_plan(
    plan: Plan, checklist_of: Callable[[Plan], str] | None = None, as_one: bool = False
) -> Path | None:
    """Gives the checklist's path. What cannot be written leaves `plan.changes` for `plan.errors`.

    `as_one` writes all of it or none.
    """
    groups = [sorted(plan.changes, key=_order)] if as_one and plan.changes else _groups(plan.changes)
    groups = [group for group in groups if _is_writable(group, plan)]
    written: dict[Path, FileChange] = {}
    try:
        if groups:
            with locked_records(plan.root) as records:
                record = _write_groups(groups, records, plan, written)
                _keep_only(plan, written)
                return save_checklist(record, checklist_of(plan)) if written and checklist_of else None
    except InputError as error:
        plan.errors.append(error)
    except OSError as error:
        done = (
            f"{counted(len(written), 'file')} changed, with no checklist"
            if written
            else "no file was changed"
        )
        plan.errors.append(InputError(plan.root / RECORDS, f"{done}, since {failure_text(error)}"))
    _keep_only(plan, written)
    return None


def _keep_only(plan: Plan, written: Collection[Path]) -> None:
    failed = {change.path for change in plan.changes}.difference(written)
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
    groups: Sequence[Sequence[FileChange]], records: Path, plan: Plan, written: dict[Path, FileChange]
) -> Record:
    intended = {change.path: change for group in groups for change in group}
    sweep(sorted({path.parent for path in intended}))
    record = journal.new_record(records, intended.values())
    record.save()
    try:
        for group in groups:
            pending = [change for change in group if change.path not in written]
            try:
                _write_all(pending, written)
            except (OSError, InputError) as error:
                if is_out_of_space(error):
                    raise
                plan.errors.append(_explain(group[-1].path, error))
    finally:
        record = _settled(record, written)
    return record


def _settled(record: Record, written: Collection[Path]) -> Record:
    """With only the files that were written. If that cannot be saved, undo passes over the others."""
    with contextlib.suppress(OSError):
        files = [each for each in record.files if each.path in written]
        if not files:
            record.path.unlink()
        elif len(files) < len(record.files):
            (record := replace(record, files=files)).save()
        journal.drop_oldest(record.path.parent)
    return record


def _write_all(changes: Sequence[FileChange], written: dict[Path, FileChange]) -> None:
    """Adds to `written` what is on disk in the end, even if a failed write cannot be taken back."""
    sources = [each.path for each in changes if each.before is not None]
    access = {
        each.path: access_of(each.path) for each in changes if each.before is not None and each.path.exists()
    }
    begun: list[FileChange] = []
    try:
        for change in changes:
            if current_bytes(change.path) != change.before:
                raise InputError(change.path, "left as it is, since it changed while refactor ran; run again")
            begun.append(change)
            moved = access.get(change.moved_from) if change.moved_from else None
            put(change.path, change.after, change.before, moved or access_for_text_of(sources))
    except BaseException:
        _take_back(begun, access)
        begun = [each for each in begun if current_bytes(each.path) == each.after]
        raise
    finally:
        written.update((change.path, change) for change in begun)


def _take_back(changes: Sequence[FileChange], access: Mapping[Path, Access]) -> None:
    """Stops at the first failure, so that no file is left calling one that has gone."""
    with contextlib.suppress(OSError, InputError):
        for change in reversed(changes):
            if current_bytes(change.path) == change.after:
                put(change.path, change.before, change.after, access.get(change.path, PRIVATE))
            if change.before is None:
                with contextlib.suppress(OSError):
                    change.path.parent.rmdir()  # fails unless we leave it empty


def _explain(path: Path, error: OSError | InputError) -> InputError:
    if isinstance(error, InputError):
        return error
    return InputError(path, f"left as it was, since {failure_text(error)}")
