"""`unknown-reference`: an expression reads what nothing has written.

It finds a name that is not defined, a mistyped key, a key read before it is written or outside the branch that writes it, a loop's name or key outside its loop, a slot that is read but never required, and a field that a mapper, a
script or a `return` does not give. A compound action's inputs come from the settings, its header comment or its callers. If none of those lists them, inputs are not checked. A field that a sample lacks is not reported.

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
from refactorer.errors import did_you_mean, nearest
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.model.inputs import inputs_of
from refactorer.model.process import Block, Process, walk_blocks
from refactorer.outputs.shapes import missing_key
from refactorer.source.nodes import Scalar
from refactorer.source.scalars import source_span

from .names import unbound_names

if TYPE_CHECKING:
    from refactorer.flow.graph import Read


def check(context: Context) -> Iterator[Finding]:
    for process in context.file.processes:
        if process.blocks:
            yield from _in_process(context, process)
    for action in context.file.compound_actions:
        yield from _in_compound_action(context, action)
    yield from unbound_names(context)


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
            message = f"`required_slots` names `{name}`, which is not a slot{did_you_mean(name, process.slots)}. Correct it, or add the slot."
            yield Finding(block.node, message, "error")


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
            yield from (*_absent_field(context, read), *_earlier_turns(context, read))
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
        elif writer and (problem := _out_of_reach(key, writer, owner, steps)):
            yield _finding(context, read, *problem)
        elif writer is None and inputs:
            hint = did_you_mean(key, {*inputs.names, *first_writers})
            message = f"No step writes `{key}`, and by {inputs.source} it is not an input{hint}. Correct it, or add the input."
            yield _finding(context, read, message, "error" if inputs.is_declared else "warning")


def _out_of_reach(key: str, writer: Step, reader: Step, steps: list[Step]) -> tuple[str, Severity] | None:
    """For a key that is written earlier in the file, and does not reach its reader."""
    around = [each for each in steps if each is not writer and writer in walk_steps([each])]
    for step in around:
        has_both = reader in walk_steps([step])
        if step.is_loop and not has_both:
            return (
                f"`{key}` is written inside a loop. After it, read `data.{step.output_key or '<its output key>'}[0].{key}`, or map over that list.",
                "warning",
            )
        is_apart = (
            has_both
            and not step.is_loop
            and not any({writer, reader} <= set(walk_steps(each.steps)) for each in step.branches)
        )
        if is_apart and step.kind == "parallel":
            return (
                f"`data.{key}` is written in another branch of this `parallel`, which may not have run yet. Put both steps in one branch.",
                "error",
            )
        if is_apart and step.kind == "switch" and not any(each.is_loop for each in around):
            return (
                f"`data.{key}` is written only in another case of this `switch`, so it is null here. Move that step before the `switch`.",
                "warning",
            )
    return None


def _earlier_turns(context: Context, read: "Read") -> Iterator[Finding]:
    for loop in (each for each in read.writers if isinstance(each, Step) and each.kind == "parallel"):
        if any(each is read.owner for each in walk_steps(loop.branches[0].steps)):
            message = f"The turns of a `parallel` loop run at once, so `data.{read.key}` may not hold an earlier one yet. Use a plain `for`."
            yield _finding(context, read, message, "error")


def _absent_field(context: Context, read: "Read") -> Iterator[Finding]:
    absent = [missing_key(context, writer, read.path) for writer in read.writers]
    if all(absent) and (first := min(filter(None, absent), key=lambda each: (each[0], sorted(each[1])))):
        step, keys = first
        message = f"The output `{read.key}` has no `{step}`{did_you_mean(step, keys)}, so this is null. It has {', '.join(sorted(keys)) or 'no keys'}."
        yield _finding(context, read, message)


RULE = Rule("unknown-reference", check, can_fix=False, finds_errors=True)
