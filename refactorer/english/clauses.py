"""What the reader makes of a text: typed clauses, with their places in it."""

from dataclasses import dataclass
from enum import StrEnum

from refactorer.english.constraints import Constraint
from refactorer.english.sentences import Sentence
from refactorer.english.tokens import Token, words_of


class Kind(StrEnum):
    unread = "unread"
    filler = "filler"  # it means nothing without the clause beside it
    meaning = "meaning"
    # Of a slot's description
    rule = "rule"
    requirement = "requirement"  # a rule that no policy can check
    ask_again = "ask again"
    special = "special value"
    default = "default"
    example = "example"
    conversion = "conversion"  # "2pm becomes 14:00"
    asks = "always ask"
    infers = "never ask"
    never_infers = "never guess"
    optional = "optional"
    behaviour = "behaviour"
    # Of an instruction
    selection = "selection"
    template = "template"
    tone = "tone"
    ban = "ban"
    saying = "saying"  # what to say, or not to, whatever the reply holds
    if_empty = "if empty"
    # Of a plugin's description
    told = "told"
    looked_up = "looked up"


@dataclass(frozen=True, eq=False)
class Clause:
    kind: Kind
    sentence: Sentence
    tokens: tuple[Token, ...]
    joint: tuple[str, ...] = ()  # the marks and words between it and the clause before, in its sentence
    subject: tuple[str, ...] = ()
    scope: tuple[str, ...] = ()  # `person`, in "at most 25 per person"
    constraints: tuple[Constraint, ...] = ()
    values: tuple[tuple[Token, ...], ...] = ()  # that it says are good, as an example does
    is_fused: bool = False  # it says more than its rule, so its words stay
    inherits_verb: bool = False
    is_guess: bool = False  # some of its words were passed over

    @property
    def span(self) -> tuple[int, int]:
        return self.tokens[0].start, self.tokens[-1].end

    @property
    def words(self) -> tuple[str, ...]:
        return words_of(self.tokens)
