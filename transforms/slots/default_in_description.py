"""`default-in-description`: a constant default moves from the description to `fallback`.

A default in prose is a hint that the model may ignore. One that is not a constant, such as "today", gets
advice only.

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

`changes-dialogue`: a slot with a fallback is optional, so a question may go. Also `unread-text`, if a sentence of
the description is not accounted for.
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Fix, Rule
from refactorer.english.descriptions.passages import without
from refactorer.english.patterns import mentions
from refactorer.expr.mappers import Expression
from refactorer.expr.printer import print_expression
from refactorer.policies.defaults import REMOVES_A_QUESTION, stated_default
from refactorer.policies.doubts import doubts_about
from refactorer.policies.slots import described_slots, moved_out
from refactorer.source.edits import Draft
from refactorer.verify.claims import Rewording, Setting


def check(context: Context) -> Iterator[Finding]:
    for _, slot, description in described_slots(context.file):
        default = stated_default(slot, description)
        if default is None or slot.description is None:
            continue
        message = f"The description of `{slot.name}` gives a default, which the model may or may not apply."
        is_there = isinstance(slot.fallback, Expression) and slot.fallback.tree == default.value
        problem = default.problem
        if slot.fallback and not is_there:
            if default.value is None:
                continue
            problem = "the slot has another `fallback`. Settle which is right"
        elif slot.inference_policy == "always_ask" or mentions("always (?:ask|prompt|confirm)", description):
            problem = "the slot is always asked for, so the default is only a suggestion"
        if problem or default.value is None:
            yield Finding(slot.description, f"{message} Not moved: {problem}.", "info")
            continue
        fallback = print_expression(default.value)
        settings: dict[str, Draft] = {} if is_there else {"fallback": fallback}
        edits, saving = moved_out(slot, without(description, [default.passage]), settings)
        if edits:
            fix = Fix(
                title=f"Make {fallback} the fallback of `{slot.name}`",
                edits=edits,
                saving=saving,
                risks=[REMOVES_A_QUESTION, *doubts_about(slot)],
                claims=[
                    Rewording(slot.node, [default.passage.span]),
                    *[Setting(slot.node, "fallback", fallback)] * (not is_there),
                ],
            )
            yield Finding(slot.description, message, fix=fix)


RULE = Rule("default-in-description", check)
