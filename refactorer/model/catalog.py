"""The plugin files of the whole workspace, as a run has left them so far."""

import copy
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from refactorer.errors import InputError
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.model.files import PluginFile, Unit, load_file
from refactorer.model.index import ANY_CALL, Index
from refactorer.model.process import Activity, Process
from refactorer.source.document import Document
from refactorer.source.nodes import Scalar
from refactorer.workspace.encoding import decode_loosely
from refactorer.workspace.settings import enclosing_root
from refactorer.workspace.snapshot import Snapshot

_CALL = re.compile(r"action_name\W+([\w.-]+)")
_MOST_KEPT_PARSED = 500


def calls_in(file: PluginFile, name: str) -> Iterator[tuple[Unit, Activity | Step]]:
    for unit in file.units:
        if isinstance(unit, Process):
            yield from ((unit, each) for each in unit.activities() if each.action_name == name)
        elif isinstance(unit, CompoundAction):
            yield from ((unit, each) for each in walk_steps(unit.steps) if each.action_name == name)


class Catalog:
    """Files that cannot be read are not errors here: they are reported when a run includes them."""

    def __init__(self, snapshot: Snapshot, named: Sequence[Path] = ()) -> None:
        self.snapshot = snapshot
        self.index = Index(snapshot, named)
        self._loaded: dict[Path, PluginFile | None] = {}
        self._planned: dict[str, dict[Path, bytes]] = defaultdict(dict)  # by stem
        self._planned_callers: dict[str, list[Path]] = defaultdict(list)  # by action
        # Most runs never ask for the callers, and so need not hold them.
        self._not_yet_searched: deque[tuple[Path, bytes]] = deque()
        self._around: dict[Path, Catalog] = {}
        self._drafts: dict[Path, PluginFile] = {}
        self._drafts_by_stem: dict[str, list[Path]] = {}
        self._saved: Catalog | None = None
        # Only with drafts: such a catalog serves one file's plan, during which nothing is taken in.
        self._callees: dict[tuple[str, Path], CompoundAction | None] | None = None

    def take_in(self, files: Mapping[Path, bytes]) -> None:
        """Files as the run leaves them."""
        for path, data in files.items():
            self._planned[path.stem.casefold()][path] = data
            self._loaded.pop(path, None)
            self._not_yet_searched.append((path, data))

    def as_saved(self) -> "Catalog":
        """The same workspace, without what the run has changed."""
        if self._planned and self._saved is None:
            self._saved = Catalog(self.snapshot)
            self._saved.index = self.index
        return self._saved or self

    def with_drafts(self, files: Iterable[PluginFile]) -> "Catalog":
        """The same workspace, with these versions of files that are being worked on."""
        new = {file.path: file for file in files if self._drafts.get(file.path) is not file}
        if self._drafts and not new:
            return self
        other = copy.copy(self)
        other._drafts = {**self._drafts, **new}
        other._drafts_by_stem, other._callees = {}, {}
        for path in other._drafts:
            other._drafts_by_stem.setdefault(path.stem, []).append(path)
        return other

    def callers(self, name: str) -> list[PluginFile]:
        files = filter(None, map(self.file, self._possible_callers(name)))
        return [file for file in files if _names(file.document, name)]

    def unseen_callers(self, name: str) -> list[Path]:
        """What might call the action, and cannot be read or is not understood."""
        unclear = (path for path in self._possible_callers(name) if not self._shows_every_call(path, name))
        return [*unclear, *self.index.unread, *self.callers_around(name)]

    def is_taken(self, name: str) -> bool:
        """Whether such an action exists. A process may lend its name to a compound action."""
        files = map(self.file, self.index.with_stem(name))
        return bool(self.index.calling(name) or self.index.has_sample(name)) or any(
            not (file and file.processes) for file in files
        )

    def compound_action(self, name: str, caller: Path) -> CompoundAction | None:
        """The definition nearest to the caller."""
        if self._callees is None:
            return self._nearest(name, caller)
        if (name, caller) not in self._callees:
            self._callees[name, caller] = self._nearest(name, caller)
        return self._callees[name, caller]

    def _nearest(self, name: str, caller: Path) -> CompoundAction | None:
        known = (*self.index.with_stem(name), *self.planned(name), *self._drafts_by_stem.get(name, ()))
        paths = [path for path in dict.fromkeys(known) if path.stem == name]
        if len(paths) > 1:
            paths.sort(key=lambda path: _distance(path, caller))
        for file in map(self.file, paths):
            if file and len(file.units) == 1 and isinstance(file.units[0], CompoundAction):
                return file.units[0]
        return None

    def read(self, path: Path) -> bytes | None:
        return self.planned(path.stem).get(path) or self.snapshot.read(path)

    def planned(self, stem: str) -> Mapping[Path, bytes]:
        """The files of that name which the run has changed or created."""
        self.snapshot.record.note("planned", stem)
        return self._planned.get(stem.casefold(), {})

    def planned_callers(self, name: str) -> list[Path]:
        self.snapshot.record.note("planned callers", name)
        while self._not_yet_searched:
            path, data = self._not_yet_searched.popleft()
            for called in _CALL.findall(decode_loosely(data)):
                self._planned_callers[called.casefold()].append(path)
        return list(dict.fromkeys(self._planned_callers.get(name.casefold(), ())))

    def load(self, path: Path, named: bool = False) -> PluginFile | None:
        """Read afresh. Raises `InputError`."""
        data = self.read(path)
        return load_file(Snapshot(path.parent, {path: data}) if data else self.snapshot, path, named)

    def file(self, path: Path) -> PluginFile | None:
        if path in self._drafts:
            return self._drafts[path]
        self.snapshot.record.note("read", path)
        self.snapshot.record.note("planned", path.stem)
        if path not in self._loaded:
            if len(self._loaded) >= _MOST_KEPT_PARSED:
                del self._loaded[next(iter(self._loaded))]
            try:
                self._loaded[path] = self.load(path)
            except InputError:
                self._loaded[path] = None
        return self._loaded[path]

    def callers_around(self, name: str) -> Iterator[Path]:
        """A folder with its own settings may be called from the repository that holds it."""
        self.snapshot.record.note("callers around", name)
        root = self.snapshot.root
        if (top := enclosing_root(self.snapshot)) == root:
            return
        if top not in self._around:
            self._around[top] = Catalog(replace(self.snapshot, root=top))
        around = self._around[top]
        for path in (each for each in around.index.calling(name) if not each.is_relative_to(root)):
            callee = around.compound_action(name, path)
            if callee and callee.document.path.is_relative_to(root):
                yield path

    def _possible_callers(self, name: str) -> list[Path]:
        drafts = (path for path, file in self._drafts.items() if name in file.document.text)
        return list(
            dict.fromkeys(
                (
                    *self.index.calling(name),
                    *self.index.mentioning(ANY_CALL),
                    *self.planned_callers(name),
                    *drafts,
                )
            )
        )

    def _shows_every_call(self, path: Path, name: str) -> bool:
        if file := self.file(path):
            return not file.errors and len(_names(file.document, name)) <= len(list(calls_in(file, name)))
        data = self.read(path) or b""
        try:
            return not _names(Document.from_bytes(path, data), name)
        except InputError:
            return name not in decode_loosely(data)


def _names(document: Document, action: str) -> list[Scalar]:
    """Each place that seems to name the action as the one to call."""
    nodes = (node for root in document.roots for node in root.walk() if isinstance(node, Scalar))
    return [node for node in nodes if node.value.strip() == action and node.name.lower().startswith("act")]


def _distance(path: Path, caller: Path) -> tuple[int, int, Path]:
    """A copy in a hidden folder, such as a backup, comes after one that is as near."""
    hidden = sum(part.startswith(".") for part in path.parts)
    return -len(set(path.parents) & set(caller.parents)), hidden, path
