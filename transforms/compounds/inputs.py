"""A compound action's inputs, which are declared outside its steps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from refactorer.engine.rules import Context
from refactorer.expr.mappers import Fields, Mapper
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.model.files import PluginFile
from refactorer.model.process import Activity, Process
from refactorer.source.document import Comment, Document

_HEADING = re.compile(r"#\s*input arguments\b", re.IGNORECASE)
DECLARATION = re.compile(r"#\s+(?:- )?([A-Za-z_]\w*)\s*[:(]")


@dataclass(frozen=True)
class Inputs:
    names: frozenset[str]
    source: str  # where they were found
    is_declared: bool  # callers may leave out an optional one


def compound_actions(context: Context) -> Iterator[CompoundAction]:
    return (unit for unit in context.file.units if isinstance(unit, CompoundAction))


def header_declarations(document: Document) -> list[Comment] | None:
    """The lines under "# Input arguments". None if there is no such heading."""
    header = document.comments_between(0, document.roots[0].start)
    start = next((index for index, each in enumerate(header) if _HEADING.match(each.text)), None)
    if start is None:
        return None
    declared = []
    for comment in header[start + 1 :]:
        if not DECLARATION.match(comment.text) or not comment.text.startswith(("#  ", "# -")):
            break
        declared.append(comment)
    return declared


def inputs_of(context: Context, action: CompoundAction) -> Inputs | None:
    if (names := context.settings.action(action.name).inputs) is not None:
        return Inputs(frozenset(names), "the settings", True)
    if len(context.file.units) > 1:
        return None
    if (header := header_declarations(action.document)) is not None:
        declared = (DECLARATION.match(comment.text) for comment in header)
        return Inputs(frozenset(match[1] for match in declared if match), "its header", True)
    passed = [
        arguments(call)
        for file in context.catalog.callers(action.name)
        for call in calls_in(file, action.name)
    ]
    if not passed or not all(isinstance(each, Fields | None) for each in passed):
        return None
    return Inputs(
        frozenset(key for each in passed if isinstance(each, Fields) for key in each.fields),
        "its callers",
        False,
    )


def calls_in(file: PluginFile, name: str) -> Iterator[Activity | Step]:
    for unit in file.units:
        if isinstance(unit, Process):
            yield from (each for each in unit.activities() if each.action_name == name)
        elif isinstance(unit, CompoundAction):
            yield from (each for each in walk_steps(unit.steps) if each.action_name == name)


def arguments(call: Activity | Step) -> Mapper | None:
    return call.input_mapper if isinstance(call, Activity) else call.mappers.get("input_args")
