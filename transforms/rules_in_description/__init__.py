"""`rules-in-description`: rules that a slot's description states become its validation policy."""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.model.process import Process
from refactorer.model.slots import Slot
from refactorer.source.scalars import source_span

from ..slots.passages import LONGEST_DESCRIPTION
from .extraction import extract
from .fix import policy_fix
from .leftovers import leftovers


def check(context: Context) -> Iterator[Finding]:
    for process in context.file.processes:
        for slot in process.slots.values():
            yield from _check_slot(context, process, slot)


def _check_slot(context: Context, process: Process, slot: Slot) -> Iterator[Finding]:
    description = slot.description
    if description is None or len(description.value) > LONGEST_DESCRIPTION:
        return
    extraction = extract(slot, context.file.mappers, context.settings.utc_offsets)
    if fix := policy_fix(extraction):
        fault = "that nothing enforces" if extraction.new else "that its policy already enforces"
        message = (
            f"The description of `{slot.name}` states rules {fault}, and the model reads them on every turn."
        )
        yield Finding(description, message, fix=fix)
    for reading, message in leftovers(extraction, process.slots):
        span = source_span(context.file.document, description, reading.sentence.start, reading.sentence.end)
        yield Finding(description, message, "info", span=span)


RULE = Rule("rules-in-description", check, order=20)
