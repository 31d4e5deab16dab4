"""Who may read a file that we write: nobody who cannot read the files that its text came from."""

import contextlib
import os
import stat
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

_UNCHANGED = -1


@dataclass(frozen=True)
class Access:
    mode: int
    group: int = _UNCHANGED
    owner: int = _UNCHANGED

    def grant(self, path: Path) -> None:
        if hasattr(os, "chown"):
            for owner, group in ((_UNCHANGED, self.group), (self.owner, _UNCHANGED)):
                with contextlib.suppress(OSError):
                    os.chown(path, owner, group)
        has_the_group = self.group in (_UNCHANGED, path.stat().st_gid)
        with contextlib.suppress(PermissionError):  # a file system without modes
            path.chmod(self.mode if has_the_group else _without_its_group(self.mode))


PRIVATE = Access(0o600)


def opened_privately(path: str, flags: int) -> int:
    return os.open(path, flags, PRIVATE.mode)


def access_of(path: Path) -> Access:
    status = path.stat()
    return Access(stat.S_IMODE(status.st_mode), status.st_gid, status.st_uid)


def access_for_text_of(sources: Iterable[Path]) -> Access:
    """That of any new file, less what one of these does not allow."""
    umask = os.umask(0o077)  # it can only be read by setting it
    os.umask(umask)
    mode, groups = 0o666 & ~umask, set()
    for source in (access_of(path) for path in sources if path.exists()):
        mode &= source.mode | stat.S_IRWXU
        if source.mode != _without_its_group(source.mode):
            groups.add(source.group)
    return Access(mode, *groups) if len(groups) < 2 else Access(_without_its_group(mode))


def _without_its_group(mode: int) -> int:
    """The group gets only what everyone gets."""
    return mode & (~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3)
