"""Allots the names of new compound actions, against the whole workspace."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from refactorer.model.catalog import Catalog
from refactorer.source.edits import Draft
from refactorer.source.intent import Data, draft_data, node_data
from refactorer.workspace.settings import settings_for


@dataclass(frozen=True)
class Allotment:
    name: str
    path: Path
    exists: bool = False  # the very same compound action is already there


@dataclass(frozen=True, slots=True)
class _NameRequest:
    folder: Path
    names: tuple[str, ...]  # the best first
    is_fixed: bool
    content: bytes  # a digest
    inputs: tuple[str, ...]  # the header lines that declare the input arguments

    def is_met_by(self, name: str, other: "_NameRequest") -> bool:
        return (
            (self.content, self.folder) == (other.content, other.folder)
            and set(other.inputs).issuperset(self.inputs)
            and (name in self.names or not self.is_fixed)
        )


@dataclass
class NameRequests:
    """What one file asked for and got, pass by pass, with the names that each pass went on to use."""

    passes: list[tuple[list[tuple[_NameRequest, Allotment | None]], list[str]]] = field(default_factory=list)


class NameRegister:
    """The names that are settled. Files add to it in path order."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._used: set[str] = set()
        self._by_content: dict[Path, dict[bytes, list[tuple[str, _NameRequest]]]] = {}
        self._stems: dict[Path, set[str]] = {}

    def settle(self, name_requests: NameRequests) -> bool:
        """False, and nothing is settled, if the file would now get other names than it did."""
        replay = self.replayed(name_requests)
        for name, request in replay.created.items() if replay else ():
            self._used.add(name.casefold())
            # Its other names are many, and no longer needed.
            self.twins(request).append((name, replace(request, names=())))
        return replay is not None

    def replayed(self, name_requests: NameRequests) -> "NameAllotter | None":
        """None if the answers would now differ."""
        replay = NameAllotter(self)
        for answers, used in name_requests.passes:
            if any(replay.grant(request) != answer for request, answer in answers):
                return None
            replay.end_pass(used)
        return replay

    def is_taken(self, name: str, folder: Path) -> bool:
        if folder not in self._stems:
            self._stems[folder] = {
                name.rpartition(".")[0].casefold() for name in self.catalog.snapshot.listing(folder).files
            }
        return (
            name.casefold() in self._used
            or name.casefold() in self._stems[folder]
            or self.catalog.is_taken(name)
        )

    def twins(self, request: _NameRequest) -> list[tuple[str, _NameRequest]]:
        """The files in its folder that have the same steps."""
        folder = request.folder
        if folder not in self._by_content:
            index = self._by_content[folder] = {}
            names = (name for name in self.catalog.snapshot.listing(folder).files if name.endswith(".yaml"))
            for file in filter(None, (self.catalog.file(folder / name) for name in names)):
                if len(file.document.roots) == 1:
                    comments = tuple(comment.text.removeprefix("# ") for comment in file.document.comments)
                    met = _NameRequest(
                        folder, (file.path.stem,), False, _digest(node_data(file.document.roots[0])), comments
                    )
                    index.setdefault(met.content, []).append((file.path.stem, met))
        return self._by_content[folder].setdefault(request.content, [])


class NameAllotter:
    """Gives names to one file's fixes. A name that a pass does not use is free again after it."""

    def __init__(self, register: NameRegister) -> None:
        self.register = register
        self.name_requests = NameRequests()
        self.created: dict[str, _NameRequest] = {}
        self._offered: dict[str, _NameRequest] = {}
        self._answers: list[tuple[_NameRequest, Allotment | None]] = []

    def allot(
        self,
        caller: Path,
        names: Sequence[str],
        content: Draft,
        inputs: Sequence[str],
        is_fixed: bool = False,
    ) -> Allotment | None:
        """The name of an identical file, unless the name `is_fixed`; else the first that is free. None if none is."""
        folder = caller.parent / settings_for(self.register.catalog.snapshot, caller).compound_actions_dir
        return self.grant(
            _NameRequest(folder, tuple(names), is_fixed, _digest(draft_data(content)), tuple(inputs))
        )

    def grant(self, request: _NameRequest) -> Allotment | None:
        # A cached result is checked by asking again for its names, so it does not depend on what this reads.
        with self.register.catalog.snapshot.record.questions_apart():
            answer = self._twin(request) or self._new(request)
        self._answers.append((request, answer))
        return answer

    def end_pass(self, used: Iterable[str]) -> None:
        names = [name for name in used if name in self._offered]
        self.created.update((name, self._offered[name]) for name in names)
        if self._answers:
            self.name_requests.passes.append((self._answers, names))
        self._answers, self._offered = [], {}

    def _twin(self, request: _NameRequest) -> Allotment | None:
        for exists, others in (
            (True, self.register.twins(request)),
            (True, self.created.items()),
            (False, self._offered.items()),
        ):
            for name, other in others:
                if request.is_met_by(name, other):
                    return Allotment(name, request.folder / f"{name}.yaml", exists)
        return None

    def _new(self, request: _NameRequest) -> Allotment | None:
        own = {name.casefold() for name in (*self.created, *self._offered)}
        for name in request.names:
            if name.casefold() not in own and not self.register.is_taken(name, request.folder):
                self._offered[name] = request
                return Allotment(name, request.folder / f"{name}.yaml")
        return None


def _digest(data: Data) -> bytes:
    return hashlib.blake2b(ascii(data).encode(), digest_size=16).digest()
