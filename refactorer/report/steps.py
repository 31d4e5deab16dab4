"""`--format steps`: a checklist for the visual editor."""

from collections.abc import Iterator

from refactorer.diff.checklist import Checklist
from refactorer.diff.planned import checklist_of
from refactorer.diff.tasks import Task, Text
from refactorer.engine.plan import Plan
from refactorer.report.markup import block, code, prose
from refactorer.workspace.snapshot import Snapshot

_LONGEST_IN_LINE = 100  # characters
_LONGEST_OLD = 3  # lines
_GOING_BACK = "A short old value is given for going back. `refactor diff NEW OLD --format steps` lists a whole rollback."


def render(plan: Plan, snapshot: Snapshot) -> str:
    return render_checklist(checklist_of(plan, snapshot))


def render_checklist(checklist: Checklist) -> str:
    lines = ["# Steps for Agent Studio", "", _GOING_BACK if checklist else "Nothing to change."]
    for number, section in enumerate(checklist, start=1):
        lines += [
            "",
            f"## {number}. {prose(section.title)}",
            "",
            *[section.advice, ""] * bool(section.advice),
        ]
        lines += (line for task in section.tasks for line in _lines(task))
    return "\n".join(lines) + "\n"


def _in_line(text: Text | None) -> str:
    return (
        code(text.value)
        if text and text.value and "\n" not in text.value and len(text.value) <= _LONGEST_IN_LINE
        else ""
    )


def _lines(task: Task) -> Iterator[str]:
    short = "" if task.settings else _in_line(task.paste)
    yield f"- [ ] {prose(task.do)}" + (f": {short}" if short else ":" if task.paste or task.settings else ".")
    yield from (f"  - {prose(each)}" for each in task.settings)
    if task.paste and not short:
        yield from block(task.paste.value.split("\n"), task.paste.language, "  ")
    if old := _in_line(task.old):
        yield f"  - Was: {old}"
    elif task.old and task.old.value.count("\n") < _LONGEST_OLD:
        yield from ("  - Was:", *block(task.old.value.split("\n"), task.old.language, "    "))
