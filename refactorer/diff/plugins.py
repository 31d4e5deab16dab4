"""One version of a plugin, with the compound actions, samples and tests that belong to it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from refactorer.engine.session import Session
from refactorer.model.compound import CompoundAction
from refactorer.model.files import MapperFragment, PluginFile, Unit
from refactorer.model.samples import Sample
from refactorer.survey.replies import actions_in
from refactorer.tokens.savings import Basis
from refactorer.window.conversation import conversation


@dataclass
class Plugin:
    session: Session
    file: PluginFile
    unit: Unit

    @property
    def name(self) -> str:
        return getattr(self.unit, "name", None) or self.file.path.stem

    @cached_property
    def files(self) -> list[PluginFile]:
        """Its own, and those of all that it calls."""
        catalog, found = self.session.catalog, [self.file]
        for file in found:
            callees = filter(
                None,
                (catalog.compound_action(name, file.path) for name in actions_in(self.session, [file.path])),
            )
            files = filter(None, (catalog.file(each.document.path) for each in callees))
            found += (each for each in files if all(each.path != one.path for one in found))
        return found

    @cached_property
    def actions(self) -> dict[str, Path]:
        """The outside ones, each with a file that calls it."""
        if isinstance(self.unit, MapperFragment):
            return {self.file.path.stem: self.file.path}
        called = actions_in(self.session, [each.path for each in self.files])
        return {
            name: path
            for name, path in called.items()
            if not self.session.catalog.compound_action(name, path)
        }

    def sample(self, action: str) -> Sample | None:
        return self.session.samples.find(action, self.actions.get(action, self.file.path))

    @cached_property
    def tokens(self) -> tuple[int, Basis]:
        """In the context window, at the end of its heaviest path."""
        whole = conversation(self.unit, self.file.path, self.session.context(self.file).scales)
        return whole.held_at_the_end.middle, whole.basis

    @property
    def is_only_a_part(self) -> bool:
        """What it does shows in the plugins that call it."""
        return isinstance(self.unit, CompoundAction) and bool(self.session.catalog.callers(self.unit.name))
