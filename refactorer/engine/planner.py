"""Plans a run over a workspace. Writes nothing."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from refactorer.engine.fixer import Fixer
from refactorer.engine.names import NameAllotter
from refactorer.engine.plan import FileChange, Plan
from refactorer.engine.rules import Context, Options, Rule
from refactorer.errors import InputError
from refactorer.model.catalog import Catalog
from refactorer.model.files import PluginFile, load_file
from refactorer.model.samples import Samples
from refactorer.source.nodes import Node
from refactorer.workspace.discovery import yaml_files
from refactorer.workspace.settings import Settings
from refactorer.workspace.snapshot import Snapshot


def make_plan(
    snapshot: Snapshot, settings: Settings, paths: Sequence[Path], rules: Sequence[Rule], options: Options
) -> Plan:
    """`paths` are absolute. A file that cannot be handled adds an error, and the rest go on."""
    return _Planner(snapshot, settings, rules, options).run(paths)


class _Planner:
    def __init__(
        self, snapshot: Snapshot, settings: Settings, rules: Sequence[Rule], options: Options
    ) -> None:
        self.snapshot = snapshot
        self.settings = settings
        self.rules = rules
        self.options = options
        self.plan = Plan(snapshot.root)
        self.samples = Samples(snapshot, self.plan.errors)
        self.catalog = Catalog(snapshot)
        self.names = NameAllotter(self.catalog)

    def run(self, paths: Sequence[Path]) -> Plan:
        # Compound actions go first, since a fold depends on what those that it calls return.
        for file in sorted(self._load(paths), key=lambda file: bool(file.processes)):
            self.plan.files_read += 1
            self.plan.errors += file.errors
            try:
                self._plan_file(file)
            except InputError as error:
                self.plan.errors.append(error)
            except Exception as error:
                message = f"refactor failed on this file ({error!r}), which is its own bug; please report it"
                self.plan.errors.append(InputError(file.path, message))
        self.plan.entries.sort(key=lambda entry: (entry.path, entry.line, entry.column, entry.rule))
        self.plan.changes.sort(key=lambda change: change.path)
        errors = {(error.path, error.line, error.column, error.message): error for error in self.plan.errors}
        self.plan.errors[:] = [errors[key] for key in sorted(errors)]
        return self.plan

    def _load(self, paths: Sequence[Path]) -> Iterator[PluginFile]:
        named = {path for path in paths if not os.path.isdir(path)}
        folders = (path for path in paths if path not in named)
        found = {file for folder in folders for file in yaml_files(self.snapshot, folder, self.plan.errors)}
        seen = set()
        # A file that is reached twice is read once, and under its own name rather than a link's.
        for path in sorted(named | found, key=lambda path: (os.path.islink(path), path)):
            if (real := os.path.realpath(path)) in seen:
                continue
            seen.add(real)
            try:
                if file := load_file(self.snapshot, path, named=path in named):
                    yield file
            except InputError as error:
                self.plan.errors.append(error)

    def _plan_file(self, file: PluginFile) -> None:
        fixer = Fixer(file, self._context)
        entries = fixer.run(self.rules)
        changes = []
        for created in fixer.created:
            # A new file must be as settled as the rest, or a second run would change it.
            inner = Fixer(created, self._context)
            entries += inner.run([rule for rule in self.rules if rule.checks_new_files])
            changes.append(FileChange(created.path, None, inner.context.file.document.to_bytes()))
        result = fixer.context.file
        if result.document.text != file.document.text:
            before = self.snapshot.read(file.path)
            changes.append(FileChange(file.path, before, result.document.to_bytes(), fixer.needed))
            if not result.processes:
                self.catalog.record(result)
        self.plan.entries += entries
        self.plan.changes += changes

    def _context(self, file: PluginFile, line_of: Callable[[Node], int]) -> Context:
        return Context(file, self.settings, self.options, self.samples, self.catalog, self.names, line_of)
