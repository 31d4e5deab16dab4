"""Whether an undo record can be one of ours. A repository may bring one, and undo writes what it says."""

import os
import re
import subprocess
from pathlib import Path

from refactorer.errors import InputError
from refactorer.model.files import load_file
from refactorer.storage.disk import check_inside, current_bytes
from refactorer.storage.journal import Record, Recorded, digest
from refactorer.storage.records import RECORDS
from refactorer.workspace.discovery import TOOL_FOLDERS, is_a_test_file, is_yaml
from refactorer.workspace.settings import SETTINGS_FILES, settings_for
from refactorer.workspace.snapshot import Snapshot

_ACTION_TABLE = re.compile(rb"(?m)^[ \t]*\[(?:tool\.refactor\.)?actions\.[^\]\n]*\]")


def check_origin(record: Record, root: Path) -> None:
    """Raises `InputError`."""
    if _is_tracked(record.path):
        raise InputError(
            record.path,
            "this record came with the repository, so nothing was restored; remove it with `git rm`",
        )
    if record.was_private and _is_open_to_others(record.path):
        message = "refactor keeps its records private, so this one was copied here, and nothing was restored; if it is yours, run `chmod 600` on it"
        raise InputError(record.path, message)
    for each in record.files:
        check_inside(each.path, root)
        parts = Path(os.path.realpath(each.path)).relative_to(os.path.realpath(root)).parts
        is_ours = TOOL_FOLDERS.isdisjoint(map(str.casefold, parts)) and _is_of_our_kind(each, record)
        if not (is_ours or _is_a_renamed_checklist(each, parts)):
            name = each.path.relative_to(root).as_posix()
            message = f"refactor does not write files like `{name}`, so this record is not its own and nothing was restored; delete it"
            raise InputError(record.path, message)


def _is_open_to_others(record: Path) -> bool:
    """As a file from a clone or an archive is. The folder was just made private, unless its file system has no modes."""
    return bool(record.stat().st_mode & 0o077) and not record.parent.stat().st_mode & 0o077


def _is_tracked(path: Path) -> bool:
    # A repository's own settings could otherwise have git run a program.
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "--", path.name]
    try:
        return bool(subprocess.run(command, cwd=path.parent, capture_output=True, check=False).stdout)
    except FileNotFoundError:
        return False


def _is_of_our_kind(file: Recorded, record: Record) -> bool:
    """A plugin file or its tests; a sample that was imported or moved; or settings in which an action was renamed."""
    now = current_bytes(file.path)
    written = now if digest(now) == file.after else None  # unknown, if it has been edited or restored
    texts = [each for each in (file.before, written) if each is not None]
    is_changed = file.before is not None and file.after is not None
    if file.path.name in SETTINGS_FILES:
        return is_changed and len({_ACTION_TABLE.sub(b"", each) for each in texts}) == 1
    if file.after is not None and file.path.suffix == ".json" and _is_among_samples(file.path, record):
        return True
    if not is_changed and file.path.suffix.lower() == ".json":
        return any(_is_a_move(file, other) or _is_a_move(other, file) for other in record.files)
    if file.after is None and not any(
        each.before is None and each.path.parent == file.path.parent for each in record.files
    ):
        return False
    return is_a_test_file(file.path.name) or all(_is_a_plugin(file.path, each) for each in texts)


def _is_among_samples(path: Path, record: Record) -> bool:
    folder = Path(settings_for(Snapshot(record.path.parents[1]), path).samples_dir)
    return bool(folder.name) and path.parent.name == folder.name


def _is_a_renamed_checklist(file: Recorded, parts: tuple[str, ...]) -> bool:
    is_changed = file.before is not None and file.after is not None
    return (
        is_changed
        and parts[:-1] == (RECORDS,)
        and re.fullmatch(r"steps(-[0-9]+)?\.md", parts[-1]) is not None
    )


def _is_a_move(old: Recorded, new: Recorded) -> bool:
    is_near = old.path.parent == new.path.parent or (
        old.path.name == new.path.name and old.path.parents[1] == new.path.parents[1]
    )
    return is_near and old.after is None and new.before is None and digest(old.before) == new.after


def _is_a_plugin(path: Path, data: bytes) -> bool:
    snapshot = Snapshot(path.parent, {path: data})
    try:
        load_file(snapshot, path, named=True)
        return True
    except InputError:
        return is_yaml(path.name) and _was_a_plugin(snapshot, path)


def _was_a_plugin(snapshot: Snapshot, path: Path) -> bool:
    """An earlier release may have read what this one refuses, such as another encoding."""
    try:
        return load_file(snapshot, path) is not None
    except InputError:
        return True
