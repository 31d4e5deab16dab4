"""A compound action's inputs, which are declared outside its steps."""

import re
from dataclasses import dataclass

from refactorer.expr.mappers import Fields, Mapper
from refactorer.model.catalog import Catalog, calls_in
from refactorer.model.compound import CompoundAction, Step
from refactorer.model.process import Activity
from refactorer.source.document import Comment, Document
from refactorer.workspace.settings import Settings

_HEADING = re.compile(r"#\s*input arguments\b", re.IGNORECASE)
_DECLARATION = re.compile(r"#\s+(?:- )?([A-Za-z_]\w*)\s*[:(]")


@dataclass(frozen=True)
class Inputs:
    names: frozenset[str]
    source: str  # where they were found
    is_declared: bool  # callers may leave out an optional one


def _header_declarations(document: Document) -> list[Comment] | None:
    """The lines under "# Input arguments". None if there is no such heading."""
    header = document.comments_between(0, document.roots[0].start)
    start = next((index for index, each in enumerate(header) if _HEADING.match(each.text)), None)
    if start is None:
        return None
    declared = []
    for comment in header[start + 1 :]:
        if not _DECLARATION.match(comment.text) or not comment.text.startswith(("#  ", "# -")):
            break
        declared.append(comment)
    return declared


def inputs_of(action: CompoundAction, catalog: Catalog, settings: Settings) -> Inputs | None:
    if (names := settings.action(action.name).inputs) is not None:
        return Inputs(frozenset(names), "the settings", True)
    if len(action.document.roots) > 1:
        return None
    if (header := _header_declarations(action.document)) is not None:
        declared = (_DECLARATION.match(comment.text) for comment in header)
        return Inputs(frozenset(match[1] for match in declared if match), "its header", True)
    passed = [
        _arguments(call) for file in catalog.callers(action.name) for _, call in calls_in(file, action.name)
    ]
    if not passed or not all(isinstance(each, Fields | None) for each in passed):
        return None
    return Inputs(
        frozenset(key for each in passed if isinstance(each, Fields) for key in each.fields),
        "its callers",
        False,
    )


def _arguments(call: Activity | Step) -> Mapper | None:
    return call.input_mapper if isinstance(call, Activity) else call.mappers.get("input_args")
