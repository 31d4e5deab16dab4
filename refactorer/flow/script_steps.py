"""Script steps. libcst is slow to import, so it is loaded only once a script is met."""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.model.files import PluginFile
from refactorer.source.document import Document
from refactorer.source.nodes import Scalar

if TYPE_CHECKING:
    from refactorer.flow.scripts import Script


def code_of(step: Step) -> Scalar | None:
    code = step.body.get("code") if step.kind == "script" and step.body else None
    return code if isinstance(code, Scalar) else None


def script_of(step: Step) -> "Script | None":
    """None if it is no script, or cannot be read."""
    if (code := code_of(step)) is None:
        return None
    from refactorer.flow.scripts import ScriptError, read_script

    try:
        return read_script(code.value)
    except ScriptError:
        return None


def script_steps(file: PluginFile) -> Iterator[tuple[CompoundAction, Step, Scalar]]:
    for action in file.compound_actions:
        yield from ((action, step, code) for step in walk_steps(action.steps) if (code := code_of(step)))


def has_joined_lines(document: Document, code: Scalar) -> bool:
    """Whether YAML has joined lines that are statements of their own. One expression may well be wrapped."""
    body = document.text[document.line_end(code.start) if code.is_block else code.start : code.end]
    lines = [line for line in body.splitlines() if line.strip()]
    if code.style not in (">", "") or len(lines) <= sum(
        bool(each.strip()) for each in code.value.split("\n")
    ):
        return False
    apart = textwrap.dedent("\n".join(lines)) if code.is_block else "\n".join(map(str.strip, lines))
    is_in_brackets = sum(map(lines[0].count, "([{")) > sum(map(lines[0].count, ")]}"))
    return _parses(apart) and ("#" in body or not (is_in_brackets and _parses(code.value)))


def _parses(code: str) -> bool:
    from refactorer.flow.scripts import ScriptError, read_script

    try:
        read_script(code)
    except ScriptError:
        return False
    return True
