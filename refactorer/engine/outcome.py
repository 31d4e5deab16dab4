"""The plan for one file."""

from dataclasses import dataclass, field

from refactorer.engine.names import NameRequests
from refactorer.engine.plan import Entry, FileChange, Outline
from refactorer.errors import InputError
from refactorer.tokens.savings import Total


@dataclass
class Outcome:
    entries: list[Entry] = field(default_factory=list)
    changes: list[FileChange] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
    name_requests: NameRequests = field(default_factory=NameRequests)
    outlines: list[Outline] = field(default_factory=list)
    saved: Total = field(default_factory=Total)
    is_plugin: bool = False
    is_held_back: bool = False  # by a risk that is not allowed
    needs_others: bool = False  # a fix was put off, since it edits another file
