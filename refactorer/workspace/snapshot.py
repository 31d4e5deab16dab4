"""An unchanging view of the workspace: the disk, plus overlays."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from refactorer.errors import InputError

MAX_FILE_BYTES = 10 * 1024 * 1024


# What was asked of the workspace: a kind, such as "read", and a path or a name.
Question: TypeAlias = tuple[str, object]


@dataclass(frozen=True)
class Listing:
    files: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    linked_folders: tuple[str, ...] = ()

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset((*self.files, *self.folders, *self.linked_folders))


@dataclass
class DiskRecord:
    """Each read, listing and miss so far. Asking again gives the first answer."""

    reads: dict[Path, bytes | None] = field(default_factory=dict)
    listings: dict[Path, Listing] = field(default_factory=dict)
    # False if a file changed between two workers' reads, or a result depends on the time.
    is_repeatable: bool = True
    questions: set[Question] | None = None  # on whose answers a file's result is cached

    def take_in(self, other: "DiskRecord") -> None:
        self.is_repeatable &= other.is_repeatable
        for path, data in other.reads.items():
            self.is_repeatable &= self.reads.setdefault(path, data) == data
        for path, listing in other.listings.items():
            self.is_repeatable &= self.listings.setdefault(path, listing) == listing

    def note(self, kind: str, subject: object = None) -> None:
        if self.questions is not None:
            self.questions.add((kind, subject))

    def note_the_time(self) -> None:
        self.note("time")
        self.is_repeatable = False

    @contextmanager
    def questions_apart(self) -> Iterator[set[Question]]:
        """Gives those that are asked inside it, which then count for nothing outside it."""
        outer, self.questions = self.questions, set()
        try:
            yield self.questions
        finally:
            self.questions = outer


@dataclass(frozen=True)
class Snapshot:
    root: Path
    overlays: Mapping[Path, bytes] = field(default_factory=dict)
    record: DiskRecord = field(default_factory=DiskRecord)
    is_confined: bool = False  # it follows no link out of the root
    settings_by_folder: dict[str, Any] = field(default_factory=dict, init=False)  # kept by `settings_for`

    def overlaid(self, files: Mapping[Path, bytes]) -> "Snapshot":
        return replace(self, overlays={**self.overlays, **files})

    def read(self, path: Path) -> bytes | None:
        """The file's bytes, or None if it is missing. An oversized file is cut just past the limit."""
        self.record.note("read", path)
        if path in self.overlays:
            return self.overlays[path]
        if path not in self.record.reads:
            self.record.reads[path] = None if self._is_out_of_bounds(path) else _read_disk(path)
        return self.record.reads[path]

    def listing(self, folder: Path) -> Listing:
        """What the folder holds on disk."""
        self.record.note("listing", folder)
        return self._listing(folder)

    def holds(self, folder: Path, name: str) -> bool:
        """Whether there is such a file or folder. Unlike a listing, that does not depend on its neighbours."""
        self.record.note("holds", (folder, name))
        return name in self._listing(folder).names or (bool(self.overlays) and folder / name in self.overlays)

    def _listing(self, folder: Path) -> Listing:
        if folder not in self.record.listings:
            self.record.listings[folder] = Listing() if self._is_out_of_bounds(folder) else _list_disk(folder)
        return self.record.listings[folder]

    def _is_out_of_bounds(self, path: Path) -> bool:
        return self.is_confined and leads_out_of(self.root, path)


def leads_out_of(root: Path, path: Path) -> bool:
    """Once links are followed."""
    return not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root))


def _read_disk(path: Path) -> bytes | None:
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return file.read(min(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES) + 1)
    except OSError as error:
        raise InputError(path, f"cannot be read ({error.strerror}); check its permissions") from error


def _list_disk(folder: Path) -> Listing:
    try:
        with os.scandir(folder) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
    except (FileNotFoundError, NotADirectoryError):
        return Listing()
    except OSError as error:
        raise InputError(folder, f"cannot be listed ({error.strerror}); check its permissions") from error
    return Listing(
        files=tuple(entry.name for entry in entries if not os.path.isdir(entry.path)),
        folders=tuple(entry.name for entry in entries if entry.is_dir(follow_symlinks=False)),
        linked_folders=tuple(
            entry.name for entry in entries if entry.is_symlink() and os.path.isdir(entry.path)
        ),
    )
