"""`slot-settings`: an inference policy, a fallback, a validation rule or a resolver that cannot work as it is set.

- Always Infer never asks, so it needs a fallback. A slot with no fallback is mandatory, whatever its description says.
- A fallback has the slot's type: a whole option, for a slot with options. A slot that it reads must be collected first.
- A validation rule is documented to read only `value` and `meta_info.user`.
- A resolver has options or actions, and not both. It cannot call a compound action, and reads only what its strategy
  mapping gives it.

## Example

```yaml
- name: site
  description: The office.
  data_type: string
  inference_policy: always_infer
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.english.clauses import Kind
from refactorer.english.words import listed, words
from refactorer.expr.mappers import Fields, Mapper, read_mapper
from refactorer.expr.references import references
from refactorer.model.process import Process
from refactorer.model.slots import INFERENCE_POLICIES, Slot
from refactorer.outputs.types import OBJECT, declared_type, type_of
from refactorer.policies.slots import LONGEST_DESCRIPTION, topic_of


def check(context: Context) -> Iterator[Finding]:
    for process in context.file.processes:
        for slot in process.slots.values():
            yield from _of_inference(slot)
            yield from _of_the_fallback(context, process, slot, slot.fallback) if slot.fallback else ()
            yield from _of_the_resolver(context, slot)
            rule = slot.policy.rule if slot.policy else None
            for key in _keys_read(rule)[:1]:
                cure = "Read it as `value`" if key == slot.name else "Check the two in a decision policy"
                message = f"A validation rule is not documented to see `data`, so `data.{key}` may be null here. {cure}."
                yield Finding(rule.node if rule and rule.node else slot.node, message)


def _keys_read(mapper: Mapper | None) -> list[str]:
    paths = (each.path for each in references(mapper)) if mapper else ()
    return list(dict.fromkeys(str(path[1]) for path in paths if path[0] == "data" and path[1:]))


def _of_inference(slot: Slot) -> Iterator[Finding]:
    if slot.inference_policy not in (None, *INFERENCE_POLICIES):
        choices = listed([f"`{each}`" for each in INFERENCE_POLICIES], "or")
        yield Finding(slot.node, f"`{slot.inference_policy}` is not an inference policy. Write {choices}.")
    if slot.fallback is not None or any(each.meant == "fallback" for each in slot.unknown_keys):
        return
    if slot.always_infers:
        message = f"`{slot.name}` is never asked for, and has no `fallback` for when nothing can be inferred. Add one, such as `NULL`."
        yield Finding(slot.node, message, "error")
    elif _is_called_optional(slot):
        message = f"The description of `{slot.name}` calls it optional, but a slot with no `fallback` is mandatory. Add one, such as `NULL`."
        yield Finding(slot.node, message, "info")


def _is_called_optional(slot: Slot) -> bool:
    """One that states a default is `default-in-description`'s."""
    text = slot.description.value if slot.description else ""
    if not 0 < len(text) <= LONGEST_DESCRIPTION:
        return False
    kinds = {each.kind for each in topic_of(slot).clauses}
    return Kind.default not in kinds and (Kind.optional in kinds or "optional" in words(text)[:2])


def _of_the_fallback(context: Context, process: Process, slot: Slot, fallback: Mapper) -> Iterator[Finding]:
    node = fallback.node or slot.node
    wanted = OBJECT if slot.has_options and not slot.element_type else declared_type(slot.data_type)
    given = type_of(fallback, context, process)
    if (
        wanted
        and given
        and wanted.name != given.name
        and {wanted.name, given.name} & {"object", "list"}
        and (slot.has_options or not slot.has_resolver)
    ):
        cure = (
            'Give a whole option, such as `{"display_value": "Medium", "value": "M"}`'
            if slot.has_options
            else "Give a value of that type"
        )
        yield Finding(node, f"`{slot.name}` holds {wanted}, and its fallback is {given}. {cure}.")
    flow = context.flow(process)
    for key in (key for key in _keys_read(fallback) if key in process.slots and key != slot.name):
        if any(
            slot.name in new
            and not (flow.is_collected_before(key, block) or key in new[: new.index(slot.name)])
            for block, new in flow.new_slots.items()
        ):
            yield Finding(
                node,
                f"The fallback of `{slot.name}` reads `{key}`, which is not collected yet. Require `{key}` first.",
            )


def _of_the_resolver(context: Context, slot: Slot) -> Iterator[Finding]:
    if slot.has_options and slot.methods:
        yield Finding(
            slot.node,
            f"The resolver of `{slot.name}` has both options and an action. Keep one of the two.",
            "error",
        )
    for method in slot.methods:
        if context.catalog.compound_action(method.action_name, context.file.path):
            message = f"A resolver cannot call a compound action such as `{method.action_name}`. Call an HTTP, script or built-in action."
            yield Finding(method.node, message, "error")
        node, mapping = method.node.get("input_mapper"), slot.strategy_mapping
        if node and isinstance(mapping, Fields | None):
            for key in (
                key for key in _keys_read(read_mapper(node)) if not (mapping and key in mapping.fields)
            ):
                message = f"A resolver cannot see the process's `data.{key}`. Add `{key}: data.{key}` to its `strategy_mapping`."
                yield Finding(node, message)


RULE = Rule("slot-settings", check, can_fix=False, finds_errors=True, is_cured_by_fixes=True)
