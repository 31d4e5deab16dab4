"""The actions of the whole workspace: which names are in use, and where compound actions are defined."""

import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from refactorer.errors import InputError
from refactorer.model.compound import CompoundAction
from refactorer.model.files import PluginFile, load_file
from refactorer.workspace.discovery import yaml_files
from refactorer.workspace.encoding import decode_loosely
from refactorer.workspace.snapshot import Snapshot

_CALLED_ACTION = re.compile(r"""action_name["']?\s*:\s*["']?([\w.-]+)""")


class Catalog:
    """Files that cannot be read are passed over: they are reported when a run includes them."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._loaded: dict[Path, PluginFile | None] = {}

    @cached_property
    def _paths_by_stem(self) -> dict[str, list[Path]]:
        paths = defaultdict(list)
        for path in yaml_files(self.snapshot, self.snapshot.root, []):
            paths[path.stem.casefold()].append(path)
        return paths

    @cached_property
    def _called_actions(self) -> dict[str, list[Path]]:
        callers = defaultdict(list)
        for path in sorted(path for paths in self._paths_by_stem.values() for path in paths):
            try:
                text = decode_loosely(self.snapshot.read(path) or b"")
            except InputError:
                continue
            for name in set(_CALLED_ACTION.findall(text.casefold())):
                callers[name].append(path)
        return dict(callers)

    def callers(self, name: str) -> list[PluginFile]:
        """The files that may call the action."""
        return [file for path in self._called_actions.get(name.casefold(), ()) if (file := self.file(path))]

    def record(self, file: PluginFile) -> None:
        """Takes in a file that the run has changed or created."""
        self._loaded[file.path] = file
        paths = self._paths_by_stem[file.path.stem.casefold()]
        if file.path not in paths:
            paths.append(file.path)

    def is_taken(self, name: str) -> bool:
        """Ignores case, as some file systems do. A process may lend its name to a compound action."""
        files = (self.file(path) for path in self._paths_by_stem.get(name.casefold(), ()))
        return name.casefold() in self._called_actions or any(not (file and file.processes) for file in files)

    def compound_action(self, name: str, caller: Path) -> CompoundAction | None:
        """The definition nearest to the caller."""
        paths = [path for path in self._paths_by_stem.get(name.casefold(), ()) if path.stem == name]
        for path in sorted(paths, key=lambda path: (-len(set(path.parents) & set(caller.parents)), path)):
            file = self.file(path)
            if file and len(file.units) == 1 and isinstance(file.units[0], CompoundAction):
                return file.units[0]
        return None

    def file(self, path: Path) -> PluginFile | None:
        if path not in self._loaded:
            try:
                self._loaded[path] = load_file(self.snapshot, path)
            except InputError:
                self._loaded[path] = None
        return self._loaded[path]
