"""`placeholder-progress`: the editor's placeholder progress messages, which users would be shown."""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Fix, Rule
from refactorer.model.compound import walk_steps
from refactorer.prose.words import listed
from refactorer.source.edits import Edit, Remove
from refactorer.source.nodes import Mapping, Node, Scalar
from refactorer.tokens.savings import NO_SAVING
from refactorer.verify.differences import Aspect, intent

from .compounds.inputs import compound_actions

_PLACEHOLDERS = ("ON_PENDING_MESSAGE", "ON_COMPLETE_MESSAGE")


def check(context: Context) -> Iterator[Finding]:
    for step in (step for action in compound_actions(context) for step in walk_steps(action.steps)):
        # It is found at the wrong depth too.
        holders = (each for each in (step.body, step.node) if isinstance(each, Mapping))
        for updates in (each.get("progress_updates") for each in holders):
            found = (
                [child for child in updates.children if _placeholder(child)]
                if isinstance(updates, Mapping)
                else []
            )
            if found and isinstance(updates, Mapping):
                edits: list[Edit] = [
                    Remove(each) for each in ([updates] if found == updates.children else found)
                ]
                fix = Fix("Remove the placeholder text", edits, NO_SAVING, intends=intent(Aspect.progress))
                texts = listed([f"`{_placeholder(each)}`" for each in found])
                yield Finding(
                    found[0], f"Users are shown the placeholder {texts} while this step runs.", fix=fix
                )


def _placeholder(node: Node) -> str:
    text = node.value.strip("'\" \n") if isinstance(node, Scalar) else ""
    return text if text in _PLACEHOLDERS else ""


RULE = Rule("placeholder-progress", check, order=10)
