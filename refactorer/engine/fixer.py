"""The fix loop: runs the phases in turn on one file, until none has more to change.

A pass gathers the fixes of one phase, and then parses and verifies the text once for all of them.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from refactorer.engine.candidates import (
    Candidate,
    Result,
    each_tried,
    independent,
    largest_working,
    prepared,
    tried,
)
from refactorer.engine.packing import Packed
from refactorer.engine.plan import Entry, FileEdit, PlannedFix
from refactorer.engine.rules import Context, Finding, Rule
from refactorer.errors import InputError
from refactorer.model.catalog import calls_in
from refactorer.model.files import PluginFile
from refactorer.model.node_names import name_at, part_name
from refactorer.model.privacy import masked
from refactorer.source.document import Document
from refactorer.source.edits import EditError
from refactorer.source.nodes import Node
from refactorer.source.splices import OffsetMap, splices_between
from refactorer.workspace.risks import Reason

_MAX_PASSES = 1000

# Is shown a finding's fixes, one entry for each, and gives the position of the one to make, if any.
Chooser = Callable[[Sequence[Entry]], int | None]


class Fixer:
    def __init__(
        self, context: Context, original: Document, chooser: Chooser | None = None, is_alone: bool = False
    ) -> None:
        """`original` is the file as the builder has it. One that `is_alone` makes no fix that edits another."""
        self.original = original
        self.created: dict[Path, PluginFile] = {}
        self.others: dict[Path, PluginFile] = {}  # that its fixes have edited
        self.needed: list[Path] = []  # the compound actions that the fixed text calls anew
        self.needs_others = False  # a fix was put off, since it edits another file
        catalog = context.catalog.with_drafts([context.file])
        context = context if catalog is context.catalog else replace(context, catalog=catalog)
        self.context = context.about(context.file, self._line_of)
        self.ignores_used: set[tuple[int, str]] = set()  # each by its offset in the original, with a rule
        self._is_alone = is_alone
        self._chooser = chooser
        self._choices: dict[tuple[str, int, int, int], int | None] = {}
        self._history = [OffsetMap(splices_between(original.text, context.file.document.text))]
        self._packed_text: Packed[str] | None = None

    def run(self, rules: Sequence[Rule]) -> list[Entry]:
        """The fixes made, then what the same rules still find in the final text."""
        fixing = (rule for rule in rules if rule.can_fix)
        # A person is asked about each fix on the text that the earlier ones leave.
        phases = [
            list(each) for _, each in groupby(fixing, lambda rule: (not self._chooser and rule.phase) or rule)
        ]
        fixed: list[Entry] = []
        left: dict[int, list[Entry]] = {}  # for each phase that has seen the current text
        texts = {self._state()}
        position = 0
        while len(left) < len(phases):
            made, left[position] = self._run_phase(phases[position])
            if not made:
                position = (position + 1) % len(phases)
                continue
            fixed += made
            left.clear()
            if self._state() in texts or len(texts) > _MAX_PASSES:
                raise InputError(
                    self.original.path,
                    "the fixes keep changing each other, which is a bug in refactor; please report it",
                )
            texts.add(self._state())
        return [*fixed, *(entry for entries in left.values() for entry in entries)]

    def report(self, rule: Rule) -> list[Entry]:
        """What a rule that makes no fix finds in the current text."""
        return [self._entry(rule, each) for each in self._findings(rule)]

    def _state(self) -> int:
        return hash(tuple(file.document.text for file in (self.context.file, *self.others.values())))

    def _allows(self, reasons: Sequence[Reason]) -> bool:
        return self.context.allows(*(each.risk for each in reasons))

    def each_alone(self, rules: Sequence[Rule]) -> list[Entry]:
        """An entry for each fix that could be made to this text, unsafe ones and alternatives too."""
        entries = []
        for rule in rules:
            for finding in self._findings(rule):
                entries += [self._offer(each) for each in self._working_fixes(rule, finding)]
            self.context.names.end_pass(())
        return entries

    def _findings(self, rule: Rule) -> list[Finding]:
        directives = self.context.file.directives
        found = [each for each in rule.check(self.context) if not directives.ignores(rule.name, each.node)]
        self.ignores_used.update((self._original_offset(each.offset), name) for each, name in directives.used)
        return found

    def _working_fixes(self, rule: Rule, finding: Finding) -> list[Candidate]:
        working = []
        for fix in filter(None, (finding.fix, *finding.alternatives())):
            try:
                working.append(tried(self.context, prepared(self.context, rule, finding, fix)))
            except EditError:
                continue
        return working

    def _run_phase(self, rules: Sequence[Rule]) -> tuple[list[Entry], list[Entry]]:
        context = self.context
        remaining: list[Entry] = []
        wanted: list[Candidate] = []
        offers: list[Candidate] = []
        found = [(rule, each) for rule in rules for each in self._findings(rule)]
        for rule, finding in found:
            try:
                if self._is_alone and finding.fix and finding.fix.edits_elsewhere:
                    self.needs_others = True
                elif chosen := self._chosen(rule, finding):
                    wanted.append(chosen)
                elif finding.fix is None:
                    remaining.append(self._entry(rule, finding))
                elif self._chooser or self._is_declined(rule, finding) or not self._allows(finding.fix.risks):
                    offers.append(prepared(context, rule, finding, finding.fix))
                else:
                    wanted.append(prepared(context, rule, finding, finding.fix))
            except EditError as error:
                remaining.append(self._refusal(rule, finding, error))
        earlier = set(self.created)
        made = self._apply(wanted, remaining)
        context.names.end_pass(path.stem for path in self.created if path not in earlier)
        # If the text has changed, the next pass finds the offers again.
        return made, remaining if made else [*remaining, *self._checked_offers(offers)]

    def _checked_offers(self, offers: list[Candidate]) -> Iterator[Entry]:
        """Those that fit together are checked together, since each check reads the whole file."""
        while batch := independent(offers):
            chosen = set(batch)
            offers = [each for each in offers if each not in chosen]
            for candidate, problem in each_tried(self.context, batch):
                yield (
                    self._refusal(candidate.rule, candidate.finding, problem)
                    if problem
                    else self._offer(candidate)
                )

    def _is_declined(self, rule: Rule, finding: Finding) -> bool:
        declined = self.context.options.declined
        return bool(declined) and (rule.name, self.original.path, self._entry(rule, finding).node) in declined

    def _chosen(self, rule: Rule, finding: Finding) -> Candidate | None:
        """What the user picks. A finding is put to them once, however many passes meet it."""
        fixes = self._working_fixes(rule, finding) if self._chooser else []
        fixes = [each for each in fixes if self._allows(each.reasons)]
        if not (self._chooser and fixes):
            return None
        offers = [self._offer(each) for each in fixes]
        key = rule.name, offers[0].line, offers[0].column, len(offers)
        if key not in self._choices:
            self._choices[key] = self._chooser(offers)
        choice = self._choices[key]
        return None if choice is None else fixes[choice]

    def _apply(self, wanted: list[Candidate], remaining: list[Entry]) -> list[Entry]:
        """Makes as many of the fixes as fit together. Those that overlap wait for the next pass."""
        while batch := independent(wanted):
            batch, result = largest_working(self.context, batch)
            if result is not None:
                made = [
                    self._entry(each.rule, each.finding, self._planned(each, included=True)) for each in batch
                ]
                self.needed += [path for each in batch for path in each.fix.calls]
                self._advance(result)
                return made
            failed = independent(wanted)
            wanted = [each for each in wanted if each not in failed]
            for candidate in failed:
                try:
                    doubtful = tried(self.context, candidate)
                except EditError as error:
                    remaining.append(self._refusal(candidate.rule, candidate.finding, error))
                    continue
                if self._allows(doubtful.reasons):
                    wanted.append(doubtful)
                else:
                    remaining.append(self._offer(doubtful))
        return []

    def _advance(self, result: Result) -> None:
        self._history.append(OffsetMap(result.splices))
        self._packed_text = None
        self.created.update((file.path, file) for file in result.created)
        self.others.update((file.path, file) for file in result.others)
        self.context = result.context

    def _original_offset(self, offset: int) -> int:
        for earlier in reversed(self._history):
            offset = earlier.before(offset)
        return offset

    def _position(self, offset: int) -> tuple[int, int]:
        return self.original.position(self._original_offset(offset))

    def _line_of(self, node: Node) -> int:
        return self._position(node.lead)[0]

    def _entry(self, rule: Rule, finding: Finding, fix: PlannedFix | None = None) -> Entry:
        node = finding.node
        start = node.lead if node.key else node.start
        start, end = finding.span or (
            start,
            min(max(node.end, start), self.context.file.document.line_end(start)),
        )
        first = self._position(start)
        last = max(first, self._position(end))
        name = name_at(self.original, self._original_offset(node.lead), len(list(node.lineage())) - 1)
        # One expression or script may hold several mistakes, and an old one must not cover a new one.
        name += part_name(self.context.file.document.text[start:end]) if finding.span else ""
        return Entry(
            rule.name,
            self.original.path,
            *first,
            finding.severity,
            self._public(self._without_new_names(finding.message)),
            fix,
            *last,
            name,
        )

    def _without_new_names(self, message: str) -> str:
        """The builder's file has no action that a fix creates."""
        is_changed = self.context.file.document.text != self.original.text
        for name in dict.fromkeys(re.findall(r"`(\w+)`", message)) if is_changed else ():
            call = next((call for _, call in calls_in(self.context.file, name)), None)
            if call and not re.search(rf"(?<!\w){name}(?!\w)", self.original.text):
                message = message.replace(f"`{name}`", f"the fold on line {self._line_of(call.node)}")
                message = message[:1].upper() + message[1:]
        return message

    def _public(self, text: str) -> str:
        """Every text of a finding or a fix passes here. A key that the plugin itself spells out is no secret."""
        return masked(
            text, lambda key: key not in self.original.text and self.context.samples.is_a_record_key(key)
        )

    def _offer(self, candidate: Candidate) -> Entry:
        return self._entry(candidate.rule, candidate.finding, self._planned(candidate, included=False))

    def _refusal(self, rule: Rule, finding: Finding, error: EditError) -> Entry:
        return self._entry(rule, replace(finding, message=f"{finding.message} Not fixed: {error}."))

    def _planned(self, candidate: Candidate, included: bool) -> PlannedFix:
        fix, (own, *others) = candidate.fix, candidate.patches.items()
        self._packed_text = self._packed_text or Packed(self.context.file.document.text)
        elsewhere = [FileEdit(file.path, file.document.text, patch.splices) for file, patch in others]
        return PlannedFix(
            title=self._public(fix.title),
            saving=fix.saving,
            reasons=[replace(each, text=self._public(each.text)) for each in candidate.reasons],
            included=included,
            checked=candidate.checked,
            verified=not candidate.doubts,
            packed_text=self._packed_text,
            packed_details=Packed(
                (own[1].splices, own[1].new_texts, elsewhere, list(map(self._public, fix.notes)))
            ),
        )
