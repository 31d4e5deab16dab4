"""The checklist for a plan."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from refactorer.diff.assumptions import ASSUMPTIONS
from refactorer.diff.checklist import Checklist, Versions, checklist_for
from refactorer.diff.tasks import Task
from refactorer.engine.plan import Plan
from refactorer.model.catalog import Catalog
from refactorer.model.files import read_file
from refactorer.source.document import Document
from refactorer.verify.world import Side, World
from refactorer.workspace.snapshot import Snapshot

_WORTH_TESTING = ("Accepts", "The model no longer", "Of `", "If a later step", "When confirming")


def checklist_of(plan: Plan, snapshot: Snapshot) -> Checklist:
    """`snapshot` has the files as they were."""
    before, after = Catalog(snapshot), Catalog(snapshot)
    before.take_in({each.path: each.before for each in plan.changes if each.before})
    after.take_in({each.path: each.after for each in plan.changes if each.after})
    units: list[Versions] = []
    for change in plan.changes:
        files = [
            read_file(Document.from_bytes(change.path, data), named=True) if data else None
            for data in (change.before, change.after)
        ]
        old, new = (
            [Side(file.document, unit, World(after.compound_action)) for unit in file.units] if file else []
            for file in files
        )
        units += (Versions(*pair) for pair in zip_longest(old, new))
    return checklist_for(units, before, after, list(_tests(plan)))


def _tests(plan: Plan) -> Iterator[Task]:
    fixes = [fix for _, fix in plan.included()]
    effects = [
        f"{fix.title}. {note}" for fix in fixes for note in fix.notes if note.startswith(_WORTH_TESTING)
    ]
    if effects:
        yield Task((), "Check what each change should do", effects)
    new_text = "\n".join(
        text for fix in fixes for text in (*(splice.text for splice in fix.splices), *fix.new_texts.values())
    )
    trials = [
        f"{each.statement} Try: {each.trial}. Expect: {each.expected}."
        for each in ASSUMPTIONS
        if re.search(each.sign, new_text)
    ]
    if trials:
        yield Task(
            (), "Once for your tenant, try what the vendor's docs do not say and these changes assume", trials
        )
