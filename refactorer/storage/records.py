"""`.refactor/`, the folder of undo records and checklists. It is private to its owner."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from refactorer.errors import InputError
from refactorer.storage.disk import check_inside, overwrite, sweep
from refactorer.storage.permissions import PRIVATE

RECORDS = ".refactor"


@contextlib.contextmanager
def locked_records(root: Path) -> Iterator[Path]:
    """One run at a time holds the folder; the system frees it if that run dies."""
    from filelock import FileLock  # slow to import

    folder = root / RECORDS
    if folder.is_symlink():
        raise InputError(folder, "nothing was written, since this is a link; remove it")
    check_inside(folder / "lock", folder)
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.stat().st_mode & 0o077:
        _make_private(folder)
    with FileLock(folder / "lock", mode=PRIVATE.mode):
        sweep([folder])
        if not os.path.lexists(folder / ".gitignore"):
            overwrite(folder / ".gitignore", b"*\n")
        yield folder


def _make_private(folder: Path) -> None:
    try:
        folder.chmod(0o700)
    except PermissionError as error:
        if hasattr(os, "getuid") and folder.stat().st_uid != os.getuid():
            raise InputError(
                folder, "nothing was written, since this belongs to another user; remove it"
            ) from error
