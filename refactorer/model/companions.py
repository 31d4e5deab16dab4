"""A process whose slots and activities are kept apart, in two files or two documents of one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from refactorer.errors import InputError
from refactorer.expr.references import references
from refactorer.model.catalog import Catalog
from refactorer.model.files import PluginFile
from refactorer.model.index import Mention
from refactorer.model.process import Process, walk_blocks
from refactorer.workspace.risks import Reason, Risk


@dataclass
class Companions:
    found: list[tuple[PluginFile, Process]] = field(default_factory=list)
    unseen: list[Path] = field(default_factory=list)  # might be one, and cannot be read

    @property
    def doubts(self) -> list[Reason]:
        return [
            Reason(Risk.unproven, f"`{path.name}` might hold a part of this process, and could not be read")
            for path in self.unseen[:1]
        ]


def companions_of(file: PluginFile, process: Process, catalog: Catalog) -> Companions:
    """The slots that go with these activities, or the activities that go with these slots."""
    result = Companions()
    mentions: list[Mention] = []
    if not process.blocks:
        mentions += (("activities", name) for name in process.slots)
    elif _undeclared(file, process) or not process.slots:
        mentions += (("slots", name) for name in (*_undeclared(file, process), *_output_keys(process)))
    else:
        return result
    paths = (path for mention in mentions for path in catalog.index.mentioning(mention))
    for path in dict.fromkeys((file.path, *sorted(paths))):
        other = file if path == file.path else catalog.file(path)
        if other is None and _is_broken(path, catalog):
            result.unseen.append(path)
        for half in other.processes if other else ():
            assert other is not None
            if _go_together(file, process, other, half) or _go_together(other, half, file, process):
                result.found.append((other, half))
    if process.blocks:
        result.unseen += catalog.index.unread
    return result


def _is_broken(path: Path, catalog: Catalog) -> bool:
    try:
        catalog.load(path)
    except InputError:
        return True
    return False


def _go_together(file: PluginFile, activities: Process, other: PluginFile, slots: Process) -> bool:
    if slots.blocks or not activities.blocks:
        return False
    if not _undeclared(file, activities).isdisjoint(slots.slots):
        return True
    return other.path.parent == file.path.parent and not _output_keys(activities).isdisjoint(
        _keys_read(other, slots)
    )


def _output_keys(process: Process) -> set[str]:
    return {each.output_key for each in process.activities() if each.output_key}


def _undeclared(file: PluginFile, process: Process) -> set[str]:
    required = {name for block in walk_blocks(process.blocks) for name in block.required_slots}
    return {*required, *_keys_read(file, process)} - process.slots.keys() - _output_keys(process)


def _keys_read(file: PluginFile, process: Process) -> Iterator[str]:
    for mapper in file.mappers:
        if len(file.units) == 1 or (mapper.node and process.node in mapper.node.lineage()):
            yield from (
                str(each.path[1]) for each in references(mapper) if each.path[0] == "data" and each.path[1:]
            )
