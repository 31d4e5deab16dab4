"""A compound action's inputs, which are declared outside its steps."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from refactorer.expr.mappers import Fields, Mapper
from refactorer.model.catalog import Catalog, calls_in
from refactorer.model.compound import CompoundAction, Step
from refactorer.model.process import Activity
from refactorer.source.document import Comment, Document
from refactorer.workspace.settings import Settings

_HEADING = re.compile(r"#\s*input arguments\b", re.IGNORECASE)
_DECLARATION = re.compile(r"#\s+(?:- )?([A-Za-z_]\w*)\s*[:(]")
_TYPE = re.compile(r"\s*(\w+(?:\[\s*\w+\s*\])?)\s*(?:[,;()]|$)")
_REQUIRED = re.compile(r"(?:^|[,;(])\s*required\s*(?:[,;).]|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Inputs:
    names: frozenset[str]
    source: str  # where they were found
    is_declared: bool  # callers may leave out an optional one
    types: Mapping[str, str] = field(default_factory=dict)  # as a slot's is written
    required: frozenset[str] = frozenset()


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


def declared_inputs(action: CompoundAction, settings: Settings) -> Inputs | None:
    if (names := settings.action(action.name).inputs) is not None:
        return Inputs(frozenset(names), "the settings", True)
    if len(action.document.roots) > 1:
        return None
    if (header := _header_declarations(action.document)) is not None:
        matches = filter(None, (_DECLARATION.match(comment.text) for comment in header))
        said = {match[1]: match.string[match.end() :] for match in matches}
        types = {name: found[1] if (found := _TYPE.match(text)) else "unknown" for name, text in said.items()}
        required = frozenset(name for name, text in said.items() if _REQUIRED.search(text))
        return Inputs(frozenset(said), "its header", True, types, required)
    return None


def inputs_of(action: CompoundAction, catalog: Catalog, settings: Settings) -> Inputs | None:
    """As they are declared, or else as its callers pass them."""
    if (declared := declared_inputs(action, settings)) or len(action.document.roots) > 1:
        return declared
    passed = [
        arguments_of(call) for file in catalog.callers(action.name) for _, call in calls_in(file, action.name)
    ]
    if not passed or not all(isinstance(each, Fields | None) for each in passed):
        return None
    return Inputs(
        frozenset(key for each in passed if isinstance(each, Fields) for key in each.fields),
        "its callers",
        False,
    )


def arguments_of(call: Activity | Step) -> Mapper | None:
    return call.input_mapper if isinstance(call, Activity) else call.mappers.get("input_args")
