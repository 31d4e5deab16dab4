"""The actions of the whole workspace: which names are in use, and where compound actions are defined."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from refactorer.errors import InputError
from refactorer.model.compound import CompoundAction
from refactorer.model.files import PluginFile, load_file
from refactorer.workspace.discovery import YAML_SUFFIXES, yaml_files
from refactorer.workspace.encoding import decode_loosely
from refactorer.workspace.snapshot import Snapshot

_CALLED_ACTION = re.compile(r"""action_name["']?\s*:\s*(?:[|>]\S*\s*(?:#.*\s*)?)?["']?([\w.-]+)""")
_MOST_KEPT_PARSED = 500


def actions_called_in(text: str) -> frozenset[str]:
    return frozenset(_CALLED_ACTION.findall(text.casefold()))


class Catalog:
    """Files that cannot be read are passed over: they are reported when a run includes them."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._loaded: dict[Path, PluginFile | None] = {}
        self._planned: dict[str, dict[Path, bytes]] = defaultdict(dict)  # by stem
        self._drafts: dict[str, PluginFile] = {}  # by name
        self._drafted_for: tuple[PluginFile, ...] = ()

    @cached_property
    def _paths_by_stem(self) -> dict[str, list[Path]]:
        paths = defaultdict(list)
        unsaved = (path for path in self.snapshot.overlays if path.suffix in YAML_SUFFIXES)
        for path in dict.fromkeys((*yaml_files(self.snapshot, self.snapshot.root, []), *unsaved)):
            paths[path.stem.casefold()].append(path)
        return dict(paths)

    @cached_property
    def called_actions(self) -> dict[str, list[Path]]:
        callers = defaultdict(list)
        for path in (path for paths in self._paths_by_stem.values() for path in paths):
            try:
                text = decode_loosely(self.snapshot.read(path) or b"")
            except InputError:
                continue
            for name in actions_called_in(text):
                callers[name].append(path)
        return dict(callers)

    def share_index(self, other: "Catalog") -> None:
        """For a snapshot in which the same files call the same actions."""
        vars(self).update(
            {
                name: found
                for name, found in vars(other).items()
                if name in ("_paths_by_stem", "called_actions")
            }
        )

    def callers(self, name: str) -> list[PluginFile]:
        """The files that may call the action."""
        if name in self._drafts:
            files = (*self._drafted_for, *self._drafts.values())
            return [file for file in files if name.casefold() in actions_called_in(file.document.text)]
        return [file for path in self.called_actions.get(name.casefold(), ()) if (file := self.file(path))]

    def take_in(self, files: Mapping[Path, bytes]) -> None:
        """Compound actions as the run leaves them."""
        for path, data in files.items():
            self._planned[path.stem.casefold()][path] = data
            self._loaded.pop(path, None)

    def set_drafts(self, files: Iterable[PluginFile], *plugin: PluginFile) -> None:
        """The new files of the one plugin that is being planned, and that plugin as it now stands."""
        self._drafted_for = plugin
        self._drafts = {file.path.stem: file for file in files}

    def is_taken(self, name: str) -> bool:
        """Ignores case, as some file systems do. A process may lend its name to a compound action."""
        files = (self.file(path) for path in self._paths_by_stem.get(name.casefold(), ()))
        return name.casefold() in self.called_actions or any(not (file and file.processes) for file in files)

    def compound_action(self, name: str, caller: Path) -> CompoundAction | None:
        """The definition nearest to the caller."""
        if name in self._drafts:
            return self._drafts[name].compound_actions[0]
        known = (*self._paths_by_stem.get(name.casefold(), ()), *self._planned.get(name.casefold(), ()))
        paths = [path for path in known if path.stem == name]
        if len(paths) > 1:
            paths.sort(key=lambda path: (-len(set(path.parents) & set(caller.parents)), path))
        for file in map(self.file, paths):
            if file and len(file.units) == 1 and isinstance(file.units[0], CompoundAction):
                return file.units[0]
        return None

    def file(self, path: Path) -> PluginFile | None:
        if path not in self._loaded:
            if len(self._loaded) >= _MOST_KEPT_PARSED:
                del self._loaded[next(iter(self._loaded))]
            planned = self._planned.get(path.stem.casefold(), {}).get(path)
            try:
                self._loaded[path] = load_file(
                    self.snapshot if planned is None else Snapshot(path.parent, {path: planned}), path
                )
            except InputError:
                self._loaded[path] = None
        return self._loaded[path]
