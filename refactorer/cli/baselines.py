"""Which baselines `check` reads and writes. A folder with its own settings has its own."""

import os
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from refactorer.cli.request import Request
from refactorer.cli.streams import encoded, error_text
from refactorer.engine.plan import Entry, Plan
from refactorer.engine.planner import find_files
from refactorer.engine.rules import Options
from refactorer.engine.session import Session
from refactorer.english.words import counted, listed
from refactorer.errors import InputError
from refactorer.report.paths import shown
from refactorer.storage.baseline import Baseline
from refactorer.storage.disk import check_inside
from refactorer.workspace.cache import Printed
from refactorer.workspace.settings import root_settings, settings_for
from refactorer.workspace.snapshot import Snapshot


class Baselines:
    def __init__(self, request: Request, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.named = (
            Baseline(Path(os.path.abspath(request.baseline)), snapshot.root) if request.baseline else None
        )

    @property
    def main(self) -> Baseline:
        return self.named or Baseline.of(root_settings(self.snapshot), self.snapshot.root)

    def governing(self, path: Path) -> Baseline:
        return self.named or Baseline.of(settings_for(self.snapshot, path), self.snapshot.root)

    def drop_known(self, plan: Plan) -> int:
        """Takes their findings out of the plan, and says how many."""
        before = len(plan.entries)
        try:
            # The root's may hold those of a folder that got its own settings later.
            inner = {self.governing(path) for path in {each.path for each in plan.entries}} - {self.main}
            for baseline in (*sorted(inner, key=lambda each: each.path), self.main):
                plan.entries = list(baseline.uncovered(plan.entries, self.snapshot))
        except InputError as error:
            plan.errors.append(error)
        return before - len(plan.entries)

    def record(self, plan: Plan, paths: Sequence[Path], options: Options) -> Printed:
        """Raises `InputError`."""
        session, failed = Session(self.snapshot, options), {error.path for error in plan.errors}

        def was_checked(file: Path, rule: str) -> bool:
            is_run = file not in failed and any(map(file.is_relative_to, paths))
            try:
                return is_run and any(each.name == rule for each in session.rules_for(file))
            except InputError:
                return False

        entries: dict[Baseline, list[Entry]] = defaultdict(list, {self.main: []})
        for path, _ in find_files(self.snapshot, paths, []):
            if path not in failed and self.snapshot.read((own := self.governing(path)).path) is not None:
                entries.setdefault(own, [])
        for entry in plan.entries:
            entries[self.governing(entry.path)].append(entry)
        for baseline in entries:
            self.check(baseline)
        for baseline, own_entries in entries.items():
            baseline.write(own_entries, self.snapshot, was_checked)
        files = listed([shown(each.path) for each in entries])
        message = f"Recorded {counted(len(plan.entries), 'finding')} in {files}. `refactor check` now reports only new ones.\n"
        errors = encoded(sys.stderr, error_text(plan.errors))
        return Printed(encoded(sys.stdout, message), errors, 2 * bool(plan.errors), f"{files} was written")

    def check(self, baseline: Baseline) -> None:
        if not self.named:
            check_inside(baseline.path, self.snapshot.root)
        baseline.file.check()
