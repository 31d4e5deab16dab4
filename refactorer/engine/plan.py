"""The result of a run, as plain data for the reports and the write."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from refactorer.engine.packing import Packed
from refactorer.engine.rules import Severity
from refactorer.errors import InputError
from refactorer.source.splices import Splice
from refactorer.tokens.savings import Saving, Total
from refactorer.verify.claims import ClaimKind
from refactorer.workspace.risks import Reason, Risk, in_order


@dataclass(frozen=True, slots=True)
class FileEdit:
    path: Path
    text: str  # as the fixes before this one leave it
    splices: Sequence[Splice]


@dataclass(frozen=True, slots=True)
class PlannedFix:
    title: str
    saving: Saving
    reasons: Sequence[Reason]  # for which it is unsafe
    included: bool  # whether `apply` writes it
    checked: Sequence[ClaimKind]  # the claims that hold
    verified: bool  # all of them do
    packed_text: Packed[str]
    packed_details: Packed[tuple[Sequence[Splice], Mapping[Path, str], Sequence[FileEdit], Sequence[str]]]

    @property
    def risks(self) -> tuple[Risk, ...]:
        return in_order(each.risk for each in self.reasons)

    @property
    def unsafe_because(self) -> str:
        return "; ".join(each.text for each in self.reasons)

    @property
    def notes(self) -> Sequence[str]:
        return self.packed_details.value[3]

    @property
    def elsewhere(self) -> Sequence[FileEdit]:
        return self.packed_details.value[2]

    @property
    def text(self) -> str:
        """The file as the fixes before this one leave it."""
        return self.packed_text.value

    @property
    def splices(self) -> Sequence[Splice]:
        return self.packed_details.value[0]

    @property
    def new_texts(self) -> Mapping[Path, str]:
        return self.packed_details.value[1]


@dataclass(frozen=True, slots=True)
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
    node: str  # a name for its place that outlasts edits elsewhere

    @property
    def is_fixed(self) -> bool:
        return self.fix is not None and self.fix.included

    @property
    def place(self) -> tuple[str, Path, int, int]:
        return self.rule, self.path, self.line, self.column


@dataclass(frozen=True, slots=True)
class FileChange:
    path: Path
    before: bytes | None  # None for a new file
    after: bytes | None  # None for one that is removed
    needs: Sequence[Path] = ()  # files that it calls: the new ones must be written first
    written_with: Sequence[Path] = ()  # other files that one of its fixes edits
    moved_from: Path | None = None  # of a new file; another change removes that one

    @property
    def status(self) -> str:
        return "created" if self.before is None else "removed" if self.after is None else "changed"


@dataclass(frozen=True, slots=True)
class Outline:
    """What a process asks, runs and shows the model."""

    path: Path
    name: str
    packed_lines: Packed[tuple[Sequence[str], Sequence[str]]]

    @property
    def before(self) -> Sequence[str]:
        """Empty if the plan leaves it as it is."""
        return self.packed_lines.value[0]

    @property
    def after(self) -> Sequence[str]:
        return self.packed_lines.value[1]


@dataclass
class Plan:
    root: Path
    entries: list[Entry] = field(default_factory=list)
    changes: list[FileChange] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
    outlines: list[Outline] = field(default_factory=list)
    saved: dict[Path, Total] = field(default_factory=dict)  # by the file that was planned
    files_read: int = 0
    held_back: list[Path] = field(default_factory=list)  # files in which a risk that is not allowed mattered

    def included(self) -> list[tuple[Entry, PlannedFix]]:
        return [(entry, entry.fix) for entry in self.entries if entry.fix and entry.fix.included]
