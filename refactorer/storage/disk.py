"""Writes that a kill or a full disk cannot leave half done, and only inside the workspace."""

import contextlib
import os
import secrets
import sys
from collections.abc import Iterator
from pathlib import Path

from refactorer.errors import InputError

RECORDS = ".refactor"
CHECKLIST = "steps.md"
_TEMPORARY = ".refactor-{}.tmp"


def check_inside(path: Path, root: Path) -> None:
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root)):
        raise InputError(
            path, "not written, since it lies outside the workspace, or a link leads out; run refactor there"
        )


def current_bytes(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def put(path: Path, data: bytes | None, expected: bytes | None) -> None:
    """Makes the file hold `data`, or with None deletes it, if it still holds what is `expected`."""
    changed = InputError(path, "left as it is, since it changed while refactor ran; run again")
    if data is None:
        if current_bytes(path) != expected:
            raise changed
        path.unlink()
        return
    target = path if expected is None else Path(os.path.realpath(path))
    with _written_beside(target, data) as temporary:
        if expected is None:
            _create(temporary, target, changed)
            return
        _copy_ownership(target, temporary)
        if current_bytes(target) != expected:
            raise changed
        os.replace(temporary, target)


def overwrite(path: Path, data: bytes) -> None:
    """For files that are ours."""
    with _written_beside(path, data) as temporary:
        os.replace(temporary, path)


def sweep(folder: Path) -> None:
    """Removes what a killed run left behind."""
    for path in folder.glob(_TEMPORARY.format("*")):
        with contextlib.suppress(OSError):
            path.unlink()


@contextlib.contextmanager
def locked_records(root: Path) -> Iterator[Path]:
    """The folder for our own records. One run at a time holds it; the system frees it if that run dies."""
    folder = root / RECORDS
    for path in (folder, folder / "lock"):
        check_inside(path, root)
    folder.mkdir(exist_ok=True)
    with (folder / "lock").open("ab") as lock:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(lock.fileno(), msvcrt.LK_LOCK, 1)
        else:
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        sweep(folder)
        if not (folder / ".gitignore").exists():
            overwrite(folder / ".gitignore", b"*\n")
        yield folder


@contextlib.contextmanager
def _written_beside(path: Path, data: bytes) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(_TEMPORARY.format(secrets.token_hex(8)))
    try:
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield temporary
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def _create(temporary: Path, target: Path, taken: InputError) -> None:
    try:
        # Unlike a rename, a link never overwrites, even a file that appeared a moment ago.
        os.link(temporary, target)
    except OSError as error:
        if os.path.lexists(target):
            raise taken from error
        os.replace(temporary, target)  # this file system has no links


def _copy_ownership(original: Path, copy: Path) -> None:
    status = original.stat()
    if hasattr(os, "chown"):
        with contextlib.suppress(OSError):
            os.chown(copy, status.st_uid, status.st_gid)
    copy.chmod(status.st_mode & 0o7777)
