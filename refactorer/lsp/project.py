"""The workspace as an editor sees it: the disk under the open buffers, read again only when it changes."""

import os
from collections.abc import Mapping
from pathlib import Path

from refactorer.engine.rules import Options
from refactorer.engine.session import Session
from refactorer.model.catalog import Catalog
from refactorer.model.index import Mention, mentions_in
from refactorer.workspace.settings import open_workspace
from refactorer.workspace.snapshot import DiskRecord, Snapshot

_Stamp = tuple[int, int] | None


class Project:
    def __init__(self) -> None:
        self.buffers: dict[Path, str] = {}
        self.folders: list[Path] = []
        self._record = DiskRecord()
        self._stamps: dict[Path, _Stamp] = {}
        self._indexed: dict[Path, tuple[Mapping[Path, frozenset[Mention]], Catalog]] = {}  # by root

    def session(self, path: Path, text: str | None = None) -> Session:
        """For the file's workspace, with `text` in its place if that is given. Raises `InputError` for bad settings."""
        self._forget_if_changed()
        buffers = {**self.buffers, **({} if text is None else {path: text})}
        overlays = {each: content.encode(errors="replace") for each, content in buffers.items()}
        around = next((folder for folder in self.folders if path.is_relative_to(folder)), path.parent)
        found = open_workspace([path.parent], around)
        session = Session(Snapshot(found.root, overlays, self._record), Options(uses_the_cache=True))
        session.rules_for(path)
        # Who calls what is costly to find, and typing seldom changes it.
        calls = {each: mentions_in(content) for each, content in buffers.items()}
        known, catalog = self._indexed.get(found.root, (None, None))
        if catalog and known == calls:
            session.catalog.index = catalog.index
        self._indexed[found.root] = calls, session.catalog
        return session

    def note_reads(self) -> None:
        """Call after using a session."""
        if len(self._stamps) != len(self._record.reads) + len(self._record.listings):
            for path in (*self._record.reads, *self._record.listings):
                if path not in self._stamps:
                    self._stamps[path] = _stamp(path)

    def _forget_if_changed(self) -> None:
        """Not every editor watches files, so the disk is asked."""
        self.note_reads()
        if any(_stamp(path) != stamp for path, stamp in self._stamps.items()):
            self.forget()

    def forget(self) -> None:
        self._record, self._stamps, self._indexed = DiskRecord(), {}, {}


def _stamp(path: Path) -> _Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
