"""The checklists of `apply`. The latest is `steps.md`; earlier ones, which may not be done yet, get a number."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from refactorer.engine.plan import FileChange
from refactorer.errors import InputError
from refactorer.storage import journal
from refactorer.storage.disk import current_bytes, overwrite
from refactorer.storage.journal import CHECKLIST, Record
from refactorer.storage.records import RECORDS


def save_checklist(record: Record, text: str) -> Path:
    latest = record.path.with_name(CHECKLIST)
    if latest.is_file():
        earlier = _numbered(latest, _highest_number(latest) + 1)
        _move(latest, earlier)
        text = f"> These steps follow those of an earlier `refactor apply`, which are in `{earlier.name}`.\n\n{text}"
    overwrite(latest, text.encode())
    replace(record, checklist=CHECKLIST).save()
    return latest


def withdraw_checklist(undone: Record) -> None:
    """The one before it becomes the latest again. Call this once the record has gone."""
    if undone.checklist:
        latest = undone.path.with_name(CHECKLIST)
        latest.with_name(undone.checklist).unlink(missing_ok=True)
        if (number := _highest_number(latest)) and not latest.exists():
            _move(_numbered(latest, number), latest)


def _numbered(latest: Path, number: int) -> Path:
    return latest.with_stem(f"{latest.stem}-{number}")


def _highest_number(latest: Path) -> int:
    numbers = (path.stem.partition("-")[2] for path in latest.parent.glob(f"{latest.stem}-*{latest.suffix}"))
    return max((int(each) for each in numbers if each.isdecimal()), default=0)


def _move(source: Path, target: Path) -> None:
    owner = next((record for record in _readable_records(source.parent) if record.checklist), None)
    if owner and owner.checklist == source.name:
        replace(owner, checklist=target.name).save()
    source.rename(target)


def _readable_records(folder: Path) -> Iterator[Record]:
    for path in journal.paths_in(folder):
        with contextlib.suppress(InputError):
            yield journal.load(path)


def renamed_in_checklists(root: Path, old: str, new: str) -> Iterator[FileChange]:
    """They may not be done yet, and must then name the action as its file does."""
    name = re.compile(rf"(?<![\w.-]){re.escape(old)}(?![\w-])".encode())
    for path in sorted((root / RECORDS).glob(f"{Path(CHECKLIST).stem}*.md")):
        if (text := current_bytes(path)) and name.search(text):
            yield FileChange(path, text, name.sub(new.encode(), text))
