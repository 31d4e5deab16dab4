"""The second screen: the plan for one plugin under the builder's choices, and applying it."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from time import time
from typing import Any

from refactorer.diff.planned import checklist_of
from refactorer.diff.plugins import Plugin
from refactorer.engine.plan import Entry
from refactorer.engine.planner import make_plan
from refactorer.engine.rules import Options
from refactorer.engine.session import Session
from refactorer.expr.projection import print_field_path
from refactorer.model.directives import name_problem
from refactorer.model.files import load_file
from refactorer.model.process import Activity, Block, Content, Decision, Process
from refactorer.report import steps, test_results, wording
from refactorer.report.fields import label, value_of
from refactorer.storage import journal
from refactorer.storage.records import RECORDS
from refactorer.storage.undo import undo
from refactorer.storage.writer import write_plan
from refactorer.survey.needs import needs_of, overlaps
from refactorer.survey.replies import Survey, Surveyor
from refactorer.testing.running import run_tests
from refactorer.ui.bench import Bench, Refused, fingerprint
from refactorer.ui.forms import Form
from refactorer.verify.expectations import lets_in
from refactorer.verify.player import CannotPlay
from refactorer.window.conversation import conversation
from refactorer.workspace.risks import Risk, read_risks
from refactorer.workspace.settings import settings_for

_RISKS = {
    Risk.hides_fields: (
        "Hide fields that the answer does not need",
        "The model stops seeing fields that it might have used.",
    ),
    Risk.asks_earlier: (
        "Ask questions earlier",
        "A question may come before a look-up that used to precede it.",
    ),
    Risk.confirms_earlier: (
        "Confirm several steps at once",
        "One confirmation comes first, and covers more steps.",
    ),
    Risk.unread_text: (
        "Accept wording that was only partly understood",
        "Read the sentence that such a change quotes.",
    ),
    Risk.changes_dialogue: (
        "Change what the user is asked or told",
        "For example a default, a list of options or a new check.",
    ),
    Risk.unproven: (
        "Accept what could not be checked",
        "The change rests on behaviour that the vendor does not document.",
    ),
}


class Review:
    def __init__(self, bench: Bench, path: Path, choices: Form, writes: bool = False) -> None:
        self.bench, self.path, self.choices = bench, path, choices
        self.snapshot = bench.snapshot()
        file = load_file(self.snapshot, path, named=True)
        if file is None or not file.processes:
            raise Refused("This file holds no process.")
        self.today = Plugin(Session(self.snapshot, Options()), file, file.processes[0])
        self.paths = [each.path for each in self.today.files]
        if problem := next(filter(None, map(name_problem, choices["names"].values())), None):
            raise Refused(f"That name cannot be used: {problem}.", 422)
        self.options = Options(
            read_risks(choices["allow"]), uses_all_cores=False, uses_the_cache=not writes, has_outlines=True
        )
        keeps = {
            action: self._as_a_keep(self.surveys[action], ticked)
            for action, ticked in choices["ticks"].items()
            if action in self.surveys
        }
        self.options = replace(
            self.options,
            keeps=keeps,
            declined=frozenset(map(self._place, choices["declined"])),
            names={self._place(key)[1:]: name for key, name in choices["names"].items()},
        )
        self.plan = make_plan(self.snapshot, self.paths, self.options)
        self.result = self.snapshot.overlaid(
            {each.path: each.after for each in self.plan.changes if each.after}
        )

    @cached_property
    def surveys(self) -> dict[str, Survey]:
        surveyor = Surveyor(self.snapshot, self.paths, Options(uses_all_cores=False, uses_the_cache=True))
        samples = ((action, self.today.sample(action)) for action in self.today.actions)
        return {action: surveyor.survey(action, sample) for action, sample in samples if sample}

    def _as_a_keep(self, survey: Survey, ticked: Sequence[str]) -> tuple[str, ...]:
        wanted = set(ticked)
        return survey.as_a_keep({row.path for row in survey.rows if print_field_path(row.path) in wanted})

    def _key(self, entry: Entry, where: int | str) -> str:
        return json.dumps([entry.rule, self.bench.name_of(entry.path), where])

    def _place(self, key: str) -> tuple[str, Path, Any]:
        rule, name, where = json.loads(key)
        return rule, Path(os.path.abspath(self.bench.folder / name)), where

    @cached_property
    def planned(self) -> Plugin:
        session = Session(self.result, Options())
        file = session.catalog.file(self.path) or self.today.file
        return Plugin(session, file, file.processes[0])

    @property
    def digest(self) -> str:
        """Of all that the plan read and would write."""
        return fingerprint(
            repr([(each.path, each.before, each.after) for each in self.plan.changes]).encode()
        )

    def shown(self) -> Form:
        by_settings = settings_for(self.snapshot, self.path).allow
        run = run_tests(self.result, [self.path])
        return {
            "digest": self.digest,
            "headline": wording.headline(self.plan, is_written=False),
            "has_changes": bool(self.plan.changes),
            "versions": [self._version(each) for each in (self.today, self.planned)],
            "risks": [
                {"name": risk, "title": title, "text": text, "is_fixed": risk in by_settings}
                for risk, (title, text) in _RISKS.items()
            ],
            "findings": [self._finding(each) for each in self.plan.entries],
            "splits": [
                line.strip().removeprefix("(split: ").removesuffix(")")
                for each in self.plan.outlines
                for line in each.after
                if line.lstrip().startswith("(split: ")
            ],
            "errors": [
                f"{self.bench.name_of(each.path)}:{each.line}: {each.message}"
                for each in (*self.plan.errors, *run.errors)
            ],
            "replies": list(self._replies()),
            "policies": [{"slot": name, "message": message} for name, message in self._policies()],
            "tests": [
                {
                    "name": each.test.name,
                    "status": test_results.status_of(each),
                    "lines": list(test_results.failure_lines(run, suite, each)),
                }
                for suite, each in run.results
            ],
        }

    def _version(self, plugin: Plugin) -> Form:
        assert isinstance(plugin.unit, Process)
        scales = plugin.session.context(plugin.file).scales
        whole = conversation(plugin.unit, self.path, scales)

        def outline(blocks: Sequence[Block]) -> list[Form]:
            return [{"asks": flow.new_slots[each], **row(each)} for each in blocks]

        def row(block: Block) -> Form:
            if isinstance(block, Activity):
                weight = scales.output(block.action_name, block.output_mapper, self.path)
                tokens = (
                    {"tokens": weight.cost.middle, "is_assumed": weight.basis == "assumed"}
                    if block.waits
                    else {}
                )
                return {
                    "kind": "action",
                    "label": block.action_name,
                    "is_confirmed": block.confirmed,
                    **tokens,
                }
            if isinstance(block, Decision):
                cases = [
                    {"label": getattr(each.condition, "text", ""), "blocks": outline(each.blocks)}
                    for each in block.cases
                    if each.condition or each.blocks
                ]
                return {"kind": "decision", "cases": cases}
            return (
                {"kind": "content", "label": getattr(block.text, "text", "")}
                if isinstance(block, Content)
                else {"kind": "exit"}
            )

        flow = plugin.session.context(plugin.file).flow(plugin.unit)
        last = max((each.turn for each in whole.outputs), default=1)
        return {
            "blocks": outline(plugin.unit.blocks),
            "standing": whole.standing_cost.middle,
            "tokens": whole.held_at_the_end.middle,
            "turns": [whole.held_at(turn).middle for turn in range(1, last + 1)],
        }

    def _finding(self, entry: Entry) -> Form:
        found: Form = {
            "key": self._key(entry, entry.line),
            "id": self._key(entry, entry.node),  # outlasts an apply, so that what is declined stays so
            "rule": entry.rule,
            "severity": entry.severity,
            "message": entry.message,
            "fix": None,
        }
        if fix := entry.fix:
            found["fix"] = {
                "title": fix.title,
                "included": fix.included,
                "risks": [_RISKS[each][0] for each in fix.risks],
                "needs": [
                    each
                    for each in fix.risks
                    if each not in self.options.allowed | settings_for(self.snapshot, self.path).allow
                ],
                "saving": wording.saving_line(fix.saving),
                "notes": [*wording.risk_lines(fix), *fix.notes, wording.checks_line(fix)],
                "diff": list(wording.diff_of(fix)),
                "new_name": next((path.stem for path in fix.new_texts), None),
            }
        return found

    def _replies(self) -> Iterator[Form]:
        for action, survey in self.surveys.items():
            needs = [
                each.path
                for each in needs_of(self.planned.session, action, self.planned.files)
                if each.reader is None
            ]
            shown = [
                row.path
                for row in survey.rows
                if row.is_leaf and any(overlaps(row.path, each) for each in needs)
            ]
            rows = [
                {
                    "path": print_field_path(row.path),
                    "label": label(row).strip(),
                    "depth": row.depth,
                    "tokens": row.tokens,
                    "value": value_of(row),
                    "why": row.why,
                    "is_leaf": row.is_leaf,
                    "is_shown": row.path in shown,
                    "is_suggested": row.is_kept,
                    "is_fixed": row.is_named or survey.has_a_directive,
                }
                for row in survey.rows
            ]
            yield {
                "action": action,
                "today": survey.tokens_of(survey.shown),
                "after": survey.tokens_of(shown),
                "rows": rows,
            }

    def _policies(self) -> Iterator[tuple[str, str]]:
        assert isinstance(self.planned.unit, Process)
        for name, slot in self.planned.unit.slots.items():
            if slot.policy and slot.policy.rule:
                yield name, slot.policy.error_message.value if slot.policy.error_message else ""

    def tried(self, name: str, text: str) -> Form:
        assert isinstance(self.planned.unit, Process)
        slot = self.planned.unit.slots[name]
        parts = [each.strip() for each in text.split(",") if each.strip()] if slot.element_type else [text]
        is_text = (slot.element_type or slot.data_type or "string").lower() == "string"
        try:
            values = parts if is_text else [json.loads(each.lower()) for each in parts]
            if (slot.element_type or slot.data_type or "").lower() == "integer" and {
                type(each) for each in values
            } - {int}:
                raise ValueError
            return {
                "verdict": "in"
                if lets_in(slot, values if slot.element_type else values[0], {}, time(), self.path)
                else "out"
            }
        except ValueError:
            return {
                "verdict": "unknown",
                "why": f"That is not of the type {slot.element_type or slot.data_type}.",
            }
        except CannotPlay as error:
            return {"verdict": "unknown", "why": f"This cannot be tried here: {error}."}

    def apply(self, digest: str) -> None:
        if digest != self.digest:
            raise Refused(
                "The files have changed since this review was made, so nothing was written. Here is the new review.",
                409,
            )
        earlier, errors = self.bench.recall("checklists", self.path), len(self.plan.errors)
        sections = [asdict(each) for each in checklist_of(self.plan, self.snapshot)]
        write_plan(self.plan, lambda written: steps.render(written, self.snapshot), as_one=True)
        if failure := next(iter(self.plan.errors[errors:]), None):
            raise failure
        # Steps that are not done yet come first, since the new ones build on them.
        is_open = earlier and len(earlier["ticks"]) < sum(len(each["tasks"]) for each in earlier["sections"])
        carried = earlier if is_open else {"sections": [], "ticks": []}
        self.bench.remember(
            "checklists",
            self.path,
            {
                "sections": [*carried["sections"], *sections],
                "ticks": carried["ticks"],
                "earlier": earlier,
                "fingerprints": {
                    self.bench.name_of(each.path): fingerprint(each.after) for each in self.plan.changes
                },
            },
        )


def checklist_for(bench: Bench, path: Path) -> Form | None:
    """With the files that have been edited since its steps were made."""
    if not (checklist := bench.recall("checklists", path)):
        return None
    snapshot = bench.snapshot()
    edited = [
        name
        for name, known in checklist["fingerprints"].items()
        if fingerprint(snapshot.read(bench.folder / name)) != known
    ]
    return {**checklist, "edited": edited}


def take_back(bench: Bench, path: Path) -> None:
    """Undoes this plugin's last `apply`, and no other write."""
    checklist = bench.recall("checklists", path)
    records = journal.paths_in(bench.root / RECORDS)
    last = sorted(bench.name_of(each.path) for each in journal.load(records[0]).files) if records else []
    if not checklist or last != sorted(checklist["fingerprints"]):
        raise Refused(
            "The last write in this workspace was not this one. Use `refactor undo` to go back step by step.",
            409,
        )
    if error := next(iter(undo(bench.root).errors), None):
        raise error
    bench.remember("checklists", path, checklist["earlier"])
