"""Script steps. libcst is slow to import, so it is loaded only once a script is met."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.model.files import PluginFile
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
