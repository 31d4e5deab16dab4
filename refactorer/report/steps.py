"""`--format steps`: a checklist for the visual editor, in an order that never breaks a live plugin."""

import re
from collections.abc import Iterator, Sequence

from refactorer.engine.plan import FileChange, Plan
from refactorer.model.catalog import Catalog
from refactorer.model.compound import CompoundAction
from refactorer.model.files import MapperFragment, PluginFile, Unit, read_file
from refactorer.model.process import Process
from refactorer.report.assumptions import ASSUMPTIONS
from refactorer.report.markup import code, prose
from refactorer.report.paths import shown
from refactorer.report.process_steps import ProcessSteps, replaced, task, to_paste
from refactorer.source.document import Document
from refactorer.source.intent import node_data
from refactorer.workspace.snapshot import Snapshot

_DECLARATION = re.compile(r"#   (\w+): (.+), (required|optional)")


def render(plan: Plan, snapshot: Snapshot) -> str:
    if not plan.changes:
        return "# Steps for Agent Studio\n\nNothing to change.\n"
    catalog = Catalog(snapshot)
    catalog.take_in({change.path: change.after for change in plan.changes if change.after})
    first: list[str] = []
    creations: list[str] = []
    edits: list[str] = []
    for change in plan.changes:
        after = _file(change, change.after)
        if change.before is None:
            creations += _creation(after)
            continue
        for old, new in zip(_file(change, change.before).units, after.units, strict=True):
            if isinstance(old, Process) and isinstance(new, Process):
                steps = ProcessSteps(old, new, change.path, catalog)
                first += steps.confirmations
                edits += steps.lines
            else:
                creations += _replacement(change, old, new)
    parts = (
        (
            "Confirm first",
            "The files were copied out by hand, and a fold is wrong if they left one of these out.",
            first,
        ),
        ("Compound actions", "Nothing that is live breaks while you do these.", creations),
        (
            "Processes",
            "A process goes live when it is saved, so finish all of its steps before you save it.",
            edits,
        ),
        ("Test", "", list(_tests(plan))),
    )
    lines = ["# Steps for Agent Studio", ""]
    for number, (title, advice, body) in enumerate((part for part in parts if part[2]), start=1):
        lines += [f"## {number}. {title}", "", *[advice, ""] * bool(advice), *body]
    return "\n".join(lines).rstrip() + "\n"


def _file(change: FileChange, data: bytes | None) -> PluginFile:
    return read_file(Document.from_bytes(change.path, data or b""), named=True)


def _creation(file: PluginFile) -> Iterator[str]:
    name = code(file.path.stem)
    arguments = [
        match
        for comment in file.document.comments
        if (match := _DECLARATION.fullmatch(comment.text.rstrip()))
    ]
    yield from task(
        f"Create the compound action {name}"
        + (", with these input arguments:" if arguments else ". It has no input arguments.")
    )
    if arguments:
        types = (each[2].replace("unknown", "unknown: see the action that takes it") for each in arguments)
        rows = (
            f"  | {code(each[1])} | {prose(kind)} | {'yes' if each[3] == 'required' else 'no'} |"
            for each, kind in zip(arguments, types, strict=True)
        )
        yield from ("  | Name | Type | Required |", "  |---|---|---|", *rows, "")
    yield from task("Paste its steps:", to_paste(file.document.roots[0]))
    yield from task(f"Publish {name}.")


def _replacement(change: FileChange, old: Unit, new: Unit) -> Iterator[str]:
    if node_data(old.node) == node_data(new.node):
        return
    if isinstance(old, MapperFragment) and isinstance(new, MapperFragment):
        yield from replaced(
            f"Where {code(shown(change.path))} came from, set the output mapper",
            old.node.get("output_mapper"),
            new.node.get("output_mapper"),
        )
    elif isinstance(new, CompoundAction):
        yield from replaced(f"Set the steps of {code(new.name)}, and publish it", old.node, new.node)


def _tests(plan: Plan) -> Iterator[str]:
    yield from task(
        "Run each changed plugin from start to end, down each branch, and ask a follow-up question."
    )
    fixes = [fix for _, fix in plan.included()]
    for fix in fixes:
        for note in _worth_testing(fix.notes):
            yield from task(f"{prose(fix.title)}. {prose(note)}")
    new_text = "\n".join(
        text for fix in fixes for text in (*(splice.text for splice in fix.splices), *fix.new_texts.values())
    )
    if rested_on := [each for each in ASSUMPTIONS if re.search(each.sign, new_text)]:
        yield from (
            "These changes rest on what the vendor's docs leave open. Try expressions in its DSL playground.",
            "",
        )
    for each in rested_on:
        yield from task(f"{each.statement} Try: {each.trial}. Expect: {each.expected}.")


def _worth_testing(notes: Sequence[str]) -> list[str]:
    return [
        note
        for note in notes
        if note.startswith(("Lets in", "The model no longer", "If a later step", "When confirming"))
    ]
