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

Safe if every sentence of the description is understood, and otherwise `unread-text`: another sentence may say
when not to ask. `changes-dialogue` if it also makes a fallback.
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Fix, Rule
from refactorer.english.clauses import Kind
from refactorer.expr.printer import print_expression
from refactorer.model.process import Process
from refactorer.model.slots import Slot
from refactorer.policies.defaults import REMOVES_A_QUESTION, stated_default
from refactorer.policies.doubts import doubts_about
from refactorer.policies.extraction import extract
from refactorer.policies.residue import trimmed, with_joints
from refactorer.policies.slots import described_slots, moved_out, topic_of
from refactorer.verify.claims import Rewording, Setting


def check(context: Context) -> Iterator[Finding]:
    for process, slot, description in described_slots(context.file):
        kinds = {each.kind for each in topic_of(slot).clauses}
        if kinds & {Kind.asks, Kind.infers} and (finding := _finding(context, process, slot, description)):
            yield finding


def _finding(context: Context, process: Process, slot: Slot, description: str) -> Finding | None:
    extraction = extract(slot, context.file.mappers, context.settings.utc_offsets)
    clauses = extraction.topic.clauses
    asks, infers, never_infers = (
        [each for each in clauses if each.kind is kind]
        for kind in (Kind.asks, Kind.infers, Kind.never_infers)
    )
    assert slot.description is not None
    if any(
        each.kind is Kind.unread and each.sentence in {one.sentence for one in (*asks, *infers)}
        for each in clauses
    ):
        return None  # the other words may say when
    message = f"The description of `{slot.name}` says whether to ask for it, which only `inference_policy` enforces."
    policy = "always_ask" if asks else "always_infer"
    # Alone, "do not guess" forbids inventing a value, not taking one that the user already gave.
    cut, problem, risks = [*asks, *never_infers] if asks else infers, "", list(doubts_about(extraction))
    settings = [] if slot.inference_policy == policy else [Setting(slot.node, "inference_policy", policy)]
    if asks and infers:
        problem = "it says both to ask and not to. Decide which is right"
    elif slot.inference_policy not in (None, policy):
        problem = f"the slot's policy is `{slot.inference_policy}`. Decide which is right"
    elif slip := next((key for key in slot.unknown_keys if key.meant == "inference_policy"), None):
        problem = f"the slot's key `{slip.node.name}` may be meant as its policy. Correct that first"
    elif infers and slot.fallback is None:
        default = stated_default(slot, context.flow(process))
        if default and default.value:
            settings.append(Setting(slot.node, "fallback", print_expression(default.value)))
            cut, risks = [*cut, default.clause], [REMOVES_A_QUESTION, *default.risks, *risks]
        else:
            problem = "`always_infer` needs a `fallback`, for when nothing can be inferred. Add one"
    if problem:
        return Finding(slot.description, f"{message} Not moved: {problem}.")
    edits, saving = moved_out(
        slot,
        trimmed(description, clauses, dict.fromkeys(cut, ())),
        {each.key: each.value or "" for each in settings},
    )
    claims = [Rewording(slot.node, with_joints(clauses, cut)), *settings]
    fix = Fix(
        f"Set the inference policy of `{slot.name}` to `{policy}`", edits, saving, risks=risks, claims=claims
    )
    return Finding(slot.description, message, fix=fix) if edits else None


RULE = Rule("prompting-in-description", check)
