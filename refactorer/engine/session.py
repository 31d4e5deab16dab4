"""Plans one file at a time, against one state of the workspace."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from refactorer.engine.fixer import Chooser, Fixer
from refactorer.engine.names import NameAllotter, NameRegister, NameRequests
from refactorer.engine.plan import Entry, FileChange
from refactorer.engine.rules import Context, Options, Rule
from refactorer.errors import InputError
from refactorer.model.catalog import Catalog
from refactorer.model.files import PluginFile, load_file
from refactorer.model.samples import Samples
from refactorer.source.nodes import Node
from refactorer.workspace.settings import Settings
from refactorer.workspace.snapshot import Snapshot


@dataclass
class Outcome:
    entries: list[Entry] = field(default_factory=list)
    changes: list[FileChange] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
    name_requests: NameRequests = field(default_factory=NameRequests)
    is_plugin: bool = False


class Session:
    def __init__(
        self, snapshot: Snapshot, settings: Settings, rules: Sequence[Rule], options: Options
    ) -> None:
        self.snapshot = snapshot
        self.settings = settings
        self.rules = rules
        self.options = options
        self.samples = Samples(snapshot, [], settings.samples_dir)
        self.catalog = Catalog(snapshot)
        self.register = NameRegister(self.catalog, settings.compound_actions_dir)

    def plan(self, path: Path, named: bool = False, chooser: Chooser | None = None) -> Outcome:
        """Settles nothing: the names and new files that it counts on are the caller's to take in."""
        outcome = Outcome()
        self.samples.errors = outcome.errors
        try:
            if file := load_file(self.snapshot, path, named):
                outcome.is_plugin = True
                outcome.errors += file.errors
                self._fix(file, outcome, chooser)
        except InputError as error:
            outcome.errors.append(error)
        except Exception as error:
            message = f"refactor failed on this file ({error!r}), which is its own bug; please report it"
            outcome.errors.append(InputError(path, message))
        finally:
            self.catalog.set_drafts(())
        return outcome

    def fixes_alone(self, path: Path, rules: Sequence[Rule]) -> list[Entry]:
        """Each fix as it would be if no other were made, and so in the offsets of the file as it is."""
        try:
            file = load_file(self.snapshot, path)
        except InputError:
            return []
        return self._fixer(file, NameAllotter(self.register)).each_alone(rules) if file else []

    def context(self, file: PluginFile) -> Context:
        return self._fixer(file, NameAllotter(self.register)).context

    def _fix(self, file: PluginFile, outcome: Outcome, chooser: Chooser | None) -> None:
        names = NameAllotter(self.register)
        fixer = self._fixer(file, names, chooser)
        entries = fixer.run(self.rules)
        changes = []
        self.catalog.set_drafts(fixer.created, fixer.context.file)
        for created in fixer.created:
            # A new file must be as settled as the rest, or a second run would change it.
            inner = self._fixer(created, names, chooser)
            entries += inner.run([rule for rule in self.rules if rule.checks_new_files and rule.can_fix])
            changes.append(FileChange(created.path, None, inner.context.file.document.to_bytes()))
        result = fixer.context.file.document
        if result.text != file.document.text:
            changes.append(
                FileChange(file.path, self.snapshot.read(file.path), result.to_bytes(), fixer.needed)
            )
        outcome.entries, outcome.changes, outcome.name_requests = entries, changes, names.name_requests

    def _fixer(self, file: PluginFile, names: NameAllotter, chooser: Chooser | None = None) -> Fixer:
        rule_names = frozenset(rule.name for rule in self.rules)

        def context(version: PluginFile, line_of: Callable[[Node], int]) -> Context:
            return Context(
                version, self.settings, self.options, self.samples, self.catalog, names, line_of, rule_names
            )

        return Fixer(file, context, chooser)
