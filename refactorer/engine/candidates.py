"""Fixes on trial: each is turned into text, read back and checked before it counts."""

import contextlib
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from refactorer.engine.rules import Context, Finding, Fix, Rule, installed_rules
from refactorer.errors import InputError
from refactorer.model.files import PluginFile, read_file
from refactorer.source.edits import EditError
from refactorer.source.nodes import Node
from refactorer.source.rewrite import Patch, prepare, rewrite
from refactorer.source.splices import Splice
from refactorer.verify.changes import check_change, kinds_of
from refactorer.verify.claims import Breach, ClaimKind
from refactorer.verify.guarding import BrokenTest, passing_tests
from refactorer.workspace.risks import Reason, Risk

Span = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Candidate:
    rule: Rule
    finding: Finding
    fix: Fix
    patches: Mapping[PluginFile, Patch]  # the finding's own file comes first
    doubts: Sequence[Breach] = ()  # claims of which it cannot be told whether they hold
    is_tested: bool = False

    @property
    def reasons(self) -> list[Reason]:
        doubts = list(dict.fromkeys(each.message for each in self.doubts))
        return [*self.fix.risks, *(Reason(Risk.unproven, each) for each in doubts[:3])]

    @property
    def checked(self) -> list[ClaimKind]:
        """The claims that hold."""
        kinds = [kind for kind in kinds_of(self.fix.claims) if all(each.kind != kind for each in self.doubts)]
        return [*kinds, "tests"] if self.is_tested else kinds


@dataclass(frozen=True)
class Result:
    splices: Sequence[Splice]
    context: Context  # of the finding's own file, as the fixes leave it
    others: list[PluginFile]
    created: list[PluginFile]
    doubts: list[Breach]
    is_tested: bool  # by tests of the builder's, which still pass


def prepared(context: Context, rule: Rule, finding: Finding, fix: Fix) -> Candidate:
    if context.options.has_one_file and (fix.new_files or fix.edits_elsewhere):
        what = "needs a new file" if fix.new_files else "changes another file too"
        raise EditError(f"the fix {what}; save this text and run `refactor apply` on that")
    patches = {context.file: prepare(context.file.document, fix.edits, fix.new_files)}
    patches.update((file, prepare(file.document, edits)) for file, edits in fix.edits_elsewhere.items())
    return Candidate(rule, finding, fix, patches)


def tried(context: Context, candidate: Candidate) -> Candidate:
    """Raises `EditError` if it is wrong. If that cannot be told, it comes back with the doubts."""
    result = _attempt(context, [candidate])
    return replace(candidate, doubts=result.doubts, is_tested=result.is_tested)


def each_tried(context: Context, batch: Sequence[Candidate]) -> list[tuple[Candidate, EditError | None]]:
    """As `tried` for each. The batch is split only where it has an error or a doubt."""
    try:
        result = _attempt(context, batch)
        if len(batch) == 1 or not result.doubts:
            return [(replace(each, doubts=result.doubts, is_tested=result.is_tested), None) for each in batch]
    except EditError as error:
        if len(batch) == 1:
            return [(batch[0], error)]
    middle = len(batch) // 2
    return [*each_tried(context, batch[:middle]), *each_tried(context, batch[middle:])]


def largest_working(context: Context, batch: list[Candidate]) -> tuple[list[Candidate], Result | None]:
    """Bisects a failing batch down to a part that works, and raises no doubt that is not known."""
    with contextlib.suppress(EditError):
        result = _attempt(context, batch)
        if set(result.doubts) <= {doubt for each in batch for doubt in each.doubts}:
            return [replace(each, is_tested=result.is_tested) for each in batch], result
    if len(batch) == 1:
        return [], None
    middle = len(batch) // 2
    working, half = largest_working(context, batch[:middle])
    return (working, half) if half else largest_working(context, batch[middle:])


def _attempt(context: Context, batch: Sequence[Candidate]) -> Result:
    old = list(dict.fromkeys(file for each in batch for file in each.patches))
    rewrites = [
        rewrite(file.document, [each.patches[file] for each in batch if file in each.patches]) for file in old
    ]
    try:
        new = [read_file(each.document, named=True) for each in rewrites]
        created = [read_file(document, named=True) for document in rewrites[0].created]
    except InputError as error:
        raise EditError(f"the result could not be read: {error.message}") from error
    before = context.catalog.with_drafts(old)
    after = replace(context, file=new[0], catalog=before.with_drafts([*new, *created]))
    claims = [claim for each in batch for claim in each.fix.claims]
    breaches = check_change(list(zip(old, new, strict=True)), claims, before, after.catalog, context.samples)
    if wrong := next((each for each in breaches if each.is_certain), None):
        raise EditError(
            f"checking it showed that {wrong.message}. That is a bug in refactor; please report it"
        )
    if errors := Counter(rule for rule, _ in _errors(after, [*new, *created])):
        known = list(_errors(context, old))
        for rule in errors - Counter(rule for rule, _ in known):
            found = [each for each in _errors(after, [*new, *created]) if each[0] == rule]
            message = min(found, key=known.__contains__)[1]
            raise EditError(f"the result would have an error: {message.removesuffix('.')}")
    try:
        is_tested = bool(passing_tests(old, before, after.catalog, context.samples))
    except BrokenTest as error:
        raise EditError(f"{error}. Change the test, if that is meant") from error
    except InputError as error:
        raise EditError(
            f"its tests cannot be read ({error.path.name}:{error.line}). `refactor test` says why"
        ) from error
    return Result(rewrites[0].splices, after, new[1:], created, breaches, is_tested)


def _errors(context: Context, files: Sequence[PluginFile]) -> Iterator[tuple[str, str]]:
    """Whichever rules the run has selected."""
    for file in files:
        own = context if file is context.file else context.about(file, partial(_line_in, file))
        for rule in (rule for rule in installed_rules().values() if rule.finds_errors):
            yield from ((rule.name, each.message) for each in rule.check(own) if each.severity == "error")


def _line_in(file: PluginFile, node: Node) -> int:
    return file.document.position(node.lead)[0]


def independent(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those that can be checked together: none edits or makes a claim about text that another does.

    So one fix's claim never covers another's edit. A fix that edits several files goes alone.
    """
    if candidates and len(candidates[0].patches) > 1:
        return [candidates[0]]
    chosen: list[Candidate] = []
    taken: list[Span] = []
    new_files: set[Path] = set()
    for candidate in (each for each in candidates if len(each.patches) == 1):
        (patch,) = candidate.patches.values()
        claimed = ((each.node.lead, each.node.end) for each in candidate.fix.claims)
        spans = _joined([*((each.start, each.end) for each in patch.splices), *claimed])
        if new_files.isdisjoint(patch.new_texts) and not any(_overlaps(span, taken) for span in spans):
            chosen.append(candidate)
            new_files.update(patch.new_texts)
            for span in spans:
                insort(taken, span)
    return chosen


def _joined(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start < joined[-1][1]:
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    return joined


def _overlaps(span: tuple[int, int], taken: list[tuple[int, int]]) -> bool:
    position = bisect_left(taken, span)
    return (position > 0 and taken[position - 1][1] > span[0]) or (
        position < len(taken) and span[1] > taken[position][0]
    )
