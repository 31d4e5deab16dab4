"""Copies a folder as a git revision has it."""

import os
import subprocess
from pathlib import Path

_WANTED = (b".yaml", b".yml", b".json", b".toml")
_REGULAR_FILES = (b"100644", b"100755")


def export_revision(revision: str, folder: Path, target: Path) -> bool:
    """False if there is no such revision. Only git's plumbing is used, which runs no hooks or filters."""
    tree = _git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{tree}}")
    listing = _git(folder, "ls-tree", "-r", "-z", tree.decode().strip()) if tree else None
    if listing is None:
        return False
    files = []
    for entry in listing.split(b"\0")[:-1]:
        header, name = entry.split(b"\t", 1)
        mode, _, blob = header.split()
        if mode in _REGULAR_FILES and name.lower().endswith(_WANTED) and b".." not in name.split(b"/"):
            files.append((blob, target / os.fsdecode(name).lstrip("/")))
    contents = _git(folder, "cat-file", "--batch", given=b"".join(blob + b"\n" for blob, _ in files)) or b""
    position = 0
    for _, path in files:
        start = contents.index(b"\n", position) + 1
        end = start + int(contents[position:start].split()[-1])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents[start:end])
        position = end + 1
    return True


def _git(folder: Path, *arguments: str, given: bytes = b"") -> bytes | None:
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, input=given, capture_output=True, check=False)
    except OSError:
        return None
    return done.stdout if done.returncode == 0 else None
