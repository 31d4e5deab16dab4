"""Plans one file at a time, against one state of the workspace."""

import traceback
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from refactorer.engine.cache import OutcomeCache
from refactorer.engine.checks import checked
from refactorer.engine.fixer import Chooser, Fixer
from refactorer.engine.names import NameAllotter, NameRegister
from refactorer.engine.outcome import Outcome
from refactorer.engine.packing import Packed
from refactorer.engine.plan import Entry, FileChange, Outline
from refactorer.engine.rules import Context, Options, Rule
from refactorer.engine.selection import chosen_rules
from refactorer.errors import InputError
from refactorer.model.catalog import Catalog
from refactorer.model.files import PluginFile, load_file, read_file
from refactorer.model.samples import Samples
from refactorer.source.document import Document
from refactorer.tokens.savings import Total
from refactorer.window.conversation import conversation, has_branches, saving_between
from refactorer.workspace.settings import settings_for
from refactorer.workspace.snapshot import Snapshot


class Session:
    def __init__(self, snapshot: Snapshot, options: Options, named: Sequence[Path] = ()) -> None:
        self.snapshot = snapshot
        self.options = options
        self.samples = Samples(snapshot, [])
        self.catalog = Catalog(snapshot, named)
        self.register = NameRegister(self.catalog)
        self._cache = OutcomeCache(self.register) if options.uses_the_cache else None

    def rules_for(self, path: Path) -> list[Rule]:
        return chosen_rules(settings_for(self.snapshot, path), self.options.select, self.options.ignore)

    def plan(
        self, path: Path, named: bool = False, chooser: Chooser | None = None, is_alone: bool = False
    ) -> Outcome:
        """Settles nothing: the names and new files that it counts on are the caller's to take in."""
        outcome = None if chooser else self.recall(path, named, is_alone)
        if outcome is None:
            with self.snapshot.record.questions_apart() as questions:
                outcome = self._plan(path, named, chooser, is_alone)
            if self._cache and not chooser:
                self._cache.remember(self._cache.key(path, self.options, named, is_alone), questions, outcome)
        return outcome

    def recall(self, path: Path, named: bool, is_alone: bool) -> Outcome | None:
        cache = self._cache
        return cache.recall(cache.key(path, self.options, named, is_alone)) if cache else None

    def _plan(self, path: Path, named: bool, chooser: Chooser | None, is_alone: bool) -> Outcome:
        outcome = Outcome()
        self.samples.start_afresh(outcome.errors)
        try:
            if file := self.catalog.load(path, named):
                outcome.is_plugin = True
                outcome.errors += file.errors
                self._fix(file, outcome, chooser, is_alone)
        except InputError as error:
            outcome.errors.append(error)
        except Exception as error:
            message = (
                f"refactor failed on this file ({_trace_of(error)}), which is its own bug; please report it"
            )
            outcome.errors.append(InputError(path, message))
        return outcome

    def fixes_alone(self, path: Path, names: Collection[str]) -> list[Entry]:
        """Each fix of these rules as it would be if no other were made, and so in the offsets of the file as it is."""
        try:
            file = load_file(self.snapshot, path)
            rules = [rule for rule in self.rules_for(path) if rule.name in names and rule.can_fix]
        except InputError:
            return []
        return Fixer(self.context(file), file.document).each_alone(rules) if file else []

    def context(self, file: PluginFile) -> Context:
        return Context(
            file,
            settings_for(self.snapshot, file.path).with_keeps(self.options.keeps),
            self.options,
            self.samples,
            self.catalog,
            NameAllotter(self.register),
            lambda node: file.document.position(node.lead)[0],
            frozenset(rule.name for rule in self.rules_for(file.path)),
            set(),
        )

    def _fix(self, file: PluginFile, outcome: Outcome, chooser: Chooser | None, is_alone: bool) -> None:
        fixer = Fixer(self.context(file), self._original(file), chooser, is_alone)
        rules = self.rules_for(file.path)
        entries, made_elsewhere = fixer.run(rules), list[Entry]()
        left_elsewhere: list[Entry] = []
        # The other files must be as settled as this one, and this one with them, or a second run would change more.
        while fixer.created or fixer.others:
            found = self._fix_others(fixer, rules, chooser)
            made, left_elsewhere = (
                [each for each in found if each.is_fixed],
                [each for each in found if not each.is_fixed],
            )
            if not made:
                break
            made_elsewhere += made
            entries = [*(each for each in entries if each.is_fixed), *fixer.run(rules)]
        entries += (
            *made_elsewhere,
            *left_elsewhere,
            *checked(self._as_saved(file, fixer.original), fixer, rules),
        )
        context = fixer.context
        changes = [
            # A file that has appeared since its name was chosen is another run's, and must not be replaced.
            FileChange(
                path, None if path in fixer.created else self.snapshot.read(path), other.document.to_bytes()
            )
            for path, other in {**fixer.created, **fixer.others}.items()
        ]
        result = fixer.context.file.document
        if result.text != file.document.text or fixer.others:
            before = self.snapshot.read(file.path)
            changes.append(FileChange(file.path, before, result.to_bytes(), fixer.needed, list(fixer.others)))
        outcome.entries, outcome.changes, outcome.name_requests = (
            entries,
            changes,
            context.names.name_requests,
        )
        outcome.is_held_back, outcome.needs_others = bool(context.refused), fixer.needs_others
        outcome.saved = _saved(self.context(file), context, entries)
        if self.options.has_outlines:
            outcome.outlines = list(_outlines(self.context(file), context, rules))

    def _fix_others(self, fixer: Fixer, rules: Sequence[Rule], chooser: Chooser | None) -> list[Entry]:
        """Those that its fixes have created or edited. `fixer` takes in the result."""
        entries: list[Entry] = []
        reporting = {rule.name for rule in rules if rule.reports_on_new_files}
        for files in (fixer.created, fixer.others):
            is_new = files is fixer.created
            for path, other in files.items():
                original = other.document if is_new else self._original(other)
                inner = Fixer(fixer.context.about(other), original, chooser, is_alone=True)
                found = inner.run([rule for rule in rules if rule.can_fix])
                entries += (each for each in found if each.is_fixed or (is_new and each.rule in reporting))
                files[path] = inner.context.file
                fixer.context = inner.context.about(fixer.context.file, fixer.context.line_of)
        return entries

    def _as_saved(self, file: PluginFile, original: Document) -> Context:
        saved = file if original is file.document else read_file(original, named=True)
        return replace(self.context(saved), catalog=self.catalog.as_saved().with_drafts([saved]))

    def _original(self, file: PluginFile) -> Document:
        """An earlier fix of this run may have edited it."""
        data = self.snapshot.read(file.path)
        return (
            file.document
            if data in (None, file.document.to_bytes())
            else Document.from_bytes(file.path, data or b"")
        )


def _saved(before: Context, after: Context, entries: Sequence[Entry]) -> Total:
    """A conversation takes one branch, so only the heaviest counts."""
    savings = [each.fix.saving for each in entries if each.fix and each.is_fixed]
    if before.file is after.file or not any(map(has_branches, before.file.units)):
        return Total.of(savings)
    old, new = (
        [conversation(unit, each.file.path, each.scales) for unit in each.file.units]
        for each in (before, after)
    )
    return sum(map(saving_between, old, new), Total())


def _outlines(before: Context, after: Context, rules: Sequence[Rule]) -> Iterator[Outline]:
    for outline in (rule.outline for rule in rules if rule.outline):
        for old, new in zip(before.file.processes, after.file.processes, strict=True):
            if sum(1 for _ in old.activities()) > 1:
                is_changed = before.file is not after.file
                path = before.file.path
                lines = outline(before, old, False) if is_changed else (), outline(after, new, True)
                yield Outline(path, old.name or path.stem, Packed(lines))


def _trace_of(error: Exception) -> str:
    """Its kind and place. Its text may quote a sample."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
