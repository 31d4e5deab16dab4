"""The record from which `refactor undo` restores the last write. It is saved before any file is touched."""

import base64
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from refactorer.engine.plan import FileChange
from refactorer.errors import InputError
from refactorer.storage.disk import current_bytes, overwrite

FILE_NAME = "undo.json"
_VERSION = 1


@dataclass(frozen=True)
class Recorded:
    path: Path
    before: bytes | None
    after: str | None  # a digest


def digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def save(folder: Path, root: Path, changes: Sequence[FileChange]) -> None:
    files = [
        {
            "path": change.path.relative_to(root).as_posix(),
            "before": None if change.before is None else base64.b64encode(change.before).decode(),
            "after": digest(change.after),
        }
        for change in changes
    ]
    overwrite(folder / FILE_NAME, json.dumps({"version": _VERSION, "files": files}, indent=1).encode())


def load(folder: Path, root: Path) -> list[Recorded]:
    path = folder / FILE_NAME
    data = current_bytes(path)
    try:
        if not data:
            return []
        record = json.loads(data)
        if record["version"] != _VERSION:
            raise InputError(path, "a later version of refactor wrote this record; use that version to undo")
        return [
            Recorded(
                root / each["path"],
                None if each["before"] is None else base64.b64decode(each["before"], validate=True),
                each["after"],
            )
            for each in record["files"]
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            path, "this record is damaged, so nothing was restored; use version control"
        ) from error
