"""`prompting-in-description`: "always ask" and "never ask" move from the description to `inference_policy`.

`always_infer` is set only together with a fallback: the slot's own, or a default that the description
gives.

## Example

```yaml
- name: reason
  description: Why it is needed. Always ask the user.
  data_type: string
```

becomes:

```yaml
- name: reason
  description: Why it is needed.
  data_type: string
  inference_policy: always_ask
```

## Fix safety

Safe if every sentence of the description is accounted for, and otherwise `unread-text`: another sentence may say
when not to ask. `changes-dialogue` if it also makes a fallback.
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Fix, Rule
from refactorer.english.descriptions.passages import Passage, without
from refactorer.english.descriptions.prompting import prompting_passages
from refactorer.expr.printer import print_expression
from refactorer.model.slots import Slot
from refactorer.policies.defaults import REMOVES_A_QUESTION, stated_default
from refactorer.policies.doubts import doubts_about
from refactorer.policies.slots import described_slots, moved_out
from refactorer.verify.claims import Rewording, Setting


def check(context: Context) -> Iterator[Finding]:
    for _, slot, description in described_slots(context.file):
        asks, infers = prompting_passages(description)
        if (asks or infers) and (finding := _finding(slot, description, asks, infers)):
            yield finding


def _finding(slot: Slot, description: str, asks: list[Passage], infers: list[Passage]) -> Finding | None:
    assert slot.description is not None
    message = f"The description of `{slot.name}` says whether to ask for it, which only `inference_policy` enforces."
    policy = "always_ask" if asks else "always_infer"
    cut, problem, risks = asks or infers, "", list(doubts_about(slot))
    settings = [] if slot.inference_policy == policy else [Setting(slot.node, "inference_policy", policy)]
    if asks and infers:
        problem = "it says both to ask and not to. Settle which is right"
    elif slot.inference_policy not in (None, policy):
        problem = f"the slot's policy is `{slot.inference_policy}`. Settle which is right"
    elif slip := next((key for key in slot.unknown_keys if key.meant == "inference_policy"), None):
        problem = f"the slot's key `{slip.node.name}` may be meant as its policy. Correct that first"
    elif infers and slot.fallback is None:
        default = stated_default(slot, description)
        if default and default.value:
            settings.append(Setting(slot.node, "fallback", print_expression(default.value)))
            cut, risks = [*cut, default.passage], [REMOVES_A_QUESTION, *risks]
        else:
            problem = "`always_infer` needs a `fallback`, for when nothing can be inferred. Add one"
    if problem:
        return Finding(slot.description, f"{message} Not moved: {problem}.")
    edits, saving = moved_out(
        slot, without(description, cut), {each.key: each.value or "" for each in settings}
    )
    claims = [Rewording(slot.node, [each.span for each in cut]), *settings]
    fix = Fix(
        f"Set the inference policy of `{slot.name}` to `{policy}`", edits, saving, risks=risks, claims=claims
    )
    return Finding(slot.description, message, fix=fix) if edits else None


RULE = Rule("prompting-in-description", check)
