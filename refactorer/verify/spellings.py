"""Names that a change is meant to respell. The run before it reads each in its new spelling."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from refactorer.expr.tree import DataPath
from refactorer.source.nodes import Node


@dataclass(frozen=True)
class Spellings:
    paths: Mapping[DataPath, DataPath] = field(default_factory=dict)
    slots: Mapping[str, str] = field(default_factory=dict)  # and inputs
    actions: Mapping[str, str] = field(default_factory=dict)
    words: frozenset[str] = frozenset()  # bare, and meant as text
    arguments: Mapping[str, str] = field(default_factory=dict)  # that a button passes
    at: Mapping[Node, "Spellings"] = field(default_factory=dict)  # those of one value alone

    def path(self, path: DataPath) -> DataPath:
        old = next((old for old in self.paths if path[: len(old)] == old), None)
        return path if old is None else (*self.paths[old], *path[len(old) :])
