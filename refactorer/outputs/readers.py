"""Finds what later expressions read of an output, in this file or in those that call it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from refactorer.engine.rules import Context
from refactorer.expr.mappers import Mapper, Unparsed, walk_mapper
from refactorer.expr.references import Reference, references
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import member_prefix
from refactorer.expr.uses import ALL, Use, Uses, uses_in, within
from refactorer.fields.trimming import LaterRead
from refactorer.model.callees import CalleeNeeds
from refactorer.model.companions import Companions, companions_of
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.model.files import PluginFile
from refactorer.model.process import Activity, Process
from refactorer.source.nodes import Node

if TYPE_CHECKING:
    from refactorer.flow.graph import DataGraph, Read

_Naming = Callable[[Node | None], str]


def reads_of_activity(context: Context, process: Process, activity: Activity) -> list[LaterRead]:
    def place(node: Node | None) -> str:
        return f"line {context.line_of(node)}" if node else "another place"

    if not activity.output_key:
        return []
    return [
        *_reads(context, context.file, context.flow(process), activity, place),
        *reads_from_apart(context.companions(process), activity),
    ]


def reads_from_apart(companions: Companions, activity: Activity) -> list[LaterRead]:
    """Those of slots that are kept in another file or document. Raises `CannotRewrite`."""
    found: list[LaterRead] = []
    for file, half in companions.found:
        for mapper in (mapper for slot in half.slots.values() for mapper in slot.mappers):
            place = file.path.name + (
                f":{file.document.position(mapper.node.lead)[0]}" if mapper.node else ""
            )
            reads = [each for each in references(mapper) if each.path[:2] == ("data", activity.output_key)]
            found += (LaterRead(each.path[2:], place) for each in reads)
            is_unclear = any(each.path in (("data",), (activity.output_key,)) for each in references(mapper))
            if is_unclear or any(
                isinstance(part, Unparsed) and str(activity.output_key) in part.text
                for part in walk_mapper(mapper)
            ):
                raise CannotRewrite(
                    f"{place} might read its output in a way that cannot be followed. Change that first"
                )
    return found


def reads_of_callers(context: Context, name: str) -> list[LaterRead]:
    return [read for file in context.catalog.callers(name) for read in _reads_in(context, file, name)]


def _reads_in(context: Context, file: PluginFile, name: str) -> list[LaterRead]:
    def place(node: Node | None) -> str:
        return file.path.name + (f":{file.document.position(node.lead)[0]}" if node else "")

    found = []
    for unit in file.units:
        if isinstance(unit, Process):
            for activity in (each for each in unit.activities() if each.action_name == name):
                if activity.passes_reply_on:
                    found += _reads(context, file, context.flow(unit), activity, place)
                    found += reads_from_apart(companions_of(file, unit, context.catalog), activity)
                else:
                    found += _mapped(activity, place)
        elif isinstance(unit, CompoundAction):
            for step in (each for each in walk_steps(unit.steps) if each.action_name == name):
                if any(loop.is_loop and step in walk_steps([loop]) for loop in walk_steps(unit.steps)):
                    raise CannotRewrite(
                        f"{place(step.node)} calls it in a loop, and what reads that loop's output cannot be followed"
                    )
                found += _reads(context, file, context.steps_flow(unit), step, place)
    return found


def _mapped(activity: Activity, place: _Naming) -> list[LaterRead]:
    assert activity.output_mapper is not None
    for part in walk_mapper(activity.output_mapper):
        if isinstance(part, Unparsed) and "response" in part.text:
            raise CannotRewrite(
                f"{place(part.node)} might read its output, but does not parse. Correct that first"
            )
    return [
        LaterRead(use.path, place(each.leaf.node), use.kind, is_passed_on=True)
        for each, uses in uses_in(activity.output_mapper).items()
        if each.path[0] == "response"
        for use in within(each.path[1:], uses)
    ]


def _reads(
    context: Context, file: PluginFile, flow: "DataGraph", writer: Activity | Step, place: _Naming
) -> list[LaterRead]:
    for blind in flow.blind_readers(writer):
        raise CannotRewrite(f"{place(blind.node)} {blind.what}. Change that first")
    return [
        LaterRead(
            use.path,
            place(read.reference.leaf.node),
            use.kind,
            isinstance(read.owner, Step) and read.owner.kind == "return",
        )
        for read in flow.readers(writer)
        for use in uses_of(context, file, read)
    ]


def has_surely_run(writer: Activity | Step, read: "Read") -> bool:
    """False if it stands in a branch that the reader is not in."""
    is_in_a_branch = any(
        node.name in ("cases", "default", "branches", "try", "catch") for node in writer.node.lineage()
    )
    return not is_in_a_branch or writer.node.parent in set(read.owner.node.lineage())


def uses_of(context: Context, file: PluginFile, read: "Read") -> Uses:
    """What the reader needs of the output, followed into a compound action that it is passed to."""
    if len(read.writers) > 1 or not all(has_surely_run(each, read) for each in read.writers):
        return (Use(member_prefix(read.path)),)
    return within(read.path, context.once(_uses_in, file, read.owner, read.mapper).get(read.reference, ALL))


def _uses_in(context: Context, file: PluginFile, owner: object, mapper: Mapper) -> dict[Reference, Uses]:
    if isinstance(owner, Activity) and mapper is owner.input_mapper:
        return uses_in(mapper, CalleeNeeds(context.catalog).of_activity(owner, file.path))
    return uses_in(mapper, ALL)
