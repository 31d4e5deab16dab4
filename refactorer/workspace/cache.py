"""Remembers what a command printed, for as long as all that it read stays the same.

That answers an unchanged run without loading the engine. `engine/cache.py` keeps each file's result.
"""

from dataclasses import dataclass
from pathlib import Path

from refactorer.errors import InputError
from refactorer.workspace.discovery import TOOL_FOLDERS
from refactorer.workspace.snapshot import Listing, Snapshot
from refactorer.workspace.store import Store, digest


@dataclass(frozen=True)
class Printed:
    output: bytes
    errors: bytes
    status: int
    written: str = ""  # what was changed on disk, to be said if the output cannot be printed


class RunCache:
    def __init__(self, *command: object) -> None:
        self.command, self.store = command, Store()

    def recall(self, snapshot: Snapshot) -> Printed | None:
        if not (entry := self.store.get(self.command)):
            return None
        printed: Printed
        listings, reads, printed = entry
        try:
            is_same = all(
                _listed(snapshot.listing(Path(path))) == known for path, known in listings.items()
            ) and all(digest(snapshot.read(Path(path))) == known for path, known in reads.items())
        except InputError:
            return None
        return printed if is_same else None

    def remember(self, snapshot: Snapshot, printed: Printed) -> None:
        record = snapshot.record
        # An error may come of something that is not recorded, such as a file's permissions.
        if printed.status < 2 and record.is_repeatable:
            listings = {str(path): _listed(listing) for path, listing in record.listings.items()}
            reads = {str(path): digest(data) for path, data in record.reads.items()}
            self.store.set(self.command, (listings, reads, printed))


def _listed(listing: Listing) -> bytes:
    folders = [name for name in listing.folders if name not in TOOL_FOLDERS]
    return digest((listing.files, folders, listing.linked_folders))
