"""Allots the names of new compound actions, against the whole workspace."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from refactorer.model.catalog import Catalog
from refactorer.source.edits import Draft
from refactorer.source.intent import Data, draft_data, node_data


@dataclass(frozen=True)
class Allotment:
    name: str
    path: Path
    exists: bool = False  # the very same compound action is already there


@dataclass(frozen=True, slots=True)
class _Wish:
    folder: Path
    preferred: str
    is_fixed: bool
    content: bytes  # a digest
    inputs: tuple[str, ...]  # the header lines that declare the input arguments

    def is_met_by(self, name: str, other: "_Wish") -> bool:
        return (
            (self.content, self.folder) == (other.content, other.folder)
            and set(other.inputs).issuperset(self.inputs)
            and (name == self.preferred or not self.is_fixed)
        )


@dataclass
class Dealings:
    """What one file asked for and got, pass by pass, with the names that each pass went on to use."""

    passes: list[tuple[list[tuple[_Wish, Allotment | None]], list[str]]] = field(default_factory=list)


class NameRegister:
    """The names that are settled. Files add to it in path order."""

    def __init__(self, catalog: Catalog, folder_name: str) -> None:
        self.catalog = catalog
        self.folder_name = folder_name
        self._used: set[str] = set()
        self._by_content: dict[Path, dict[bytes, list[tuple[str, _Wish]]]] = {}
        self._stems: dict[Path, set[str]] = {}

    def settle(self, dealings: Dealings) -> bool:
        """False, and nothing is settled, if the file would now get other names than it did."""
        replay = NameAllotter(self)
        for answers, used in dealings.passes:
            if any(replay.grant(wish) != answer for wish, answer in answers):
                return False
            replay.end_pass(used)
        for name, wish in replay.created.items():
            self._used.add(name.casefold())
            self.twins(wish).append((name, wish))
        return True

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

    def twins(self, wish: _Wish) -> list[tuple[str, _Wish]]:
        """The files in its folder that have the same steps."""
        folder = wish.folder
        if folder not in self._by_content:
            index = self._by_content[folder] = {}
            names = (name for name in self.catalog.snapshot.listing(folder).files if name.endswith(".yaml"))
            for file in filter(None, (self.catalog.file(folder / name) for name in names)):
                if len(file.document.roots) == 1:
                    comments = tuple(comment.text.removeprefix("# ") for comment in file.document.comments)
                    met = _Wish(
                        folder, file.path.stem, False, _digest(node_data(file.document.roots[0])), comments
                    )
                    index.setdefault(met.content, []).append((file.path.stem, met))
        return self._by_content[folder].setdefault(wish.content, [])


class NameAllotter:
    """Gives names to one file's fixes. A name that a pass does not use is free again after it."""

    def __init__(self, register: NameRegister) -> None:
        self.register = register
        self.dealings = Dealings()
        self.created: dict[str, _Wish] = {}
        self._offered: dict[str, _Wish] = {}
        self._answers: list[tuple[_Wish, Allotment | None]] = []

    def allot(
        self, caller: Path, preferred: str, content: Draft, inputs: Sequence[str], is_fixed: bool = False
    ) -> Allotment | None:
        """A name like `preferred`, or that of an identical file. None if `preferred` `is_fixed` and taken."""
        folder = caller.parent / self.register.folder_name
        return self.grant(_Wish(folder, preferred, is_fixed, _digest(draft_data(content)), tuple(inputs)))

    def grant(self, wish: _Wish) -> Allotment | None:
        answer = self._twin(wish) or self._new(wish)
        self._answers.append((wish, answer))
        return answer

    def end_pass(self, used: Iterable[str]) -> None:
        names = [name for name in used if name in self._offered]
        self.created.update((name, self._offered[name]) for name in names)
        if self._answers:
            self.dealings.passes.append((self._answers, names))
        self._answers, self._offered = [], {}

    def _twin(self, wish: _Wish) -> Allotment | None:
        for exists, others in (
            (True, self.register.twins(wish)),
            (True, self.created.items()),
            (False, self._offered.items()),
        ):
            for name, other in others:
                if wish.is_met_by(name, other):
                    return Allotment(name, wish.folder / f"{name}.yaml", exists)
        return None

    def _new(self, wish: _Wish) -> Allotment | None:
        own = {name.casefold() for name in (*self.created, *self._offered)}
        for number in (1,) if wish.is_fixed else count(1):
            name = wish.preferred if number == 1 else f"{wish.preferred}_{number}"
            if name.casefold() not in own and not self.register.is_taken(name, wish.folder):
                self._offered[name] = wish
                return Allotment(name, wish.folder / f"{name}.yaml")
        return None


def _digest(data: Data) -> bytes:
    return hashlib.blake2b(ascii(data).encode(), digest_size=16).digest()
