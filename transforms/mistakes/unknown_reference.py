"""`unknown-reference`: an expression reads what nothing has written.

It finds a mistyped key or root, a key read before it is written, a loop's name outside its loop, a slot
that is read but never required, and a field that a mapper, a script or a `return` does not give. A
compound action's inputs come from the settings, its header comment or its callers. Where none of those
says, it is quiet, and a sample never shows that a field is absent.

## Example

```yaml
slots:
  - {name: site, description: Which office., data_type: string}
activities:
  - action_activity:
      action_name: list_desks
      required_slots: [site]
      input_mapper: {site: data.sight}
```
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from refactorer.engine.rules import Context, Finding, Rule, Severity
from refactorer.errors import did_you_mean, nearest, one_slip_from
from refactorer.expr.mappers import Mapper
from refactorer.expr.references import PLATFORM_ROOTS, references
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.model.inputs import inputs_of
from refactorer.model.process import Block, Process, walk_blocks
from refactorer.outputs.shapes import missing_key
from refactorer.source.nodes import Scalar
from refactorer.source.scalars import source_span

if TYPE_CHECKING:
    from refactorer.flow.graph import Read


def check(context: Context) -> Iterator[Finding]:
    for process in context.file.processes:
        yield from _wrong_roots(context, process)
        if process.blocks:
            yield from _in_process(context, process)
    for action in context.file.compound_actions:
        yield from _in_compound_action(context, action)
    yield from _mistyped_roots(context)


def _finding(context: Context, read: "Read", message: str, severity: Severity = "warning") -> Finding:
    node, start = read.reference.leaf.node, read.reference.start
    assert isinstance(node, Scalar)
    return Finding(
        node, message, severity, span=source_span(context.file.document, node, start, read.reference.ends[-1])
    )


def _in_process(context: Context, process: Process) -> Iterator[Finding]:
    flow = context.flow(process)
    outputs = {each.output_key: each for each in reversed(list(process.activities())) if each.output_key}
    is_complete = bool(process.slots) and not process.is_fragment
    required = {name for block in walk_blocks(process.blocks) for name in block.required_slots}
    for read in flow.reads:
        key, slot = read.key, process.slots.get(read.key)
        if read.writers:
            yield from _absent_field(context, read)
        elif slot and key not in required and slot.fallback is None and isinstance(read.owner, Block):
            message = f"The slot `{key}` is read but never required, so it may be empty. Add it to `required_slots` here."
            yield _finding(context, read, message)
        elif key in flow.slot_names:
            continue
        elif key in outputs and outputs[key] is not read.owner:
            line = context.line_of(outputs[key].node)
            message = f"`data.{key}` is read where the activity on line {line} cannot have written it yet. Move one of the two."
            yield _finding(context, read, message, "error" if is_complete else "warning")
        elif key not in outputs and (is_complete or nearest(key, flow.known_keys, 0.85)):
            message = f"No slot or output is named `{key}`{did_you_mean(key, flow.known_keys)}. Correct it, or add the slot."
            yield _finding(context, read, message, "error" if is_complete else "warning")
    for block in walk_blocks(process.blocks) if is_complete else ():
        for name in (name for name in block.required_slots if name not in process.slots):
            message = f"`required_slots` names `{name}`, which is no slot{did_you_mean(name, process.slots)}. Correct it, or add the slot."
            yield Finding(block.node, message, "error")


def _wrong_roots(context: Context, process: Process) -> Iterator[Finding]:
    places = [(each.input_mapper, "") for each in process.activities()]
    places += [(slot.policy.rule, slot.name) for slot in process.slots.values() if slot.policy]
    for mapper, slot in places:
        for reference in references(mapper) if mapper else ():
            root, node = reference.path[0], reference.leaf.node
            if reference.maybe_local or node is None:
                continue
            if slot and root == slot:
                yield Finding(
                    node, f"A validation rule reads the slot as `value`, not as `{slot}`. Write that."
                )
            elif not slot and root == "response":
                yield Finding(
                    node,
                    "Only an output mapper has a `response`. Read an earlier reply as `data.<output_key>`.",
                )


def _in_compound_action(context: Context, action: CompoundAction) -> Iterator[Finding]:
    flow, inputs = context.steps_flow(action), inputs_of(action, context.catalog, context.settings)
    steps = list(walk_steps(action.steps))
    order = {step: position for position, step in enumerate(steps)}
    first_writers = {step.output_key: step for step in reversed(steps) if step.output_key}
    for read in flow.reads:
        key, owner = read.key, read.owner
        assert isinstance(owner, Step)
        writer = first_writers.get(key)
        if read.writers:
            yield from _absent_field(context, read)
        elif key in flow.scopes[owner].names or (inputs and key in inputs.names):
            continue
        elif (
            writer
            and order[writer] > order[owner]
            and not any(loop.is_loop and writer in walk_steps([loop]) for loop in steps)
        ):
            line = context.line_of(writer.node)
            yield _finding(
                context,
                read,
                f"`data.{key}` is read before the step on line {line} writes it. Move one of the two.",
            )
        elif writer is None and inputs:
            hint = did_you_mean(key, {*inputs.names, *first_writers})
            message = f"No step writes `{key}`, and by {inputs.source} it is no input{hint}. Correct it, or add the input."
            yield _finding(context, read, message, "error" if inputs.is_declared else "warning")


def _mistyped_roots(context: Context) -> Iterator[Finding]:
    """`dta.id`, `meta_info.usr`, and a loop's name outside its loop."""
    scopes: dict[Mapper, frozenset[str]] = {}
    keys = {name for process in context.file.processes for name in context.flow(process).known_keys}
    loop_names: set[str] = set()
    for action in context.file.compound_actions:
        flow = context.steps_flow(action)
        scopes |= {
            mapper: scope.names for step, scope in flow.scopes.items() for mapper in step.mappers.values()
        }
        keys |= {step.output_key or "" for step in flow.scopes} | flow.keys_read
        loop_names.update(name for step in flow.scopes for name in step.loop_names)
    for mapper in context.file.mappers:
        for each in references(mapper):
            root, node = str(each.path[0]), each.leaf.node
            if node is None or each.maybe_local or len(each.path) < 2 or root in keys or root == "value":
                continue
            known = {*PLATFORM_ROOTS, *scopes.get(mapper, loop_names)}
            if (
                root == "meta_info"
                and each.path[1] != "user"
                and one_slip_from(str(each.path[1]).lower(), ["user"])
            ):
                yield Finding(
                    node, f"`meta_info` has no `{each.path[1]}`, so this is null. Write `meta_info.user`."
                )
            elif root in loop_names - known:
                yield Finding(
                    node,
                    f"`{root}` is only known inside its loop. Read the loop's output under `data` instead.",
                )
            elif root not in known and (
                meant := one_slip_from(root.lower(), (each for each in known if len(each) > 2))
            ):
                yield Finding(
                    node,
                    f"Nothing is named `{root}` (did you mean `{meant}`?), so this is null. Correct it.",
                )


def _absent_field(context: Context, read: "Read") -> Iterator[Finding]:
    absent = [missing_key(context, writer, read.path) for writer in read.writers]
    if all(absent) and (first := min(filter(None, absent), key=lambda each: (each[0], sorted(each[1])))):
        step, keys = first
        message = f"The output `{read.key}` has no `{step}`{did_you_mean(step, keys)}, so this is null. It has {', '.join(sorted(keys)) or 'no keys'}."
        yield _finding(context, read, message)


RULE = Rule("unknown-reference", check, can_fix=False, finds_errors=True)
