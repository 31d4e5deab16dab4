"""Remembers what a command printed, for as long as all that it read stays the same."""

import contextlib
import hashlib
import json
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

import refactorer
from refactorer.errors import InputError
from refactorer.workspace.discovery import TOOL_FOLDERS
from refactorer.workspace.snapshot import Listing, Snapshot

_MOST_ENTRIES = 50
_SUFFIX = ".run"


@dataclass(frozen=True)
class Printed:
    output: bytes
    errors: bytes
    status: int
    written: str = ""  # what was changed on disk, to be said if the output cannot be printed


class Cache:
    """Any failure to read or write it only costs time."""

    def __init__(self, *command: object) -> None:
        key = _digest(ascii((command, _code_stamp())).encode())
        self.path = user_cache_path("refactor", appauthor=False) / (key + _SUFFIX)

    def recall(self, snapshot: Snapshot) -> Printed | None:
        try:
            header, _, output = self.path.read_bytes().partition(b"\n")
            record = json.loads(header)
            is_same = (
                record["output"] == _digest(output)
                and all(
                    _listed(snapshot.listing(Path(path))) == known
                    for path, known in record["listings"].items()
                )
                and all(
                    _digest(snapshot.read(Path(path))) == known for path, known in record["reads"].items()
                )
            )
            return Printed(output, b"", record["status"]) if is_same else None
        except (OSError, ValueError, KeyError, TypeError, AttributeError, InputError):
            return None

    def remember(self, snapshot: Snapshot, printed: Printed) -> None:
        # An error may come of something that is not recorded, such as a file's permissions.
        if printed.status > 1 or snapshot.record.is_inconsistent:
            return
        record = {
            "reads": {str(path): _digest(data) for path, data in snapshot.record.reads.items()},
            "listings": {str(path): _listed(listing) for path, listing in snapshot.record.listings.items()},
            "output": _digest(printed.output),
            "status": printed.status,
        }
        with contextlib.suppress(OSError):
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self.path.parent, delete=False) as file:
                file.writelines((json.dumps(record).encode(), b"\n", printed.output))
            os.replace(file.name, self.path)
            entries = sorted(self.path.parent.glob("*" + _SUFFIX), key=os.path.getmtime)
            for stale in set(self.path.parent.iterdir()).difference(entries[-_MOST_ENTRIES:]):
                stale.unlink()


def _digest(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()


def _listed(listing: Listing) -> str:
    folders = [name for name in listing.folders if name not in TOOL_FOLDERS]
    return _digest(ascii((listing.files, folders, listing.linked_folders)).encode())


def _code_stamp() -> object:
    """Changes with our version, and with any edit to our code or to an installed rule's."""
    from importlib.metadata import entry_points
    from importlib.util import find_spec

    points = sorted((point.name, point.value) for point in entry_points(group="refactorer.rules"))
    stamps = []
    for package in sorted({"refactorer", *(value.split(":")[0].split(".")[0] for _, value in points)}):
        spec = find_spec(package)
        folders = spec.submodule_search_locations if spec else None
        files = [
            os.path.join(top, name)
            for folder in folders or ()
            for top, _, names in os.walk(folder)
            for name in names
        ]
        files += [spec.origin] if spec and spec.origin else []
        stamps += [(path, os.stat(path).st_mtime_ns) for path in files if path.endswith(".py")]
    return refactorer.__version__, points, sorted(stamps)
