"""The result of a run, as plain data for the reports and the write."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from refactorer.engine.rules import Severity
from refactorer.errors import InputError
from refactorer.source.splices import Splice
from refactorer.tokens.savings import Saving


@dataclass(frozen=True)
class PlannedFix:
    title: str
    saving: Saving
    unsafe_because: str
    notes: Sequence[str]
    included: bool  # whether `apply` writes it
    verified: bool
    text: str  # the file as the fixes before this one leave it
    splices: Sequence[Splice]
    new_texts: Mapping[Path, str]


@dataclass(frozen=True)
class Entry:
    """A finding, placed in the file as the builder has it."""

    rule: str
    path: Path
    line: int
    column: int
    severity: Severity
    message: str
    fix: PlannedFix | None
    end_line: int
    end_column: int


@dataclass(frozen=True)
class FileChange:
    path: Path
    before: bytes | None  # None for a new file
    after: bytes
    needs: Sequence[Path] = ()  # files that it calls: the new ones must be written first


@dataclass
class Plan:
    root: Path
    entries: list[Entry] = field(default_factory=list)
    changes: list[FileChange] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
    files_read: int = 0
