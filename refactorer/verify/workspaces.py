"""Pairs the plugins of two workspaces, and compares each pair."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from refactorer.errors import InputError
from refactorer.model.catalog import Catalog
from refactorer.model.compound import CompoundAction
from refactorer.model.files import Unit, load_file
from refactorer.model.process import Process
from refactorer.model.samples import Samples
from refactorer.verify.compare import Side, compare
from refactorer.verify.differences import Aspect, Difference, Verdict, verdict_on
from refactorer.verify.machine import World
from refactorer.verify.trace import Place
from refactorer.workspace.discovery import yaml_files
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


def world_of(catalog: Catalog, samples: Samples | None = None) -> World:
    return World(
        lambda name, caller: catalog.compound_action(name, caller.path),
        lambda name, caller: samples.reply(name, caller.path) if samples else None,
    )


def compare_workspaces(before: Path, after: Path) -> Outcome:
    """Each is a folder, or one file with the folder around it."""
    outcome = Outcome()
    old, new = _units(before, outcome.errors), _units(after, outcome.errors)
    if not (old or new or outcome.errors):
        outcome.errors.append(InputError(after, "no plugin files were found on either side; check the paths"))
    pairs = [(old.pop(key), new.pop(key)) for key in sorted(old.keys() & new.keys())]
    pairs += _moved(old, new)
    for left, right in pairs:
        outcome.differences += compare(left, right)
    outcome.compared = len(pairs)
    for document, unit, _ in old.values():
        aspect = Aspect.hidden if isinstance(unit, CompoundAction) else Aspect.flow
        outcome.differences.append(
            Difference(aspect, "", f"this {_kind(unit)} is gone", Place(document, unit.node), None)
        )
    for document, unit, _ in new.values():
        if not isinstance(unit, CompoundAction):
            place = Place(document, unit.node)
            outcome.differences.append(Difference(Aspect.flow, "", f"this {_kind(unit)} is new", None, place))
    return outcome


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
    world = world_of(Catalog(snapshot), Samples(snapshot, errors))
    units = {}
    for each in yaml_files(snapshot, path, errors) if is_folder else [path]:
        try:
            file = load_file(snapshot, each, named=not is_folder)
        except InputError as error:
            errors.append(error)
            continue
        for position, unit in enumerate(file.units if file else ()):
            assert file is not None
            units[each.relative_to(path).as_posix(), position, _kind(unit)] = file.document, unit, world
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
    document, unit, _ = side
    return f"{_kind(unit)} {getattr(unit, 'name', None) or document.path.stem}"


def _lone_process(side: Side) -> str:
    return "process" if isinstance(side[1], Process) else ""
