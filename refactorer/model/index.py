"""Which files of the whole root might call an action, or hold the other half of a process.

It goes by their text, so that it also finds files that cannot be parsed.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeAlias

from refactorer.errors import InputError
from refactorer.workspace.discovery import every_file, is_a_test_file, is_yaml
from refactorer.workspace.encoding import decode_loosely
from refactorer.workspace.snapshot import MAX_FILE_BYTES, Snapshot

Mention: TypeAlias = tuple[Literal["calls", "slots", "activities"], str]
ANY_CALL: Mention = ("calls", "")  # the name is not written at the call, as with an alias

# A mistyped key is matched too: that file cannot be read, and is still a caller.
_CALL = re.compile(r"""\bact\w*["']?\s*:(?=(?:\s|#.*|[|>][-+0-9]*|[&!]\S*)*+["']?([\w.-]+))""")
_ODD_CALL = re.compile(
    r"""action_name["']?\s*:(?!(?:\s|#.*|[|>][-+0-9]*|[&!]\S*)*+["']?[\w.-]+["']?[ \t]*(?:[,}#\r\n]|$))"""
)
_SLOT = re.compile(
    r"""\b(?:data_type|validation_policy|fallback|strategy_mapping|slots)["']?\s*:|^- name:""", re.MULTILINE
)
_SLOTS_KEY = re.compile(r"""\bslots["']?\s*:""")
_ACTIVITY = re.compile(r"\b(?:action_activity|required_slots|activities)\b")


def mentions_in(text: str) -> frozenset[Mention]:
    folded = text.casefold()
    found: set[Mention] = {("calls", name) for name in _CALL.findall(folded)}
    if _ODD_CALL.search(folded):
        found.add(ANY_CALL)
    if not _ACTIVITY.search(text):
        if _SLOT.search(text):
            found.update(("slots", word) for word in re.findall(r"[\w-]+", text))
    elif not _SLOTS_KEY.search(text):
        found.update(("activities", word) for word in re.findall(r"[\w-]+", text))
    return frozenset(found)


@dataclass
class _Contents:
    by_stem: dict[str, list[Path]] = field(default_factory=lambda: defaultdict(list))
    by_mention: dict[Mention, list[Path]] = field(default_factory=lambda: defaultdict(list))
    sample_names: set[str] = field(default_factory=set)
    unread: list[Path] = field(default_factory=list)


class Index:
    """Names are compared without case, as some file systems do."""

    def __init__(self, snapshot: Snapshot, named: Sequence[Path] = ()) -> None:
        self.snapshot = snapshot
        self.named = named  # on the command line, so taken in whatever their suffix

    def with_stem(self, name: str) -> Sequence[Path]:
        self.snapshot.record.note("files named", name)
        return self.contents.by_stem.get(name.casefold(), ())

    def mentioning(self, mention: Mention) -> Sequence[Path]:
        self.snapshot.record.note("files mentioning", mention)
        return self.contents.by_mention.get(mention, ())

    def called_names(self) -> set[str]:
        self.snapshot.record.note("called names")
        return {name for kind, name in self.contents.by_mention if kind == "calls" and name}

    def calling(self, name: str) -> Sequence[Path]:
        return self.mentioning(("calls", name.casefold()))

    def has_sample(self, name: str) -> bool:
        self.snapshot.record.note("has a sample", name)
        return name.casefold() in self.contents.sample_names

    @property
    def unread(self) -> Sequence[Path]:
        """Files and folders that could hold anything."""
        self.snapshot.record.note("unread")
        return self.contents.unread

    @cached_property
    def contents(self) -> _Contents:
        # A result depends on the answers that it gets from here, and not on every file.
        with self.snapshot.record.questions_apart():
            return self._gathered()

    def _gathered(self) -> _Contents:
        contents = _Contents()
        errors: list[InputError] = []
        on_disk = list(every_file(self.snapshot, self.snapshot.root, errors))
        for path in (path for path in on_disk if path.name.endswith(".json")):
            name = path.name.removesuffix(".json").removesuffix(".schema")
            contents.sample_names.update((name.casefold(), path.parent.name.casefold()))
        files = [
            path
            for path in (*on_disk, *self.snapshot.overlays)
            if is_yaml(path.name) and not is_a_test_file(path.name)
        ]
        for path in dict.fromkeys((*files, *self.named)):
            contents.by_stem[path.stem.casefold()].append(path)
            try:
                data = self.snapshot.read(path)
            except InputError:
                data = None
            if data is None or len(data) > MAX_FILE_BYTES:
                contents.unread.append(path)
                continue
            for mention in mentions_in(decode_loosely(data)):
                contents.by_mention[mention].append(path)
        contents.unread += (error.path for error in errors)
        return contents
