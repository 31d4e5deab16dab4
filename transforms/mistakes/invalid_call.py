"""`invalid-call`: a call that lacks a required input, passes an unknown one, or passes one of the wrong type.

A compound action's inputs come from its header comment or from the settings. A value's type comes from its slot, a
literal, a function or a sample; where either type is unknown, nothing is said. It is not documented whether the
platform turns a number into text, or text into a number, so that is only a warning.

The rule also checks that an approval's `approvers` are users and not their addresses, and that the arguments of a
button which starts a process are slots of that process.

## Example

With `close_desk.yaml`:

```yaml
# Input arguments:
#   desk: string, required
steps:
  - return: {output_mapper: {closed: data.desk}}
```

```yaml
- action_activity:
    action_name: close_desk
    input_mapper: {dsk: '"N-12"'}
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule, Severity
from refactorer.errors import did_you_mean, nearest
from refactorer.expr.mappers import Fields, Mapper
from refactorer.model.compound import CompoundAction, walk_steps
from refactorer.model.inputs import Inputs, declared_inputs
from refactorer.model.process import Process
from refactorer.outputs.types import Type, declared_type, type_of
from refactorer.source.nodes import Mapping, Node, Scalar

_APPROVAL = "mw.create_generic_approval_request"


def check(context: Context) -> Iterator[Finding]:
    for process in context.file.processes:
        for each in process.activities():
            yield from _of_a_call(context, process, each.node, each.action_name, each.input_mapper)
    for action in context.file.compound_actions:
        for step in walk_steps(action.steps):
            if step.action_name:
                yield from _of_a_call(
                    context, action, step.node, step.action_name, step.mappers.get("input_args")
                )
            elif step.kind == "notify":
                yield from _of_buttons(context, step.node)


def _of_a_call(
    context: Context, unit: Process | CompoundAction, node: Node, name: str, arguments: Mapper | None
) -> Iterator[Finding]:
    if not isinstance(arguments, Fields | None):
        return
    passed = arguments.fields if arguments else {}
    if name == _APPROVAL and (approvers := passed.get("approvers")):
        given = type_of(approvers, context, unit)
        if given and (given.element or given).name == "text":
            message = "`approvers` takes users, and this is text. Look them up first, with `mw.batch_get_users_by_email`."
            yield Finding(approvers.node or node, message, "error")
    inputs = _declared_inputs(context, name)
    if inputs is None:
        return
    unknown = [key for key in passed if key not in inputs.names]
    for key in sorted(inputs.required - passed.keys()):
        if not nearest(key, unknown, 0.6):
            yield Finding(node, f"`{name}` requires `{key}`, which this call does not pass. Add it.", "error")
    for key, mapper in passed.items():
        wanted = declared_type(inputs.types.get(key))
        if key in unknown:
            hint = did_you_mean(key, inputs.names - passed.keys())
            yield Finding(
                mapper.node or node,
                f"By {inputs.source}, `{name}` has no input `{key}`{hint}. Correct or remove it.",
                "error",
            )
        elif wanted and (given := type_of(mapper, context, unit)) and (severity := _mismatch(given, wanted)):
            yield Finding(
                mapper.node or node,
                f"`{name}` takes `{key}` as `{inputs.types[key]}`, and this is {given}. Pass a value of that type.",
                severity,
            )


def _declared_inputs(context: Context, name: str) -> Inputs | None:
    callee = context.catalog.compound_action(name, context.file.path)
    if callee is None:
        names = context.settings.action(name).inputs
        return None if names is None else Inputs(frozenset(names), "the settings", True)
    return declared_inputs(callee, context.settings)


def _mismatch(given: Type, wanted: Type) -> Severity | None:
    if given.name == wanted.name:
        return _mismatch(given.element, wanted.element) if given.element and wanted.element else None
    # A list is passed as an `object` where its elements have no type of their own.
    if (given.name, wanted.name) == ("list", "object"):
        return None
    return "warning" if {given.name, wanted.name}.isdisjoint(("list", "object")) else "error"


def _of_buttons(context: Context, notification: Node) -> Iterator[Finding]:
    for button in (each for each in notification.walk() if isinstance(each, Mapping)):
        name, arguments = button.get("conversation_process_name"), button.get("input_args")
        if not (isinstance(name, Scalar) and isinstance(arguments, Mapping)):
            continue
        target = name.value.strip("\"' ")
        files = filter(None, map(context.catalog.file, context.catalog.index.with_stem(target)))
        for process in [
            each for file in files for each in file.processes if each.slots and each.name in (None, target)
        ][:1]:
            for each in (each for each in arguments.children if each.name not in process.slots):
                hint = did_you_mean(each.name, process.slots)
                yield Finding(
                    each,
                    f"The process `{target}` has no slot `{each.name}`{hint}. Correct or remove it.",
                    "error",
                )


RULE = Rule("invalid-call", check, can_fix=False, finds_errors=True)
