"""Each plugin's budget today and after the plan, the one that can save the most first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from refactorer.engine.plan import Plan
from refactorer.model.catalog import Catalog
from refactorer.model.compound import CompoundAction
from refactorer.model.files import PluginFile, Unit
from refactorer.model.samples import Samples
from refactorer.tokens.savings import Total
from refactorer.window.conversation import Conversation, conversation, saving_between
from refactorer.window.scales import Scales
from refactorer.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Budget:
    name: str
    file: PluginFile
    unit: Unit
    today: Conversation
    after: Conversation

    @property
    def saved(self) -> int:
        """On each turn, once every output has arrived."""
        return self.today.held_at_the_end.middle - self.after.held_at_the_end.middle


def total_of(budgets: Sequence[Budget]) -> Total:
    total = sum((saving_between(each.today, each.after) for each in budgets), Total())
    return total if total.middle > 0 else Total()


def scales_for(snapshot: Snapshot) -> Scales:
    return Scales(Catalog(snapshot), Samples(snapshot, []))


def budgets(snapshot: Snapshot, paths: Sequence[Path], plan: Plan) -> list[Budget]:
    today, after = scales_for(snapshot), scales_for(snapshot)
    after.catalog.take_in({change.path: change.after for change in plan.changes if change.after})
    broken = {error.path for error in plan.errors}
    listed = set(paths)
    found = [
        budget for path in paths if path not in broken for budget in _of_file(path, today, after, listed)
    ]
    return sorted(found, key=lambda each: (-each.saved, -each.today.held_at_the_end.middle, each.file.path))


def _of_file(path: Path, today: Scales, after: Scales, listed: set[Path]) -> Iterator[Budget]:
    old, new = today.catalog.file(path), after.catalog.file(path)
    for before, now in zip(old.units, new.units, strict=True) if old and new else ():
        # A compound action is counted where it is called.
        callers = today.catalog.index.calling(path.stem)
        if old and not (
            isinstance(before, CompoundAction) and any(each in listed and each != path for each in callers)
        ):
            name = getattr(before, "name", None) or path.stem
            yield Budget(name, old, before, conversation(before, path, today), conversation(now, path, after))
