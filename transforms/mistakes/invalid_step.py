"""`invalid-step`: a step or an activity of an unknown kind, with a missing field, or in the wrong shape.

Steps are checked at any depth against the platform's reference. A `for` takes a list from `data`, and not one that is
written out. A step has no output mapper, confirmation or wait flag. The vendor's examples leave out `output_key` in
the branches of a `parallel`, so there it is only a warning.

## Example

```yaml
steps:
  - action:
      action_name: list_desks
```
"""

from collections import abc
from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.english.words import listed
from refactorer.errors import did_you_mean
from refactorer.expr.mappers import Expression, Items
from refactorer.expr.tree import ListOf, ungrouped
from refactorer.model.compound import Step, walk_steps
from refactorer.model.process import ACTIVITY_ONLY_KEYS, BLOCK_KINDS, Block, walk_blocks
from refactorer.model.step_table import PARALLEL_LOOP, STEP_FIELDS, StepField
from refactorer.source.nodes import Mapping, Node, Scalar, Sequence

_SHAPES = {"text": (Scalar, "one value"), "mapping": (Mapping, "a mapping"), "list": (Sequence, "a list")}
_INSTEAD = {
    "if": "Use a `switch`",
    "else": "Use the `default` of a `switch`",
    "while": "Use a `for` over a list",
    "try": "Put it under `try_catch:`",
}
_NOT_IN_A_STEP = {
    "output_mapper": "Map its output in the `return`, or where it is read",
    "confirmation_policy": "Set it on the activity that calls this compound action",
}


def check(context: Context) -> Iterator[Finding]:
    for action in context.file.compound_actions:
        for step in walk_steps(action.steps):
            yield from _of_a_step(step) if step.kind else _of_an_unknown_step(step)
    for process in context.file.processes:
        yield from (_of_an_unknown_block(each) for each in walk_blocks(process.blocks) if type(each) is Block)


def _of_an_unknown_block(block: Block) -> Finding:
    keys = [each.node.name for each in block.unknown_keys]
    cure = (
        "Put its fields under `- action_activity:`"
        if "action_name" in keys
        else f"Start it with {listed([f'`{each}:`' for each in BLOCK_KINDS if each != 'action'], 'or')}"
    )
    hint = did_you_mean(keys[0], BLOCK_KINDS) if len(keys) == 1 else ""
    return Finding(
        block.node,
        f"This is not a kind of activity that refactor can read{hint}, so it is not checked. {cure}.",
        "error",
    )


def _of_an_unknown_step(step: Step) -> Iterator[Finding]:
    keys = [each.node.name for each in step.unknown_keys]
    name = keys[0] if keys else ""
    if "action_name" in keys or "code" in keys:
        kind = "script" if "code" in keys else "action"
        yield Finding(
            step.node, f"This step does not say its kind. Put its fields under `- {kind}:`.", "error"
        )
    elif keys == ["steps"]:
        yield Finding(
            step.node, "`steps` is not a kind of step. Move the steps under it up into this list.", "error"
        )
    else:
        hint = "" if name in _INSTEAD else did_you_mean(name, STEP_FIELDS)
        cure = _INSTEAD.get(name, f"Use {listed([f'`{each}`' for each in STEP_FIELDS], 'or')}")
        yield Finding(step.node, f"`{name or '{}'}` is not a kind of step{hint}. {cure}.", "error")


def _of_a_step(step: Step) -> Iterator[Finding]:
    yield from _of_its_fields(step, step.kind, step.body, STEP_FIELDS[step.kind])
    body = step.body.entries if step.body else {}
    if step.kind == "parallel" and isinstance(loop := body.get("for"), Mapping):
        yield from _of_its_fields(step, "for", loop, PARALLEL_LOOP)
        if "branches" in body:
            yield Finding(
                step.node, "A `parallel` takes `branches` or `for`, and not both. Split it in two.", "error"
            )
    items = step.mappers.get("in")
    is_literal = isinstance(items, Items) or (
        isinstance(items, Expression) and isinstance(ungrouped(items.tree), ListOf)
    )
    if items and items.node and is_literal:
        message = "A `for` cannot go over a list that is written out. Have a `script` step give the list, and read its output key here."
        yield Finding(items.node, message, "error")
    cases = body.get("cases") if step.kind == "switch" else None
    for case in cases.children if isinstance(cases, Sequence) else ():
        if not (isinstance(case, Mapping) and case.get("condition")):
            yield Finding(
                case, "This case has no `condition`. Add one, or move its steps to `default`.", "error"
            )
    for key in (each.node for each in step.unknown_keys if each.node.parent is step.body):
        if key.name in ACTIVITY_ONLY_KEYS:
            cure = _NOT_IN_A_STEP.get(key.name, "Remove it")
            yield Finding(key, f"`{key.name}` belongs to an activity, and a step has none. {cure}.", "error")


def _of_its_fields(
    step: Step, kind: str, body: Mapping | None, fields: abc.Mapping[str, StepField]
) -> Iterator[Finding]:
    for name, field in fields.items():
        node = body.get(name) if body else None
        if node is not None:
            yield from _of_its_shape(node, field)
        elif (
            field.is_required
            and not (body and body.get(field.other_name))
            and not _is_misplaced(step, body, name)
        ):
            is_tolerated = name == "output_key" and any(
                each.name == "branches" for each in step.node.lineage()
            )
            wanted = f"`{name}` or `for`" if field.other_name == "for" else f"`{name}`"
            start = body.lead if body else step.node.start
            yield Finding(
                body or step.node,
                f"This `{kind}` has no {wanted}, which the platform requires. Add it.",
                "warning" if is_tolerated else "error",
                span=(start, start + len(kind)),
            )


def _is_misplaced(step: Step, body: Mapping | None, name: str) -> bool:
    """`misplaced-key` says where it belongs."""
    inner = (each for each in (body.children if body and name == "output_key" else ()) if each.name != "for")
    return any(each.node.name == name and each.node.parent is step.node for each in step.unknown_keys) or any(
        isinstance(each, Mapping) and name in each.entries for each in inner
    )


def _of_its_shape(node: Node, field: StepField) -> Iterator[Finding]:
    shape, words = _SHAPES.get(field.shape, (Node, ""))
    # An expression may give the arguments as an object.
    may_be_one = isinstance(node, Scalar) and node.name.startswith("input_")
    if not isinstance(node, shape) and not may_be_one:
        example = f", with {listed([f'`{each}`' for each in field.keys], 'or')} in it" if field.keys else ""
        yield Finding(node, f"`{node.name}` must be {words}{example}. Write it so.", "error")
    for child in node.children if field.keys and isinstance(node, Mapping) else ():
        if child.name not in (*field.keys, "output_key"):
            choices = listed([f"`{each}`" for each in field.keys], "or")
            yield Finding(child, f"`{node.name}` has no `{child.name}`. Use {choices}.", "error")


RULE = Rule("invalid-step", check, can_fix=False, finds_errors=True)
