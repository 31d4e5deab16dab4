"""What the changes that a plan holds back would save, by the risks that they need."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from refactorer.engine.plan import Entry, Plan, PlannedFix
from refactorer.tokens.savings import Total
from refactorer.workspace.risks import Risk, in_order

_Included = tuple[Entry, PlannedFix]


@dataclass
class Remaining:
    risks: tuple[Risk, ...]  # beyond those that are allowed
    changes: int = 0
    saved: Total = field(default_factory=Total)  # beyond what the plan saves


def remaining_savings(
    plan: Plan, with_all_risks: Plan, allowed_in: Callable[[Path], frozenset[Risk]]
) -> list[Remaining]:
    """`with_all_risks` need only cover the files that `plan` held back."""
    groups: dict[tuple[Risk, ...], Remaining] = {}
    modest, bold = _by_file(plan), _by_file(with_all_risks)
    for path, fixes in bold.items():
        allowed = allowed_in(path)
        risky = [(entry, risks) for entry, fix in fixes if (risks := in_order(set(fix.risks) - allowed))]
        for _, risks in risky:
            groups.setdefault(risks, Remaining(risks)).changes += 1
        # A bolder fix may take the place of a safe one or make way for another, and is credited with the difference.
        differing = list(_differing(modest[path], fixes)) if risky else []
        # Where branches exclude each other, the file saves less than its fixes add up to.
        added_up = sum(sign * fix.saving.saved for _, fix, sign in differing)
        whole = with_all_risks.saved.get(path, Total()).middle - plan.saved.get(path, Total()).middle
        share = min(1, max(0, whole / added_up)) if added_up > 0 and path in with_all_risks.saved else 1
        for entry, fix, sign in differing:
            _, risks = min(risky, key=lambda each: (abs(each[0].line - entry.line), each[0] is not entry))
            groups[risks].saved += Total.of([fix.saving]) * (sign * share)
    return sorted(groups.values(), key=lambda each: (-each.saved.middle, each.risks))


def _by_file(plan: Plan) -> dict[Path, list[_Included]]:
    """A new file's fixes count with those of the file that calls it."""
    callers = {path: change.path for change in plan.changes for path in change.needs}
    created = {change.path for change in plan.changes if change.before is None}
    found = defaultdict(list)
    for entry, fix in plan.included():
        found[callers.get(entry.path, entry.path) if entry.path in created else entry.path].append(
            (entry, fix)
        )
    return found


def _differing(
    modest: Sequence[_Included], bold: Sequence[_Included]
) -> Iterator[tuple[Entry, PlannedFix, int]]:
    for own, other, sign in ((bold, modest, 1), (modest, bold, -1)):
        shared = Counter((entry.place, fix.saving) for entry, fix in other)
        for entry, fix in own:
            shared[entry.place, fix.saving] -= 1
            if shared[entry.place, fix.saving] < 0:
                yield entry, fix, sign
