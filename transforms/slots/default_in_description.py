"""`default-in-description`: a default moves from the description to `fallback`.

A default in prose is a hint that the model may ignore. It may be a constant, empty, today, the user's own
email, or a slot that is collected earlier. A slot that is only called optional gets the fallback `NULL`.

## Example

```yaml
- name: copies
  description: How many copies to print. Defaults to 1.
  data_type: integer
```

becomes:

```yaml
- name: copies
  description: How many copies to print.
  data_type: integer
  fallback: '1'
```

## Fix safety

`changes-dialogue`: a slot with a fallback is optional, so the user may no longer be asked. Also `unread-text`, if a sentence of the description is not understood. Also `unproven` for today and for the user's email, which the vendor does
not document as fallbacks, and for `NULL` where something reads the slot.
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Fix, Rule
from refactorer.english.clauses import Kind
from refactorer.expr.mappers import Expression
from refactorer.expr.printer import print_expression
from refactorer.policies.defaults import REMOVES_A_QUESTION, stated_default
from refactorer.policies.doubts import doubts_about
from refactorer.policies.extraction import extract
from refactorer.policies.residue import trimmed, with_joints
from refactorer.policies.slots import described_slots, moved_out
from refactorer.source.edits import Draft
from refactorer.verify.claims import Rewording, Setting


def check(context: Context) -> Iterator[Finding]:
    for process, slot, description in described_slots(context.file):
        default = stated_default(slot, context.flow(process))
        if default is None or slot.description is None:
            continue
        extraction = extract(slot, context.file.mappers, context.settings.utc_offsets)
        clauses, is_optional = extraction.topic.clauses, default.clause.kind is Kind.optional
        if is_optional and slot.fallback:
            continue
        fault = (
            "calls it optional, but with no fallback it is mandatory"
            if is_optional
            else "gives a default, which the model may or may not apply"
        )
        message = f"The description of `{slot.name}` {fault}."
        is_there = isinstance(slot.fallback, Expression) and slot.fallback.tree == default.value
        problem = default.problem
        if slot.fallback and not is_there:
            if default.value is None:
                continue
            problem = "the slot has another `fallback`. Decide which is right"
        elif slot.inference_policy == "always_ask" or any(each.kind is Kind.asks for each in clauses):
            problem = "the slot is always asked for, so the default is only a suggestion"
        if problem or default.value is None:
            yield Finding(slot.description, f"{message} Not moved: {problem}.", "info")
            continue
        fallback = print_expression(default.value)
        settings: dict[str, Draft] = {} if is_there else {"fallback": fallback}
        edits, saving = moved_out(
            slot, trimmed(description, clauses, {} if is_optional else {default.clause: ()}), settings
        )
        if edits:
            fix = Fix(
                title=f"Make {fallback} the fallback of `{slot.name}`",
                edits=edits,
                saving=saving,
                risks=[REMOVES_A_QUESTION, *default.risks, *doubts_about(extraction)],
                claims=[
                    Rewording(slot.node, with_joints(clauses, [default.clause])),
                    *[Setting(slot.node, "fallback", fallback)] * (not is_there),
                ],
            )
            yield Finding(slot.description, message, fix=fix)


RULE = Rule("default-in-description", check)
