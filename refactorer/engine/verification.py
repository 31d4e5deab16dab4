"""Holds a fix to what it declares, by running the file before and after."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from refactorer.engine.rules import Context, Fix
from refactorer.model.compound import CompoundAction
from refactorer.model.files import PluginFile
from refactorer.source.document import Document
from refactorer.source.edits import EditError
from refactorer.verify.compare import compare
from refactorer.verify.differences import Aspect, Difference, Intent
from refactorer.verify.machine import World
from refactorer.verify.workspaces import world_of


class Undetermined(EditError):
    """The verifier cannot tell whether the change is harmless."""


def check_change(
    context: Context, after: PluginFile, created: Sequence[PluginFile], fixes: Sequence[Fix]
) -> None:
    """Raises `EditError` if the change does more than the fixes declare."""
    intended: Intent = frozenset().union(*(fix.intends for fix in fixes))
    spellings = reduce(or_, (fix.spellings for fix in fixes))
    before = context.file
    if len(before.units) != len(after.units):
        raise EditError("the result would not be a plugin file, which is a bug in refactor; please report it")
    reshaped = {name for aspect, name in intended if aspect is Aspect.shown}
    world = replace(world_of(context.catalog, context.samples), passes_through=reshaped, spellings=spellings)
    old_world, new_world = _with(world, [before]), _with(world, [after, *created])
    found: list[Difference] = []
    for old, new in zip(before.units, after.units, strict=True):
        found += compare((before.document, old, old_world), (after.document, new, new_world))
        if isinstance(old, CompoundAction) and (Aspect.hidden, old.name) in intended:
            found += _through_callers(context, old.name, old_world, new_world)
    unintended = [each for each in found if not each.is_within(intended)]
    if certain := next((each for each in unintended if each.is_certain), None):
        raise EditError(
            f"the verifier found that {certain.message}. That is a bug in refactor; please report it"
        )
    if unintended:
        raise Undetermined(f"the verifier cannot tell whether this matters: {unintended[0].message}")


def _through_callers(context: Context, name: str, old: World, new: World) -> list[Difference]:
    """What a compound action returns must still serve all that call it."""
    return [
        difference
        for file in context.catalog.callers(name)
        if file.path != context.file.path
        for unit in file.units
        for difference in compare((file.document, unit, old), (file.document, unit, new))
        if difference.changes_flow
    ]


def _with(world: World, files: Sequence[PluginFile]) -> World:
    units = (file.units[0] for file in files if len(file.units) == 1)
    own = {unit.name: unit for unit in units if isinstance(unit, CompoundAction)}

    def compound_action(name: str, caller: Document) -> CompoundAction | None:
        known = world.compound_action(name, caller)
        is_replaced = name in own and (known is None or known.document.path == own[name].document.path)
        return own[name] if is_replaced else known

    return replace(world, compound_action=compound_action)
