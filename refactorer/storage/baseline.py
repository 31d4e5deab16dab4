"""The findings that a repository already had, so that `check` reports only new ones."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from refactorer.engine.plan import Entry
from refactorer.engine.rules import installed_rules
from refactorer.errors import InputError
from refactorer.storage.output_files import OutputFile
from refactorer.workspace.encoding import decode
from refactorer.workspace.settings import Settings
from refactorer.workspace.snapshot import Snapshot

_VERSION = 2
_DEFAULT_NAME = "refactor-baseline.json"


class Known(NamedTuple):
    """Neither its line nor its wording, so that it outlasts edits and upgrades."""

    path: str
    rule: str
    severity: str = ""  # version 1 has neither this nor the node
    node: str = ""


@dataclass(frozen=True)
class Baseline:
    path: Path
    folder: Path  # where its paths start
    is_required: bool = True

    @classmethod
    def of(cls, settings: Settings, root: Path) -> "Baseline":
        folder = settings.folder or root
        return cls(folder / (settings.baseline or _DEFAULT_NAME), folder, settings.baseline is not None)

    @property
    def file(self) -> OutputFile:
        return OutputFile(self.path, "a baseline that this version can read", self._is_a_baseline)

    def read(self, snapshot: Snapshot) -> Counter[Known]:
        data = snapshot.read(self.path)
        if data is None and self.is_required:
            raise InputError(self.path, "no such baseline; make one with `refactor check --write-baseline`")
        return Counter() if data is None else self._parsed(data)

    def write(
        self, entries: Iterable[Entry], snapshot: Snapshot, was_checked: Callable[[Path, str], bool]
    ) -> None:
        """What is recorded of a file or a rule that this run did not check stays."""
        earlier = self._parsed(data) if (data := snapshot.read(self.path)) else Counter()
        counts = Counter(map(self._known, entries))
        counts.update(
            {
                each: count
                for each, count in earlier.items()
                if not was_checked(self.folder / each.path, each.rule)
            }
        )
        findings = [
            {**{key: value for key, value in each._asdict().items() if value}, "count": count}
            for each, count in sorted(counts.items())
        ]
        text = json.dumps({"version": _VERSION, "findings": findings}, indent=2) + "\n"
        self.file.write(text.encode(), {self.folder / each.path for each in counts})

    def uncovered(self, entries: Iterable[Entry], snapshot: Snapshot) -> Iterator[Entry]:
        left = self.read(snapshot)
        for entry in entries:
            known = self._known(entry)
            # An entry with no severity may have been advice, which must not cover an error.
            is_sure = entry.severity != "error" or installed_rules()[entry.rule].finds_only_errors
            keys = (known, Known(known.path, known.rule)) if is_sure else (known,)
            if key := next((each for each in keys if left[each] > 0), None):
                left[key] -= 1
            else:
                yield entry

    def _known(self, entry: Entry) -> Known:
        path = entry.path.relative_to(self.folder) if entry.path.is_relative_to(self.folder) else entry.path
        return Known(path.as_posix(), entry.rule, entry.severity, entry.node)

    def _is_a_baseline(self, data: bytes) -> bool:
        try:
            self._parsed(data)
        except InputError:
            return False
        return True

    def _parsed(self, data: bytes) -> Counter[Known]:
        counts: Counter[Known] = Counter()
        try:
            record = json.loads(decode(self.path, data)[0])
            if record["version"] > _VERSION:
                raise InputError(self.path, "a later version of refactor wrote this baseline; upgrade")
            if "errors" in record:
                raise ValueError("a JSON report, which has findings too")
            for each in record["findings"]:
                texts = (each["path"], each["rule"], each.get("severity", ""), each.get("node", ""))
                counts[Known(*map(str, texts))] += int(each["count"])
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise InputError(
                self.path, "this is not a baseline; delete it, and run `refactor check --write-baseline`"
            ) from error
        return counts
