"""Finds the YAML files under a folder."""

from collections.abc import Iterator
from pathlib import Path

from refactorer.errors import InputError
from refactorer.workspace.snapshot import Snapshot

YAML_SUFFIXES = (".yaml", ".yml")
_SKIPPED_FOLDERS = frozenset({"node_modules", "__pycache__", "site-packages"})


def yaml_files(snapshot: Snapshot, folder: Path, errors: list[InputError]) -> Iterator[Path]:
    """Skips hidden folders, dependencies and virtual environments."""
    try:
        listing = snapshot.listing(folder)
    except InputError as error:
        errors.append(error)
        return
    if "pyvenv.cfg" in listing.files:
        return
    for name in listing.files:
        # macOS leaves `._name` companions of metadata in archives and on foreign disks.
        if name.lower().endswith(YAML_SUFFIXES) and not name.startswith("._"):
            yield folder / name
    for name in listing.folders:
        if not name.startswith(".") and name not in _SKIPPED_FOLDERS:
            yield from yaml_files(snapshot, folder / name, errors)
