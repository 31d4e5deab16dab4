"""Restores the files of the last write that is not yet undone."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from refactorer.english.words import counted
from refactorer.errors import InputError
from refactorer.model.catalog import Catalog
from refactorer.storage import journal
from refactorer.storage.checklists import withdraw_checklist
from refactorer.storage.disk import current_bytes, failure_text, put
from refactorer.storage.journal import Record, Recorded
from refactorer.storage.permissions import Access
from refactorer.storage.provenance import check_origin
from refactorer.storage.records import RECORDS, locked_records
from refactorer.workspace.snapshot import Snapshot


@dataclass
class Undone:
    files: list[Recorded] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
    writes_left: int = 0  # that can still be undone


def undo(root: Path) -> Undone:
    """All of it or, if any file has been edited since, none: the files of one write depend on each other."""
    result = Undone()
    if not journal.paths_in(root / RECORDS):
        return result
    try:
        with locked_records(root) as records:
            for path in journal.paths_in(records)[:1]:
                _undo(journal.load(path), root, result)
            result.writes_left = len(journal.paths_in(records))
    except InputError as error:
        result.errors.append(error)
    except OSError as error:
        done = f"{counted(len(result.files), 'file')} restored" if result.files else "no file was changed"
        result.errors.append(InputError(root / RECORDS, f"{done}, and {failure_text(error)}"))
    return result


def _undo(record: Record, root: Path, result: Undone) -> None:
    check_origin(record, root)
    pending = _still_changed(record.files, root, result.errors)
    if result.errors:
        return
    # What was deleted comes back first, and what was created goes last.
    for each in sorted(pending, key=lambda each: (each.before is None, each.after is not None)):
        _restore(each)
        result.files.append(each)
    record.path.unlink()
    withdraw_checklist(record)


def _still_changed(recorded: Sequence[Recorded], root: Path, errors: list[InputError]) -> list[Recorded]:
    pending = []
    for each in recorded:
        now = current_bytes(each.path)
        if now != each.before:
            pending.append(each)
            if journal.digest(now) != each.after:
                errors.append(
                    InputError(
                        each.path,
                        "edited since refactor wrote it, so nothing was restored; undo that edit first",
                    )
                )
    catalog, own = Catalog(Snapshot(root)), {each.path for each in recorded}
    for each in (each for each in pending if each.before is None and each.path.suffix != ".json"):
        for caller in (path for path in catalog.index.calling(each.path.stem) if path not in own):
            errors.append(
                InputError(
                    caller,
                    f"calls `{each.path.stem}`, which would be removed, so nothing was restored; change that first",
                )
            )
    return pending


def _restore(recorded: Recorded) -> None:
    put(recorded.path, recorded.before, current_bytes(recorded.path), Access(recorded.mode))
    if recorded.before is None:
        with contextlib.suppress(OSError):
            recorded.path.parent.rmdir()  # fails unless we leave it empty
