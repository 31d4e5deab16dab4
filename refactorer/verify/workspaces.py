"""Pairs the plugins of two workspaces, and compares each pair."""

import os
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from refactorer.errors import InputError
from refactorer.model.catalog import Catalog
from refactorer.model.compound import CompoundAction
from refactorer.model.files import Unit, load_file
from refactorer.model.process import Process
from refactorer.source.intent import node_data
from refactorer.verify.compare import compare
from refactorer.verify.differences import Aspect, Difference, Verdict, verdict_on
from refactorer.verify.outputs import compare_outputs
from refactorer.verify.trace import Place
from refactorer.verify.world import Side, World
from refactorer.workspace.discovery import every_file, is_yaml
from refactorer.workspace.snapshot import Snapshot


@dataclass
class Outcome:
    differences: list[Difference] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
    compared: int = 0

    @property
    def verdict(self) -> Verdict:
        verdict = verdict_on([each for each in self.differences if each.changes_flow])
        # A file that could not be read may hold the compound action that explains a difference.
        return Verdict.undetermined if self.errors else verdict


def differences_between(before: Side, after: Side) -> list[Difference]:
    result = compare(before, after)
    outputs = (each for group in result.outputs for each in compare_outputs(group, result.terms))
    return [*result.differences, *outputs]


@dataclass
class Pairing:
    pairs: list[tuple[Side, Side]]
    gone: list[Side]
    new: list[Side]
    errors: list[InputError]


def pair_workspaces(before: Path, after: Path) -> Pairing:
    """Each is a folder, or one file with the folder around it."""
    errors: list[InputError] = []
    old, new = _units(before, errors), _units(after, errors)
    if not (old or new or errors):
        errors.append(InputError(after, "no plugin files were found on either side; check the paths"))
    pairs = [(old.pop(key), new.pop(key)) for key in sorted(old.keys() & new.keys())]
    pairs += _moved(old, new)
    return Pairing(pairs, list(old.values()), list(new.values()), errors)


def compare_workspaces(before: Path, after: Path) -> Outcome:
    pairing = pair_workspaces(before, after)
    outcome, pairs = Outcome(errors=pairing.errors), pairing.pairs
    # One in a compound action is also met in each of its callers.
    found = {_identity(each): each for pair in pairs for each in all_differences(*pair)}
    outcome.differences = list(found.values())
    outcome.compared = len(pairs)
    for side in pairing.gone:
        # Those that called a compound action show whether it is missed.
        is_missed = not isinstance(side.unit, CompoundAction)
        outcome.differences.append(
            Difference(
                Aspect.flow, f"this {_kind(side.unit)} is gone", _place(side), None, changes_flow=is_missed
            )
        )
    for side in pairing.new:
        outcome.differences.append(
            Difference(Aspect.flow, f"this {_kind(side.unit)} is new", None, _place(side), changes_flow=False)
        )
    return outcome


def all_differences(before: Side, after: Side) -> list[Difference]:
    return [*differences_between(before, after), *_renamed(before, after)] or _reworded(before, after)


def _identity(difference: Difference) -> Hashable:
    places = (difference.before, difference.after)
    return difference.message, *((each.path, each.position) if each else None for each in places)


def _place(side: Side) -> Place:
    return Place(side.document, side.unit.node)


def _renamed(before: Side, after: Side) -> Iterator[Difference]:
    for key in ("name", "description"):
        old, new = (getattr(side.unit, key, None) for side in (before, after))
        if old != new:
            was, now = (f"“{' '.join(each.split())}”" if each else "not set" for each in (old, new))
            yield Difference(
                Aspect.flow,
                f"the {key} was {was} and is now {now}",
                _place(before),
                _place(after),
                changes_flow=False,
            )


def _reworded(before: Side, after: Side) -> list[Difference]:
    """So that no change goes unlisted, even in steps that never run."""
    if node_data(before.unit.node) == node_data(after.unit.node):
        return []
    message = "it is written differently, with no effect on what runs"
    return [Difference(Aspect.flow, message, _place(before), _place(after), changes_flow=False)]


def _kind(unit: Unit) -> str:
    return (
        "compound action"
        if isinstance(unit, CompoundAction)
        else "process"
        if isinstance(unit, Process)
        else "mapper"
    )


def _units(path: Path, errors: list[InputError]) -> dict[tuple[str, int, str], Side]:
    is_folder = os.path.isdir(path)
    snapshot = Snapshot(path if is_folder else path.parent)
    world = World(Catalog(snapshot).compound_action)
    units = {}
    for each in (
        [each for each in every_file(snapshot, path, errors) if is_yaml(each.name)] if is_folder else [path]
    ):
        try:
            file = load_file(snapshot, each, named=not is_folder)
        except InputError as error:
            errors.append(error)
            continue
        for position, unit in enumerate(file.units if file else ()):
            assert file is not None
            units[each.relative_to(path).as_posix(), position, _kind(unit)] = Side(file.document, unit, world)
    return units


def _moved(
    old: dict[tuple[str, int, str], Side], new: dict[tuple[str, int, str], Side]
) -> list[tuple[Side, Side]]:
    """Takes out and pairs what has one name on both sides, then a lone process on each."""
    pairs = []
    for identify in (_name, _lone_process):
        for key in list(old):
            identity = identify(old[key])
            twins = [other for other in new if identify(new[other]) == identity]
            if identity and len(twins) == 1 and sum(identify(side) == identity for side in old.values()) == 1:
                pairs.append((old.pop(key), new.pop(twins[0])))
    return pairs


def _name(side: Side) -> str:
    return f"{_kind(side.unit)} {getattr(side.unit, 'name', None) or side.document.path.stem}"


def _lone_process(side: Side) -> str:
    return "process" if isinstance(side.unit, Process) else ""
