"""Which parts of an action's reply the model is shown, and which expressions read, anywhere in the workspace."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from refactorer.engine.rules import Context
from refactorer.engine.session import Session
from refactorer.expr.mappers import Mapper, is_only_instructions
from refactorer.expr.projection import EACH
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath
from refactorer.expr.uses import uses_in, within
from refactorer.fields.sources import sources
from refactorer.model.catalog import calls_in
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.model.files import MapperFragment, PluginFile
from refactorer.model.replies import return_mappers
from refactorer.outputs.sites import Site, sites
from refactorer.source.nodes import Node

Place = tuple[Path, int]  # a file and a line


@dataclass(frozen=True)
class Need:
    path: DataPath
    reader: Place | None = None  # none for the model


_ALL_SHOWN = (Need(()),)


def files_with(session: Session, action: str) -> list[PluginFile]:
    """Those that call it, and pasted mappers that are named for it."""
    named = filter(None, map(session.catalog.file, session.catalog.index.with_stem(action)))
    fragments = (file for file in named if any(isinstance(unit, MapperFragment) for unit in file.units))
    return [*session.catalog.callers(action), *fragments]


def needs_of(
    session: Session, action: str, only: Sequence[PluginFile] | None = None, inner: Sequence[str] = ()
) -> list[Need]:
    """`only` are the files of one plugin. `inner` are the actions that were followed to get here."""
    found: list[Need] = []

    def callers(name: str) -> Sequence[PluginFile]:
        return (
            files_with(session, name)
            if only is None
            else [
                file
                for file in only
                if any(calls_in(file, name)) or (file.path.stem == name and not file.compound_actions)
            ]
        )

    for file in callers(action) if action not in inner else ():
        context = session.context(file)
        for site in sites(context):
            if site.name == action and not isinstance(site.owner, Step):
                found += _through(context, site.output_mapper, site.replies[0].root, _of_an_output(site))
        for unit in (unit for unit in file.units if isinstance(unit, CompoundAction)):
            outer = needs_of(session, unit.name, only, (*inner, action)) if callers(unit.name) else _ALL_SHOWN
            found += _of_steps(context, unit, action, outer)
    return list(dict.fromkeys(replace(each, path=_general(each.path)) for each in found))


def _of_an_output(site: Site) -> list[Need]:
    found = list(_ALL_SHOWN)
    with suppress(CannotRewrite):
        for read in (read for read in site.later_reads if read.kind == "value"):
            line = read.place.rpartition(" ")[2]
            found.append(Need(read.path, (site.context.file.path, int(line) if line.isdecimal() else 1)))
    return found


def _of_steps(context: Context, unit: CompoundAction, action: str, outer: Sequence[Need]) -> Iterator[Need]:
    returns = return_mappers(unit)
    for root in _roots(unit.steps, action, ("data",)):
        for mapper in returns:
            yield from _through(context, mapper, root, outer)
        if not returns and not any(step.notifies for step in walk_steps(unit.steps)):
            yield from _ALL_SHOWN
        for step in walk_steps(unit.steps):
            conditions = filter(None, (branch.condition for branch in step.branches))
            for mapper in (each for each in (*step.mappers.values(), *conditions) if each not in returns):
                # Within its loop, a step is read by its own key.
                for start in dict.fromkeys((root, ("data", root[-1]))):
                    yield from _read_by(context, mapper, start)


def _roots(steps: Sequence[Step], action: str, holder: DataPath) -> Iterator[DataPath]:
    for step in steps:
        own = (*holder, step.output_key or "")
        if step.action_name == action:
            yield own
        for branch in step.branches:
            yield from _roots(branch.steps, action, (*own, EACH) if step.is_loop else holder)


def _through(context: Context, mapper: Mapper, root: DataPath, outer: Sequence[Need]) -> Iterator[Need]:
    """What the needs of a mapper's output come to in the reply at `root`."""
    if is_only_instructions(mapper):
        yield from outer
        return
    copies = [(_general(keys), _general(source)) for keys, source in sources(mapper) if source]
    for keys, source in copies:
        for need in outer:
            wanted = _general(need.path)
            path = (*source, *wanted[len(keys) :])
            if overlaps(wanted, keys) and overlaps(path, root):
                yield replace(need, path=path[len(root) :])
    copied = [source for _, source in copies]
    is_shown = any(each.reader is None for each in outer)
    for each in _read_by(context, mapper, root):
        if _general((*root, *each.path)) not in copied:
            # What a field is worked out from may reach the model as it is, as through a filter.
            yield from [each, Need(each.path)][: 1 + is_shown]


def _read_by(context: Context, mapper: Mapper, root: DataPath) -> Iterator[Need]:
    for reference, uses in uses_in(mapper).items():
        for use in within(reference.path, uses):
            if use.kind == "value" and overlaps(_general(use.path), root):
                yield Need(use.path[len(root) :], _place(context, reference.leaf.node))


def _place(context: Context, node: Node | None) -> Place:
    return context.file.path, context.line_of(node) if node else 1


def overlaps(one: DataPath, other: DataPath) -> bool:
    return one[: len(other)] == other[: len(one)]


def _general(path: DataPath) -> DataPath:
    return tuple(EACH if isinstance(step, int) else step for step in path)
