"""Writes that a kill or a full disk cannot leave half done."""

import contextlib
import errno
import os
import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path

from refactorer.errors import InputError
from refactorer.storage.permissions import PRIVATE, Access, access_of, opened_privately
from refactorer.workspace.snapshot import leads_out_of

_TEMPORARY = ".refactor-{}.tmp"


def check_inside(path: Path, root: Path) -> None:
    if leads_out_of(root, path):
        raise InputError(
            path, "not written, since it lies outside the workspace, or a link leads out; run refactor there"
        )


def is_out_of_space(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def failure_text(error: OSError) -> str:
    """Completes "... since"."""
    cure = "free some space" if is_out_of_space(error) else "fix that"
    return f"writing failed ({error.strerror}); {cure} and run again"


def current_bytes(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def put(path: Path, data: bytes | None, expected: bytes | None, access: Access = PRIVATE) -> None:
    """Makes the file hold `data`, or with None deletes it, if it still holds what is `expected`.

    `access` is for a new file. One that exists keeps its own.
    """
    changed = InputError(path, "left as it is, since it changed while refactor ran; run again")
    if data is None:
        if current_bytes(path) != expected:
            raise changed
        path.unlink()
    elif expected is None:
        with _written_beside(path, data, access) as temporary:
            _create(temporary, path, changed)
    else:
        target = Path(os.path.realpath(path))
        with _written_beside(target, data, access_of(target)) as temporary:
            if current_bytes(target) != expected:
                raise changed
            os.replace(temporary, target)


def overwrite(path: Path, data: bytes, access: Access = PRIVATE) -> None:
    """For files that are ours."""
    with _written_beside(path, data, access) as temporary:
        os.replace(temporary, path)


def sweep(folders: Sequence[Path]) -> None:
    """Removes what a killed run left behind."""
    for path in (path for folder in folders for path in folder.glob(_TEMPORARY.format("*"))):
        with contextlib.suppress(OSError):
            path.unlink()


@contextlib.contextmanager
def _written_beside(path: Path, data: bytes, access: Access) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(_TEMPORARY.format(secrets.token_hex(8)))
    try:
        with open(temporary, "xb", opener=opened_privately) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        access.grant(temporary)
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
