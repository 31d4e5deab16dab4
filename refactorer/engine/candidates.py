"""Fixes on trial: each is turned into text, read back and verified before it counts."""

from bisect import bisect_left, insort
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from refactorer.engine.rules import Context, Finding, Fix
from refactorer.engine.verification import Undetermined, check_change
from refactorer.model.files import PluginFile, read_file
from refactorer.source.edits import EditError
from refactorer.source.rewrite import Patch, prepare, rewrite
from refactorer.source.splices import Splice


@dataclass(frozen=True, eq=False)
class Candidate:
    finding: Finding
    fix: Fix
    patch: Patch
    is_verified: bool = True  # false once the verifier has said that it cannot tell


@dataclass(frozen=True)
class Result:
    splices: Sequence[Splice]
    file: PluginFile
    created: list[PluginFile]


def prepared(context: Context, finding: Finding, fix: Fix) -> Candidate:
    if fix.new_files and not context.options.can_create_files:
        raise EditError("the fix needs a new file; save this text and run `refactor apply` on that")
    return Candidate(finding, fix, prepare(context.file.document, fix.edits, fix.new_files))


def tried(context: Context, candidate: Candidate) -> Candidate:
    """Raises `EditError` if it is wrong. If that cannot be told, it comes back unsafe."""
    try:
        _attempt(context, [candidate])
    except Undetermined as doubt:
        reasons = "; ".join(filter(None, (candidate.fix.unsafe_because, str(doubt))))
        return replace(candidate, fix=replace(candidate.fix, unsafe_because=reasons), is_verified=False)
    return candidate


def largest_working(context: Context, batch: list[Candidate]) -> tuple[list[Candidate], Result | None]:
    """Bisects a failing batch down to a part that works."""
    try:
        return batch, _attempt(context, batch)
    except EditError:
        if len(batch) == 1:
            return [], None
    middle = len(batch) // 2
    working, result = largest_working(context, batch[:middle])
    return (working, result) if result else largest_working(context, batch[middle:])


def _attempt(context: Context, batch: Sequence[Candidate]) -> Result:
    rewritten = rewrite(context.file.document, [candidate.patch for candidate in batch])
    created = [read_file(document, named=True) for document in rewritten.created]
    result = Result(rewritten.splices, read_file(rewritten.document, named=True), created)
    try:
        check_change(context, result.file, created, [each.fix for each in batch])
    except Undetermined:
        if len(batch) > 1 or batch[0].is_verified:
            raise
    return result


def without_overlaps(candidates: Iterable[Candidate]) -> list[Candidate]:
    chosen: list[Candidate] = []
    taken: list[tuple[int, int]] = []
    new_files: set[Path] = set()
    for candidate in candidates:
        spans = [(splice.start, splice.end) for splice in candidate.patch.splices]
        if new_files.isdisjoint(candidate.patch.new_texts) and not any(
            _overlaps(span, taken) for span in spans
        ):
            chosen.append(candidate)
            new_files.update(candidate.patch.new_texts)
            for span in spans:
                insort(taken, span)
    return chosen


def _overlaps(span: tuple[int, int], taken: list[tuple[int, int]]) -> bool:
    position = bisect_left(taken, span)
    return (position > 0 and taken[position - 1][1] > span[0]) or (
        position < len(taken) and span[1] > taken[position][0]
    )
