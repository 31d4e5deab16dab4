"""The flow claim: nothing differs but for what the fix declares, and that differs just as declared."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from refactorer.model.slots import Slot
from refactorer.source.intent import draft_data, node_data, same_data
from refactorer.source.nodes import Mapping
from refactorer.verify.claims import (
    Breach,
    Claim,
    ExtendedConfirmation,
    MovedQuestion,
    Policy,
    Rewording,
    Setting,
    Span,
)
from refactorer.verify.differences import Aspect, Difference

_CHANGE_NOTHING = ("calls", "runs a script", "decides", "loops", "goes on")
_SETTINGS = {
    "fallback": ("fallback",),
    "inference_policy": ("inference policy",),
    "resolver": ("options",),
    "validation_policy": ("validation rule", "error message"),
}


def undeclared(
    difference: Difference, claims: Sequence[Claim], writes: Callable[[str], bool]
) -> Iterator[Breach]:
    """`claims` are those about the node at which the difference lies."""
    if not any(_declares(claim, difference, writes) for claim in claims):
        # Whether an expression ever fails depends on replies that we do not have.
        yield Breach(
            "flow", difference.message, difference.is_certain and difference.aspect is not Aspect.failure
        )


def _declares(claim: Claim, difference: Difference, writes: Callable[[str], bool]) -> bool:
    blocks = list(dict.fromkeys(each.origin for each in difference.steps))
    if isinstance(claim, ExtendedConfirmation):
        return difference.aspect is Aspect.confirmation and set(blocks) == set(claim.covers)
    if isinstance(claim, MovedQuestion):
        are_look_ups = not any(
            (each.kind == "calls" and writes(each.subject))
            or each.kind not in _CHANGE_NOTHING
            or each.ends_turn
            for step in difference.steps
            for each in step.with_inner()
        )
        return difference.aspect is Aspect.question and blocks == list(claim.passes) and are_look_ups
    if isinstance(claim, Setting):
        names = _SETTINGS[claim.key]
    else:
        names = (
            ("description",)
            if isinstance(claim, Rewording)
            else _SETTINGS["validation_policy"] * isinstance(claim, Policy)
        )
    return difference.aspect is Aspect.setting and difference.names[0] in names


def check_setting(claim: Setting, new: Slot) -> Iterator[Breach]:
    written = new.node.entries.get(claim.key) if isinstance(new.node, Mapping) else None
    if written is None or claim.value is None:
        is_as_claimed = written is None and claim.value is None
    else:
        is_as_claimed = same_data(node_data(written), draft_data(claim.value))
    if not is_as_claimed:
        yield Breach("flow", f"the `{claim.key}` of `{new.name}` is not what the fix says")


def check_rewording(claim: Rewording, old: Slot, new: Slot) -> Iterator[Breach]:
    before, after = description_of(old), description_of(new)
    remaining = iter(words_in(after))
    if lost := next(
        (word for word in words_in(blanked(before, claim.removes)) if word not in remaining), None
    ):
        yield Breach("flow", f"the description of `{old.name}` loses “{lost}”")
    if gained := Counter(words_in(after)) - Counter(words_in(" ".join((before, *claim.adds)))):
        yield Breach("flow", f"the description of `{old.name}` gains “{next(iter(gained))}”")


def description_of(slot: Slot) -> str:
    return slot.description.value if slot.description else ""


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def blanked(text: str, spans: Sequence[Span]) -> str:
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text
