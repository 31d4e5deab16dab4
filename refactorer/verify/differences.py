"""The verifier's answers, and the differences that a fix may declare."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from refactorer.verify.trace import Place


class Aspect(StrEnum):
    flow = "flow"  # no fix may change this
    wording = "wording"  # a slot's description, error message, or a stricter rule
    loosened = "loosened"  # a slot's rule no longer makes a test that it made
    asking = "asking"  # a slot's fallback, inference policy or options
    prompting = "prompting"  # a slot gets its first inference policy, as its description changes
    confirmation = "confirmation"  # what a confirmation covers
    progress = "progress"  # an action's progress messages
    risk = "risk"  # something that might fail is evaluated where it was not
    hidden = "hidden"  # the model no longer sees part of an action's output
    shown = "shown"  # the model sees something new


# What may change, and of which slot or action. The empty name stands for any.
Intent: TypeAlias = frozenset[tuple[Aspect, str]]
_OUTSIDE_THE_FLOW = frozenset(
    {Aspect.wording, Aspect.loosened, Aspect.prompting, Aspect.hidden, Aspect.shown}
)


def intent(*aspects: Aspect, of: str = "") -> Intent:
    return frozenset((aspect, of) for aspect in aspects)


class Verdict(StrEnum):
    same = "same"
    different = "different"
    undetermined = "cannot determine"


@dataclass(frozen=True)
class Difference:
    aspect: Aspect
    subject: str
    message: str
    before: Place | None
    after: Place | None
    is_certain: bool = True  # false if it lies in something that could not be read

    @property
    def changes_flow(self) -> bool:
        return self.aspect not in _OUTSIDE_THE_FLOW

    def is_within(self, intended: Intent) -> bool:
        return (self.aspect, self.subject) in intended or (self.aspect, "") in intended


def verdict_on(differences: Sequence[Difference]) -> Verdict:
    if any(each.is_certain for each in differences):
        return Verdict.different
    return Verdict.undetermined if differences else Verdict.same
