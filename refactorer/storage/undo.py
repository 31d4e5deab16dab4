"""Restores the files of the last write."""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path

from refactorer.errors import InputError
from refactorer.model.catalog import Catalog
from refactorer.storage import journal
from refactorer.storage.disk import CHECKLIST, RECORDS, check_inside, current_bytes, locked_records, put
from refactorer.storage.journal import Recorded
from refactorer.workspace.snapshot import Snapshot


@dataclass
class Undone:
    files: list[Recorded] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)


def undo(root: Path) -> Undone:
    """All of it or, if any file has been edited since, none: the files of one write depend on each other."""
    result = Undone()
    if not (root / RECORDS / journal.FILE_NAME).exists():
        return result
    try:
        with locked_records(root) as records:
            pending = _still_changed(journal.load(records, root), root, result.errors)
            if not result.errors:
                # What was deleted comes back first, and what was created goes last.
                for each in sorted(pending, key=lambda each: (each.before is None, each.after is not None)):
                    _restore(each)
                    result.files.append(each)
                _drop_records(records)
    except InputError as error:
        result.errors.append(error)
    except OSError as error:
        message = f"restoring failed ({error.strerror}); mend that and run `refactor undo` again"
        result.errors.append(InputError(Path(error.filename or root), message))
    return result


def _drop_records(records: Path) -> None:
    record, checklist = records / journal.FILE_NAME, records / CHECKLIST
    # An older checklist is that of an earlier `apply`, which still stands.
    if checklist.is_file() and checklist.stat().st_mtime_ns >= record.stat().st_mtime_ns:
        checklist.unlink()
    record.unlink()


def _still_changed(recorded: list[Recorded], root: Path, errors: list[InputError]) -> list[Recorded]:
    pending = []
    for each in recorded:
        check_inside(each.path, root)
        now = current_bytes(each.path)
        if now != each.before:
            pending.append(each)
            if journal.digest(now) != each.after:
                errors.append(
                    InputError(
                        each.path,
                        "edited since refactor wrote it, so nothing was restored; take the edit back first",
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
    put(recorded.path, recorded.before, current_bytes(recorded.path))
    if recorded.before is None:
        with contextlib.suppress(OSError):
            recorded.path.parent.rmdir()  # fails unless we leave it empty
