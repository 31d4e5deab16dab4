"""The fix loop: runs the rules on one file until none has more to change."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from refactorer.engine.plan import Entry, PlannedFix
from refactorer.engine.rules import Context, Finding, Fix, Rule
from refactorer.engine.verification import Undetermined, check_change
from refactorer.errors import InputError
from refactorer.model.files import PluginFile, read_file
from refactorer.source.edits import EditError
from refactorer.source.nodes import Node
from refactorer.source.rewrite import Patch, prepare, rewrite
from refactorer.source.splices import Splice, in_order, offset_before

_MAX_PASSES = 1000


@dataclass(frozen=True)
class _Candidate:
    finding: Finding
    fix: Fix
    patch: Patch
    is_verified: bool = True


@dataclass(frozen=True)
class _Result:
    splices: Sequence[Splice]
    file: PluginFile
    created: list[PluginFile]


class Fixer:
    def __init__(
        self, file: PluginFile, context_for: Callable[[PluginFile, Callable[[Node], int]], Context]
    ) -> None:
        self.original = file.document
        self.created: list[PluginFile] = []
        self.needed: list[Path] = []  # the compound actions that the fixed text calls anew
        self._context_for = context_for
        self._history: list[Sequence[Splice]] = []
        self.context = context_for(file, self._line_of)

    def run(self, rules: Sequence[Rule]) -> list[Entry]:
        """The fixes made, then what the final text still has wrong."""
        fixed: list[Entry] = []
        left: dict[str, list[Entry]] = {}  # for each rule that has seen the current text
        seen: set[int] = set()
        while len(seen) < _MAX_PASSES and hash(self.context.file.document.text) not in seen:
            seen.add(hash(self.context.file.document.text))
            for rule in rules:
                while rule.name not in left:
                    made, remaining = self._run_rule(rule)
                    fixed += made
                    if made:
                        left.clear()
                        break
                    left[rule.name] = remaining
            if len(left) == len(rules):
                return fixed + [entry for entries in left.values() for entry in entries]
        raise InputError(
            self.original.path, "the fixes never settle, which is a bug in refactor; please report it"
        )

    def _run_rule(self, rule: Rule) -> tuple[list[Entry], list[Entry]]:
        context = self.context
        findings = [f for f in rule.check(context) if not context.file.directives.ignores(rule.name, f.node)]
        remaining: list[Entry] = []
        wanted: list[_Candidate] = []
        for finding in findings:
            if finding.fix is None:
                remaining.append(self._entry(rule, finding))
                continue
            try:
                candidate = self._candidate(finding, finding.fix)
                if finding.fix.unsafe_because and not context.options.unsafe:
                    try:
                        self._try([candidate])
                    except Undetermined as doubt:
                        candidate = _unverified(candidate, doubt)
                    remaining.append(self._entry(rule, finding, self._planned(candidate, included=False)))
                else:
                    wanted.append(candidate)
            except EditError as error:
                remaining.append(self._refusal(rule, finding, error))
        made = self._apply(rule, wanted, remaining)
        context.names.withdraw_offers()
        return made, remaining

    def _candidate(self, finding: Finding, fix: Fix) -> _Candidate:
        if fix.new_files and not self.context.options.can_create_files:
            raise EditError("the fix needs a new file; save this text and run refactor on that")
        return _Candidate(finding, fix, prepare(self.context.file.document, fix.edits, fix.new_files))

    def _apply(self, rule: Rule, wanted: list[_Candidate], remaining: list[Entry]) -> list[Entry]:
        """Makes as many of the fixes as fit together. Those that overlap wait for the next pass."""
        while batch := _without_overlaps(wanted):
            failures: dict[int, EditError] = {}
            batch, result = self._largest_working(batch, failures)
            if result is not None:
                made = [self._entry(rule, each.finding, self._planned(each, included=True)) for each in batch]
                self.needed += [path for each in batch for path in each.fix.calls]
                self._advance(result)
                return made
            failed = [(each, failures[id(each)]) for each in wanted if id(each) in failures]
            wanted = [each for each in wanted if id(each) not in failures]
            for candidate, error in failed:
                if not isinstance(error, Undetermined):
                    remaining.append(self._refusal(rule, candidate.finding, error))
                elif self.context.options.unsafe:
                    wanted.append(_unverified(candidate, error))
                else:
                    planned = self._planned(_unverified(candidate, error), included=False)
                    remaining.append(self._entry(rule, candidate.finding, planned))
        return []

    def _largest_working(
        self, batch: list[_Candidate], failures: dict[int, EditError]
    ) -> tuple[list[_Candidate], _Result | None]:
        """Bisects a failing batch down to a part that works."""
        try:
            return batch, self._try(batch)
        except EditError as error:
            if len(batch) == 1:
                failures[id(batch[0])] = error
                return [], None
        middle = len(batch) // 2
        working, result = self._largest_working(batch[:middle], failures)
        return (working, result) if result else self._largest_working(batch[middle:], failures)

    def _try(self, batch: list[_Candidate]) -> _Result:
        rewritten = rewrite(self.context.file.document, [candidate.patch for candidate in batch])
        created = [read_file(document, named=True) for document in rewritten.created]
        result = _Result(rewritten.splices, read_file(rewritten.document, named=True), created)
        try:
            check_change(self.context, result.file, created, [each.fix for each in batch])
        except Undetermined:
            if len(batch) > 1 or batch[0].is_verified:
                raise
        return result

    def _advance(self, result: _Result) -> None:
        self._history.append(result.splices)
        self.created += result.created
        for file in result.created:
            self.context.names.record(file)
        self.context = self._context_for(result.file, self._line_of)

    def _position(self, offset: int) -> tuple[int, int]:
        for splices in reversed(self._history):
            offset = offset_before(offset, splices)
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

    def _refusal(self, rule: Rule, finding: Finding, error: EditError) -> Entry:
        return self._entry(rule, replace(finding, message=f"{finding.message} Not fixed: {error}."))

    def _planned(self, candidate: _Candidate, included: bool) -> PlannedFix:
        fix, patch = candidate.fix, candidate.patch
        return PlannedFix(
            title=fix.title,
            saving=fix.saving,
            unsafe_because=fix.unsafe_because,
            notes=fix.notes,
            included=included,
            verified=candidate.is_verified,
            text=self.context.file.document.text,
            splices=patch.splices,
            new_texts=patch.new_texts,
        )


def _unverified(candidate: _Candidate, doubt: Undetermined) -> _Candidate:
    reasons = filter(None, (candidate.fix.unsafe_because, str(doubt)))
    return replace(
        candidate, fix=replace(candidate.fix, unsafe_because="; ".join(reasons)), is_verified=False
    )


def _without_overlaps(candidates: Iterable[_Candidate]) -> list[_Candidate]:
    chosen: list[_Candidate] = []
    taken: list[Splice] = []
    for candidate in candidates:
        together = in_order([*taken, *candidate.patch.splices])
        is_new = all(candidate.patch.new_texts.keys().isdisjoint(other.patch.new_texts) for other in chosen)
        if is_new and all(left.end <= right.start for left, right in pairwise(together)):
            chosen.append(candidate)
            taken = together
    return chosen
