"""The workspace as the workbench uses it. No path leads out of it."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from refactorer.engine.plan import FileChange
from refactorer.engine.planner import find_files
from refactorer.errors import InputError
from refactorer.model.catalog import Catalog
from refactorer.storage.disk import current_bytes, overwrite, put
from refactorer.storage.journal import digest
from refactorer.storage.permissions import access_for_text_of
from refactorer.storage.records import RECORDS, locked_records
from refactorer.workspace.discovery import TOOL_FOLDERS, is_a_test_file, is_yaml
from refactorer.workspace.settings import open_workspace
from refactorer.workspace.snapshot import Snapshot, leads_out_of

_STATE = "workbench.json"
_STATE_VERSION = 1


class Refused(Exception):
    """Its message is for the person at the browser."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


def fingerprint(data: bytes | None) -> str:
    return digest(data) or ""


@dataclass(frozen=True)
class Bench:
    folder: Path

    @property
    def root(self) -> Path:
        return open_workspace([self.folder], self.folder).root

    def snapshot(self) -> Snapshot:
        return Snapshot(self.root, is_confined=True)

    def name_of(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.folder)).as_posix()

    def plugin_path(self, name: str) -> Path:
        path = Path(os.path.abspath(self.folder / name))
        is_ours = (
            "\0" not in name
            and path.is_relative_to(self.folder)
            and TOOL_FOLDERS.isdisjoint(path.relative_to(self.folder).parts)
        )
        if not (is_ours and is_yaml(path.name) and not is_a_test_file(path.name)):
            raise Refused("A plugin is a .yaml file inside this folder.", 403)
        return self.inside(path)

    def inside(self, path: Path) -> Path:
        if leads_out_of(self.root, path):
            raise Refused(
                f"`{self.name_of(path)}` leads out of the workspace, so the workbench leaves it alone.", 403
            )
        return path

    def plugins(self) -> Iterator[dict[str, str]]:
        snapshot = self.snapshot()
        catalog = Catalog(snapshot)
        for path, _ in find_files(snapshot, [self.folder], []):
            try:
                file = catalog.load(path)
            except InputError as error:
                yield {
                    "file": self.name_of(path),
                    "name": path.stem,
                    "problem": f"Line {error.line}: {error.message}.",
                }
                continue
            for process in file.processes[:1] if file else ():
                yield {
                    "file": self.name_of(path),
                    "name": process.name or path.stem,
                    "description": process.description or "",
                }

    def write(self, changes: list[FileChange]) -> None:
        """Each only if it still holds what was read. Raises `InputError`."""
        for change in changes:
            put(self.inside(change.path), change.after, change.before, access_for_text_of([]))

    def add_example(self) -> str:
        source, target = files(__package__) / "example", self.folder / "example"
        if not os.path.lexists(target):
            parts = [*source.iterdir(), *(source / "samples").iterdir()]
            self.write(
                [
                    FileChange(
                        target / ("samples" * each.name.endswith(".json")) / each.name,
                        None,
                        each.read_bytes(),
                    )
                    for each in parts
                    if each.is_file()
                ]
            )
        return self.name_of(target / "book_a_desk.yaml")

    def state(self) -> dict[str, Any]:
        """What outlasts a restart: unsaved forms, and checklists with their ticks. Each is by its plugin's file."""
        try:
            found = json.loads(current_bytes(self.inside(self.root / RECORDS / _STATE)) or b"{}")
        except ValueError:
            found = {}
        is_ours = isinstance(found, dict) and found.get("version") == _STATE_VERSION
        return found if is_ours else {"version": _STATE_VERSION, "drafts": {}, "checklists": {}}

    def recall(self, kind: str, plugin: Path) -> Any:
        return self.state()[kind].get(plugin.relative_to(self.root).as_posix())

    def remember(self, kind: str, plugin: Path, value: object) -> None:
        with locked_records(self.root) as records:
            state = self.state()
            state[kind][plugin.relative_to(self.root).as_posix()] = value
            state[kind] = {key: each for key, each in state[kind].items() if each is not None}
            overwrite(records / _STATE, json.dumps(state).encode())
