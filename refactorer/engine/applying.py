"""Writes a plan, and saves the checklist that goes with it."""

from collections.abc import Callable
from pathlib import Path

from refactorer.engine.disk import CHECKLIST, RECORDS, overwrite
from refactorer.engine.plan import Plan
from refactorer.engine.writer import write_plan
from refactorer.errors import InputError


def apply_plan(plan: Plan, checklist_of: Callable[[Plan], str]) -> Path | None:
    """Gives the checklist's path, if anything was written."""
    write_plan(plan)
    if not plan.changes:
        return None
    path = plan.root / RECORDS / CHECKLIST
    try:
        overwrite(path, checklist_of(plan).encode())
    except OSError as error:
        plan.errors.append(
            InputError(path, f"the changes were made, but their checklist was not saved ({error.strerror})")
        )
        return None
    return path
