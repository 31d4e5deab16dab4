"""Allots the names of new compound actions, against the whole workspace."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from refactorer.model.catalog import Catalog
from refactorer.model.files import PluginFile
from refactorer.source.edits import Draft
from refactorer.source.intent import draft_data, node_data

FOLDER = "compound_actions"


@dataclass(frozen=True)
class Allotment:
    name: str
    path: Path
    exists: bool = False  # the very same compound action is already there


class NameAllotter:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._offered: dict[str, tuple[Path, str]] = {}  # each name with its folder and content
        self._by_content: dict[Path, dict[str, list[PluginFile]]] = {}

    def allot(
        self, caller: Path, preferred: str, content: Draft, inputs: Sequence[str], is_fixed: bool = False
    ) -> Allotment | None:
        """A name like `preferred`, or that of an identical file. None if `preferred` `is_fixed` and taken.

        `inputs` are the header lines that declare the input arguments.
        """
        folder, signature = caller.parent / FOLDER, repr(draft_data(content))
        for twin in self._files_in(folder).get(signature, ()):
            comments = {comment.text.removeprefix("# ") for comment in twin.document.comments}
            if comments.issuperset(inputs) and (twin.path.stem == preferred or not is_fixed):
                return Allotment(twin.path.stem, twin.path, exists=True)
        present = {Path(name).stem.casefold() for name in self.catalog.snapshot.listing(folder).files}
        offer = folder, signature + repr(inputs)
        for name, other in self._offered.items():
            if other == offer and (name == preferred or not is_fixed):
                return Allotment(name, folder / f"{name}.yaml")
        taken = present | {name.casefold() for name in self._offered}
        for number in (1,) if is_fixed else count(1):
            name = preferred if number == 1 else f"{preferred}_{number}"
            if name.casefold() not in taken and not self.catalog.is_taken(name):
                self._offered[name] = offer
                return Allotment(name, folder / f"{name}.yaml")
        return None

    def record(self, created: PluginFile) -> None:
        self.catalog.record(created)
        self._add(self._files_in(created.path.parent), created)

    def withdraw_offers(self) -> None:
        """Frees the names of fixes that were not applied. The others are recorded by now."""
        self._offered.clear()

    def _files_in(self, folder: Path) -> dict[str, list[PluginFile]]:
        if folder not in self._by_content:
            self._by_content[folder] = {}
            for name in self.catalog.snapshot.listing(folder).files:
                if name.endswith(".yaml") and (file := self.catalog.file(folder / name)):
                    self._add(self._by_content[folder], file)
        return self._by_content[folder]

    @staticmethod
    def _add(index: dict[str, list[PluginFile]], file: PluginFile) -> None:
        if len(file.document.roots) == 1:
            index.setdefault(repr(node_data(file.document.roots[0])), []).append(file)
