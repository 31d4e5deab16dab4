"""Compares what the model sees, value by value, whatever the keys that hold them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from refactorer.verify.describe import describe
from refactorer.verify.differences import Aspect, Difference
from refactorer.verify.terms import Term, unmapped
from refactorer.verify.trace import Sight

_MOST_NAMED = 3


def compare_sights(before: Sequence[Sight], after: Sequence[Sight]) -> Iterator[Difference]:
    if [(each.turn, each.value) for each in before] == [(each.turn, each.value) for each in after]:
        return
    for sight, values, rest in _beyond(before, after):
        what = "all of " if rest else ""
        message = f"the model no longer sees {what}{values}, from `{sight.action}`"
        yield Difference(Aspect.hidden, sight.action, message, sight.place, None)
    for sight, values, _ in _beyond(after, before):
        message = f"the model now sees {values}, from `{sight.action}`"
        yield Difference(Aspect.shown, sight.action, message, None, sight.place)


def _beyond(sights: Sequence[Sight], others: Sequence[Sight]) -> Iterator[tuple[Sight, str, bool]]:
    """Each sight with the values that no other of its turn gives, and whether those give a part of them."""
    given: dict[int, set[Term]] = defaultdict(set)
    for other in others:
        given[other.turn].update(_values(other.value))
    for sight in sights:
        known = given[sight.turn]
        if extra := [value for value in _values(sight.value) if not _comes_from(value, known)]:
            more = f" and {len(extra) - _MOST_NAMED} more" if len(extra) > _MOST_NAMED else ""
            is_partly_given = any(_comes_from(each, set(extra)) for each in known if each.kind != "constant")
            yield sight, ", ".join(map(describe, extra[:_MOST_NAMED])) + more, is_partly_given


def _values(term: Term) -> Iterator[Term]:
    pending, seen = [term], set()
    while pending:
        term = pending.pop()
        if term in seen:
            continue
        seen.add(term)
        if term.kind in ("record", "choice", "overlay"):
            pending.extend(reversed(term.parts))
        elif term.kind != "constant" or term.label[0] is not None:
            yield term


def _comes_from(term: Term, known: set[Term]) -> bool:
    while term not in known:
        if term.kind == "call" and term.label == "LENGTH":
            term = term.parts[0]
            if any(unmapped(each) is term for each in known):
                return True
        elif term.kind in ("member", "index", "each"):
            term = term.parts[0]
        else:
            return False
    return True
