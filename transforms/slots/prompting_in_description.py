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

Safe, unless it also makes a fallback.
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Fix, Rule
from refactorer.english.descriptions.passages import Passage, passages, without
from refactorer.expr.printer import print_expression
from refactorer.model.slots import Slot
from refactorer.policies.defaults import REMOVES_A_QUESTION, stated_default
from refactorer.policies.slots import described_slots, moved_out
from refactorer.source.edits import Draft
from refactorer.verify.differences import Aspect, intent

_ASK = r"(?:explicitly )?(?:ask|prompt)(?: (?:the user|them|users|the employee))?(?: (?:for|about|to provide) (?:this|it|a value)(?: (?:slot|value|field))?)?(?: (?:explicitly|directly))?"
_INFER = r"(?:infer|assume|guess)(?: or (?:infer|assume|guess))?(?: (?:this|it|a value)(?: (?:slot|value|field))?)?(?: from (?:the )?(?:context|conversation))?"
_LEAD = r"(?:(?:important|note)~:~)?(?:please |you (?:must|should) |must )?"
_NEVER = r"(?:never|do not|don't|(?:should|must) (?:never|not))"
_JOINT = r"(?:[,;]| and| [-–—]) "
_ALWAYS_ASK = (
    rf"{_LEAD}(?:always {_ASK}(?:{_JOINT}{_NEVER} {_INFER})?|{_NEVER} {_INFER}{_JOINT}(?:always )?{_ASK})"
)
_ALWAYS_INFER = rf"{_LEAD}(?:{_NEVER} {_ASK}(?:{_JOINT}(?:always |just )?{_INFER})?|always {_INFER}(?:{_JOINT}{_NEVER} {_ASK})?)"
_NEVER_INFER = rf"{_LEAD}{_NEVER} {_INFER}"


def check(context: Context) -> Iterator[Finding]:
    for _, slot, description in described_slots(context.file):
        asks = list(passages(_ALWAYS_ASK, description))
        # Alone, "do not guess" forbids inventing a value, not taking one that the user already gave.
        asks += [
            each
            for each in passages(_NEVER_INFER, description)
            if asks and all(each.sentence != a.sentence for a in asks)
        ]
        infers = list(passages(_ALWAYS_INFER, description))
        if (asks or infers) and (finding := _finding(slot, description, asks, infers)):
            yield finding


def _finding(slot: Slot, description: str, asks: list[Passage], infers: list[Passage]) -> Finding | None:
    assert slot.description is not None
    message = f"The description of `{slot.name}` says whether to ask for it, which only `inference_policy` enforces."
    policy = "always_ask" if asks else "always_infer"
    cut, problem, risk = asks or infers, "", ""
    settings: dict[str, Draft] = {} if slot.inference_policy == policy else {"inference_policy": policy}
    if asks and infers:
        problem = "it says both to ask and not to. Settle which is right"
    elif slot.inference_policy not in (None, policy):
        problem = f"the slot's policy is `{slot.inference_policy}`. Settle which is right"
    elif infers and slot.fallback is None:
        default = stated_default(slot, description)
        if default and default.value:
            settings["fallback"] = print_expression(default.value)
            cut, risk = [*cut, default.passage], REMOVES_A_QUESTION
        else:
            problem = "`always_infer` needs a `fallback`, for when nothing can be inferred. Add one"
    if problem:
        return Finding(slot.description, f"{message} Not moved: {problem}.")
    edits, saving = moved_out(slot, without(description, cut), settings)
    intends = intent(Aspect.wording, Aspect.prompting, Aspect.asking, of=slot.name)
    fix = Fix(
        f"Set the inference policy of `{slot.name}` to `{policy}`",
        edits,
        saving,
        unsafe_because=risk,
        intends=intends,
    )
    return Finding(slot.description, message, fix=fix) if edits else None


RULE = Rule("prompting-in-description", check)
