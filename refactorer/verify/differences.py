"""The verifier's answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from refactorer.verify.trace import Event, Place


class Aspect(StrEnum):
    flow = "flow"
    failure = "failure"  # where the plugin stops, if an expression fails
    confirmation = "confirmation"  # what one covers
    question = "question"  # one is asked earlier
    setting = "setting"  # of a slot
    output = "output"  # what the model sees


class Verdict(StrEnum):
    same = "same"
    different = "different"
    undetermined = "cannot determine"


@dataclass(frozen=True)
class Difference:
    aspect: Aspect
    message: str
    before: Place | None
    after: Place | None
    is_certain: bool = True  # false if it lies in something that could not be read
    changes_flow: bool = True  # false for what `refactor verify` only lists, such as a stricter policy
    names: tuple[str, ...] = ()  # the setting
    subject: str = ""  # its slot
    summary: str = ""  # the message without its two values
    steps: tuple[Event, ...] = ()  # those that a confirmation now covers, or that a question has passed


def verdict_on(differences: Sequence[Difference]) -> Verdict:
    if any(each.is_certain for each in differences):
        return Verdict.different
    return Verdict.undetermined if differences else Verdict.same
