"""The fix loop: runs the rules on one file until none has more to change."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from refactorer.engine.candidates import Candidate, Result, largest_working, prepared, tried, without_overlaps
from refactorer.engine.packing import Packed
from refactorer.engine.plan import Entry, PlannedFix
from refactorer.engine.rules import Context, Finding, Rule
from refactorer.errors import InputError
from refactorer.model.files import PluginFile
from refactorer.source.edits import EditError
from refactorer.source.nodes import Node
from refactorer.source.splices import OffsetMap

_MAX_PASSES = 1000

# Is shown a finding's fixes, one entry for each, and gives the position of the one to make, if any.
Chooser = Callable[[Sequence[Entry]], int | None]


class Fixer:
    def __init__(
        self,
        file: PluginFile,
        context_for: Callable[[PluginFile, Callable[[Node], int]], Context],
        chooser: Chooser | None = None,
    ) -> None:
        self.original = file.document
        self.created: list[PluginFile] = []
        self.needed: list[Path] = []  # the compound actions that the fixed text calls anew
        self._context_for = context_for
        self._chooser = chooser
        self._choices: dict[tuple[str, int, int, int], int | None] = {}
        self._history: list[OffsetMap] = []
        self._packed_text: Packed[str] | None = None
        self.context = context_for(file, self._line_of)

    def run(self, rules: Sequence[Rule]) -> list[Entry]:
        """The fixes made, then what the final text still has wrong."""
        fixing = [rule for rule in rules if rule.can_fix]
        fixed: list[Entry] = []
        left: dict[str, list[Entry]] = {}  # for each rule that has seen the current text
        texts = {hash(self.original.text)}
        position = 0
        while len(left) < len(fixing):
            rule = fixing[position % len(fixing)]
            made, left[rule.name] = self._run_rule(rule)
            if not made:
                position += 1
                continue
            fixed += made
            left.clear()
            if hash(self.context.file.document.text) in texts or len(texts) > _MAX_PASSES:
                raise InputError(
                    self.original.path, "the fixes never settle, which is a bug in refactor; please report it"
                )
            texts.add(hash(self.context.file.document.text))
        checked = [
            self._entry(rule, each) for rule in rules if not rule.can_fix for each in self._findings(rule)
        ]
        return [*fixed, *(entry for entries in left.values() for entry in entries), *checked]

    def each_alone(self, rules: Sequence[Rule]) -> list[Entry]:
        """An entry for each fix that could be made to this text, unsafe ones and alternatives too."""
        entries = []
        for rule in rules:
            for finding in self._findings(rule):
                entries += [self._offer(rule, each) for each in self._working_fixes(finding)]
            self.context.names.end_pass(())
        return entries

    def _findings(self, rule: Rule) -> list[Finding]:
        directives = self.context.file.directives
        return [each for each in rule.check(self.context) if not directives.ignores(rule.name, each.node)]

    def _working_fixes(self, finding: Finding) -> list[Candidate]:
        working = []
        for fix in filter(None, (finding.fix, *finding.alternatives())):
            try:
                working.append(tried(self.context, prepared(self.context, finding, fix)))
            except EditError:
                continue
        return working

    def _run_rule(self, rule: Rule) -> tuple[list[Entry], list[Entry]]:
        context = self.context
        remaining: list[Entry] = []
        wanted: list[Candidate] = []
        for finding in self._findings(rule):
            try:
                if chosen := self._chosen(rule, finding):
                    wanted.append(chosen)
                elif finding.fix is None:
                    remaining.append(self._entry(rule, finding))
                elif self._chooser or (finding.fix.unsafe_because and not context.options.unsafe):
                    remaining.append(
                        self._offer(rule, tried(context, prepared(context, finding, finding.fix)))
                    )
                else:
                    wanted.append(prepared(context, finding, finding.fix))
            except EditError as error:
                remaining.append(self._refusal(rule, finding, error))
        count = len(self.created)
        made = self._apply(rule, wanted, remaining)
        context.names.end_pass(file.path.stem for file in self.created[count:])
        return made, remaining

    def _chosen(self, rule: Rule, finding: Finding) -> Candidate | None:
        """What the user picks. A finding is put to them once, however many passes meet it."""
        fixes = self._working_fixes(finding) if self._chooser else []
        fixes = [each for each in fixes if self.context.options.unsafe or not each.fix.unsafe_because]
        if not (self._chooser and fixes):
            return None
        offers = [self._offer(rule, each) for each in fixes]
        key = rule.name, offers[0].line, offers[0].column, len(offers)
        if key not in self._choices:
            self._choices[key] = self._chooser(offers)
        choice = self._choices[key]
        return None if choice is None else fixes[choice]

    def _apply(self, rule: Rule, wanted: list[Candidate], remaining: list[Entry]) -> list[Entry]:
        """Makes as many of the fixes as fit together. Those that overlap wait for the next pass."""
        while batch := without_overlaps(wanted):
            batch, result = largest_working(self.context, batch)
            if result is not None:
                made = [self._entry(rule, each.finding, self._planned(each, included=True)) for each in batch]
                self.needed += [path for each in batch for path in each.fix.calls]
                self._advance(result)
                return made
            failed = without_overlaps(wanted)
            wanted = [each for each in wanted if each not in failed]
            for candidate in failed:
                try:
                    doubtful = tried(self.context, candidate)
                except EditError as error:
                    remaining.append(self._refusal(rule, candidate.finding, error))
                    continue
                if self.context.options.unsafe:
                    wanted.append(doubtful)
                else:
                    remaining.append(self._offer(rule, doubtful))
        return []

    def _advance(self, result: Result) -> None:
        self._history.append(OffsetMap(result.splices))
        self._packed_text = None
        if result.created:
            self.created += result.created
            self.context.catalog.set_drafts(self.created, result.file)
        self.context = self._context_for(result.file, self._line_of)

    def _position(self, offset: int) -> tuple[int, int]:
        for earlier in reversed(self._history):
            offset = earlier.before(offset)
        return self.original.position(offset)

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
        return Entry(rule.name, self.original.path, *first, finding.severity, finding.message, fix, *last)

    def _offer(self, rule: Rule, candidate: Candidate) -> Entry:
        return self._entry(rule, candidate.finding, self._planned(candidate, included=False))

    def _refusal(self, rule: Rule, finding: Finding, error: EditError) -> Entry:
        return self._entry(rule, replace(finding, message=f"{finding.message} Not fixed: {error}."))

    def _planned(self, candidate: Candidate, included: bool) -> PlannedFix:
        fix, patch = candidate.fix, candidate.patch
        self._packed_text = self._packed_text or Packed(self.context.file.document.text)
        return PlannedFix(
            title=fix.title,
            saving=fix.saving,
            unsafe_because=fix.unsafe_because,
            notes=fix.notes,
            included=included,
            verified=candidate.is_verified,
            packed_text=self._packed_text,
            packed_edits=Packed((patch.splices, patch.new_texts)),
        )
