"""The ways in which a fix can be unsafe. A builder allows them by name."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from refactorer.errors import did_you_mean


class Risk(StrEnum):
    asks_earlier = "asks-earlier"
    confirms_earlier = "confirms-earlier"
    hides_fields = "hides-fields"
    unread_text = "unread-text"
    changes_dialogue = "changes-dialogue"
    unproven = "unproven"


ALL_RISKS = frozenset(Risk)


@dataclass(frozen=True, slots=True)
class Reason:
    """Why a fix takes a risk."""

    risk: Risk
    text: str


def read_risks(names: Iterable[str]) -> frozenset[Risk]:
    """Raises `ValueError`."""
    known = {risk.value: risk for risk in Risk}
    for name in (names := list(names)):
        if name not in known:
            raise ValueError(f"no risk is named `{name}`{did_you_mean(name, known)}; use {', '.join(known)}")
    return frozenset(known[name] for name in names)


def in_order(risks: Iterable[Risk]) -> tuple[Risk, ...]:
    present = set(risks)
    return tuple(risk for risk in Risk if risk in present)
