"""Writes a plan, and saves the checklist that goes with it."""

import os
from collections.abc import Callable
from itertools import count
from pathlib import Path

from refactorer.engine.plan import Plan
from refactorer.errors import InputError
from refactorer.storage.disk import CHECKLIST, RECORDS, locked_records, overwrite
from refactorer.storage.writer import write_plan


def _set_aside(checklist: Path) -> str:
    """Keeps the last one, whose steps may not have been taken yet. Gives a line that says so."""
    if not checklist.is_file():
        return ""
    names = (checklist.with_stem(f"{checklist.stem}-{number}") for number in count(1))
    earlier = checklist.rename(next(name for name in names if not os.path.lexists(name)))
    return f"> These steps follow those of an earlier `refactor apply`, which are in `{earlier.name}`.\n\n"


def apply_plan(plan: Plan, checklist_of: Callable[[Plan], str]) -> Path | None:
    """Gives the checklist's path, if anything was written."""
    write_plan(plan)
    if not plan.changes:
        return None
    path = plan.root / RECORDS / CHECKLIST
    checklist = checklist_of(plan)
    try:
        with locked_records(plan.root):
            overwrite(path, (_set_aside(path) + checklist).encode())
    except OSError as error:
        plan.errors.append(
            InputError(path, f"the changes were made, but their checklist was not saved ({error.strerror})")
        )
        return None
    return path
