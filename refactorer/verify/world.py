"""What lies around a file that is run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from refactorer.expr.mappers import Mapper
from refactorer.model.compound import CompoundAction, walk_steps
from refactorer.model.files import Unit
from refactorer.source.document import Document
from refactorer.source.nodes import Node
from refactorer.verify.spellings import Spellings


@dataclass(frozen=True)
class World:
    compound_action: Callable[[str, Path], CompoundAction | None]
    spellings: Spellings = field(default_factory=Spellings)
    scripts: Mapping[Node, Mapper] = field(default_factory=dict)  # steps that are read as these mappers


@dataclass(frozen=True)
class Side:
    """One version of a process, a compound action or a fragment."""

    document: Document
    unit: Unit
    world: World


class Callees:
    """A compound action that does the same on both sides is looked at once, and then counts as a single call."""

    def __init__(
        self, before: World, after: World, does_the_same: Callable[[Side, Side, "Callees"], bool]
    ) -> None:
        self._does_the_same = does_the_same
        self.worlds = before, after
        self._known: dict[tuple[str, Path, Path], bool] = {}

    def is_unchanged(self, name: str, old_caller: Path, new_caller: Path) -> bool:
        key = name, old_caller, new_caller
        if key not in self._known:
            self._known[key] = False  # for one that calls itself
            self._known[key] = self._compare(*key)
        return self._known[key]

    def _compare(self, name: str, old_caller: Path, new_caller: Path) -> bool:
        old, new = (
            self.worlds[0].compound_action(name, old_caller),
            self.worlds[1].compound_action(name, new_caller),
        )
        if old is None or new is None:
            return old is new
        called = (step.action_name for step in walk_steps(old.steps) if step.action_name)
        if not all(self.is_unchanged(each, old.document.path, new.document.path) for each in called):
            return False
        # A renaming spells an argument differently at the call too.
        return old.document.text == new.document.text or (
            not self.worlds[0].spellings.slots
            and self._does_the_same(
                Side(old.document, old, self.worlds[0]), Side(new.document, new, self.worlds[1]), self
            )
        )
