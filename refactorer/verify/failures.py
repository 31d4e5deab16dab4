"""What might fail when a mapper runs. A failure stops the plugin, so it is part of the flow."""

from collections.abc import Container, Iterable

from refactorer.expr.mappers import Mapper
from refactorer.verify.frames import Frame
from refactorer.verify.spellings import Spellings
from refactorer.verify.symbolic import value_of
from refactorer.verify.terms import Term, Terms


def is_among(failure: Term, others: Container[Term]) -> bool:
    """Whether one of the others would happen whenever this one does."""
    while failure not in others:
        if failure.kind == "when":
            failure = failure.parts[1]
        elif failure.kind == "for each":
            failure = failure.parts[1].parts[0]
        else:
            return False
    return True


def open_frame() -> Frame:
    """One in which nothing is known of `data`."""
    terms = Terms()
    return Frame(terms, {}, lambda key: terms.make("input", key), None, Spellings(), [])


def can_fail_apart_from(mapper: Mapper, others: Iterable[Mapper] = ()) -> bool:
    """Whether the mapper might fail where none of the others, read in the same scope, would."""
    own = open_frame()
    rest = own.apart()
    value_of(mapper, own)
    for other in others:
        value_of(other, rest)
    known = set(rest.failures)
    return not all(is_among(each, known) for each in own.failures)
