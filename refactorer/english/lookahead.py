"""Which terminals a part of a grammar needs. Most parts are ruled out by that, without being tried."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

_ANY = -1


@dataclass(frozen=True, slots=True)
class Lookahead:
    """A set of terminals is a number with one bit for each. The defaults rule nothing out."""

    first: int = _ANY  # a match that is not empty starts with one of these
    may_be_empty: bool = True
    needs: tuple[int, ...] = ()  # a match holds one terminal of each of these sets

    @staticmethod
    def of_a_terminal(bit: int) -> "Lookahead":
        return Lookahead(bit, False, (bit,))

    @staticmethod
    def of_a_sequence(parts: Sequence["Lookahead"]) -> "Lookahead":
        leading = next((at + 1 for at, each in enumerate(parts) if not each.may_be_empty), len(parts))
        return Lookahead(
            reduce(or_, (each.first for each in parts[:leading])),
            all(each.may_be_empty for each in parts),
            tuple(dict.fromkeys(need for each in parts for need in each.needs)),
        )

    @staticmethod
    def of_a_choice(options: Sequence["Lookahead"]) -> "Lookahead":
        if len(options) == 1:
            return options[0]
        # Terminals are numbered as they are first met, so the later ones tend to be the rarer.
        needs = [max(each.needs) for each in options if each.needs]
        return Lookahead(
            reduce(or_, (each.first for each in options)),
            any(each.may_be_empty for each in options),
            (reduce(or_, needs),) if len(needs) == len(options) else (),
        )

    def or_nothing(self) -> "Lookahead":
        return replace(self, may_be_empty=True, needs=())

    def allows(self, here: int, ahead: int) -> bool:
        return bool(self.may_be_empty or self.first & here) and all(map(ahead.__and__, self.needs))
