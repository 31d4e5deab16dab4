"""The records from which `refactor undo` restores the last writes. Each is saved before any file is touched."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from refactorer.engine.plan import FileChange
from refactorer.errors import InputError
from refactorer.storage.disk import overwrite
from refactorer.storage.permissions import PRIVATE, access_of

CHECKLIST = "steps.md"  # that of the latest `apply`
_VERSION = 2
_MOST_KEPT = 10
_RECORD_NAME = re.compile(r"undo(?:-([0-9]{1,18}))?\.json")  # version 1 has no number
_CHECKLIST_NAME = re.compile(r"steps(?:-[0-9]+)?\.md")


@dataclass(frozen=True)
class Recorded:
    path: Path
    before: bytes | None
    after: str | None  # a digest
    mode: int = PRIVATE.mode  # of a file that was removed


@dataclass(frozen=True)
class Record:
    path: Path
    files: Sequence[Recorded]
    checklist: str | None = None  # a file beside the record
    was_private: bool = True  # version 1 did not make it so

    def save(self) -> None:
        files = [
            {
                "path": each.path.relative_to(self.path.parents[1]).as_posix(),
                "before": None if each.before is None else base64.b64encode(each.before).decode(),
                "after": each.after,
                **({"mode": each.mode} if each.after is None else {}),
            }
            for each in self.files
        ]
        data = {"version": _VERSION, "checklist": self.checklist, "files": files}
        overwrite(self.path, json.dumps(data, indent=1).encode())


def digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def paths_in(folder: Path) -> list[Path]:
    """The latest first."""
    found = (
        path for path in folder.glob("undo*.json") if _RECORD_NAME.fullmatch(path.name) and path.is_file()
    )
    return sorted((path for path in found if path.stat().st_size), key=_number, reverse=True)


def new_record(folder: Path, changes: Iterable[FileChange]) -> Record:
    number = max(map(_number, paths_in(folder)), default=0) + 1
    files = [
        Recorded(each.path, each.before, digest(each.after))
        if each.after is not None
        else Recorded(each.path, each.before, None, access_of(each.path).mode)
        for each in changes
    ]
    return Record(folder / f"undo-{number}.json", files)


def drop_oldest(folder: Path) -> None:
    for path in paths_in(folder)[_MOST_KEPT:]:
        path.unlink()


def load(path: Path) -> Record:
    try:
        data = json.loads(path.read_bytes())
        if data["version"] not in range(1, _VERSION + 1):
            raise InputError(path, "a later version of refactor wrote this record; use that version to undo")
        checklist = _checklist_by_time(path) if data["version"] == 1 else data["checklist"]
        if checklist is not None and not _CHECKLIST_NAME.fullmatch(checklist):
            raise ValueError(checklist)
        files = [
            Recorded(
                path.parents[1] / each["path"],
                None if each["before"] is None else base64.b64decode(each["before"], validate=True),
                each["after"],
                each.get("mode", PRIVATE.mode) & 0o777,
            )
            for each in data["files"]
        ]
        if not all(
            each.path.is_relative_to(path.parents[1]) and "\0" not in str(each.path) for each in files
        ):
            raise ValueError(files)
        return Record(path, files, checklist, data["version"] > 1)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(
            path, "this record is damaged, so nothing was restored; delete it, and use version control"
        ) from error


def _checklist_by_time(record: Path) -> str | None:
    """Version 1 names none. A checklist that is older than the record is that of an earlier `apply`."""
    checklist = record.with_name(CHECKLIST)
    is_its_own = checklist.is_file() and checklist.stat().st_mtime_ns >= record.stat().st_mtime_ns
    return CHECKLIST if is_its_own else None


def _number(path: Path) -> int:
    return int(path.stem.partition("-")[2] or 0)
