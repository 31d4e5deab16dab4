"""Compares two runs, event by event."""

import json
from collections.abc import Iterator, Sequence

from refactorer.model.files import Unit
from refactorer.model.process import Process
from refactorer.source.document import Document
from refactorer.verify.concrete import disagree, is_known
from refactorer.verify.describe import describe, describe_event
from refactorer.verify.differences import Aspect, Difference
from refactorer.verify.machine import MAX_EVENTS, TooLarge, World
from refactorer.verify.runs import run
from refactorer.verify.sights import compare_sights
from refactorer.verify.terms import Term, Terms
from refactorer.verify.trace import Event, Place

Side = tuple[Document, Unit, World]

_ASPECTS = {
    **dict.fromkeys(("description", "error message", "validation rule"), Aspect.wording),
    **dict.fromkeys(("fallback", "inference policy", "options"), Aspect.asking),
    "action confirmed": Aspect.confirmation,
    **dict.fromkeys(("`progress_updates`", "key `progress_updates`"), Aspect.progress),
}
_LONGEST_SAMPLE = 200


def compare(before: Side, after: Side) -> list[Difference]:
    """Every difference up to the first event that has no counterpart."""
    terms = Terms()
    processes = (unit for _, unit, _ in (before, after) if isinstance(unit, Process))
    outputs = frozenset(each.output_key or "" for process in processes for each in process.activities())
    try:
        old, new = (run(document, unit, terms, world, outputs) for document, unit, world in (before, after))
    except (TooLarge, RecursionError):
        message = f"it has more than {MAX_EVENTS:,} steps, or is nested too deeply, to be run"
        places = (Place(document, unit.node) for document, unit, _ in (before, after))
        return [Difference(Aspect.flow, "", message, next(places), next(places), is_certain=False)]
    comparison = _Comparison(terms)
    if comparison.walk(old.events, new.events, set()):
        comparison.found += compare_sights(old.sights, new.sights)
    return comparison.found


class _Comparison:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.found: list[Difference] = []

    def walk(self, before: Sequence[Event], after: Sequence[Event], evaluated: set[Term]) -> bool:
        """False once the two fall out of step. `evaluated` is what has surely not failed so far."""
        added: list[Term] = []
        # Every list closes with an event of its own, so one cannot be only the start of the other.
        for old, new in zip(before, after, strict=False):
            if (old.kind, old.subject, len(old.branches)) != (new.kind, new.subject, len(new.branches)):
                message = f"before, it {_step(old)}; after, it {_step(new)}"
                # A decision may well choose as a `switch` does, but its order is not documented.
                is_certain = {old.kind, new.kind} != {"decides", "switches"}
                self.found.append(
                    Difference(Aspect.flow, old.subject, message, old.place, new.place, is_certain)
                )
                return False
            added += old.risks - evaluated
            evaluated |= old.risks
            self.found += (
                list(self._details(old, new)) or self._samples(old, new) or _risks(old, new, evaluated)
            )
            for old_branch, new_branch in zip(old.branches, new.branches, strict=True):
                if not self.walk(old_branch, new_branch, evaluated):
                    return False
        evaluated.difference_update(added)
        return True

    def _details(self, old: Event, new: Event) -> Iterator[Difference]:
        for name in dict.fromkeys((*old.details, *new.details)):
            left, right = (event.details.get(name, self.terms.null) for event in (old, new))
            if left is right:
                continue
            aspect = _ASPECTS.get(name, Aspect.flow)
            if name == "validation rule" and not _tests(left) <= _tests(right):
                aspect = Aspect.loosened
            is_reworded = old.details.get("description") is not new.details.get("description")
            if name == "inference policy" and left is self.terms.null and is_reworded:
                aspect = Aspect.prompting
            if name == "arguments":
                name, left, right = self._first_differing_argument(left, right)
            was, now = ("not set" if each is self.terms.null else describe(each) for each in (left, right))
            message = f"where it {describe_event(old)}, the {name} was {was} and is now {now}"
            if describe(left) == describe(right):
                message += ", from another call or at another time"
            is_certain = not _differ_only_where_opaque(left, right, {})
            yield Difference(aspect, old.subject, message, old.place, new.place, is_certain)

    def _first_differing_argument(self, left: Term, right: Term) -> tuple[str, Term, Term]:
        if left.kind != "record" or right.kind != "record":
            return "input", left, right
        absent = self.terms.make("written", "left out")
        old, new = left.fields, right.fields
        differing = [key for key in sorted({*old, *new}) if old.get(key) is not new.get(key)]
        key = min(
            differing,
            key=lambda key: _differ_only_where_opaque(old.get(key, absent), new.get(key, absent), {}),
        )
        return f"argument `{key}`", old.get(key, absent), new.get(key, absent)

    def _samples(self, old: Event, new: Event) -> list[Difference]:
        if not disagree(old.sample, new.sample):
            return []
        shown = [json.dumps(each.sample)[:_LONGEST_SAMPLE] for each in (old, new) if is_known(each.sample)]
        values = f": {shown[0]} before and {shown[1]} after" if len(shown) == 2 else ""
        message = f"where it {describe_event(old)}, the samples give other values{values}"
        return [Difference(Aspect.flow, old.subject, message, old.place, new.place)]


def _step(event: Event) -> str:
    return describe_event(event) + (f" with {len(event.branches)} branches" if event.branches else "")


def _risks(old: Event, new: Event, evaluated: set[Term]) -> list[Difference]:
    unproven = sorted(describe(term) for term in new.risks - evaluated)
    if not unproven:
        return []
    message = (
        f"{unproven[0]} might fail, and is now evaluated before it {describe_event(old)}, where it was not"
    )
    return [Difference(Aspect.risk, old.subject, message, old.place, new.place)]


def _tests(rule: Term) -> set[Term]:
    if rule.kind == "constant" and rule.label[0] is None:
        return set()
    return set(rule.parts) if (rule.kind, rule.label) == ("binary", "AND") else {rule}


def _differ_only_where_opaque(left: Term, right: Term, done: dict[tuple[Term, Term], bool]) -> bool:
    if left is right:
        return True
    if not (left.is_opaque or right.is_opaque):
        return False
    if (left.kind, left.label, len(left.parts)) != (right.kind, right.label, len(right.parts)):
        return left.kind != "record" or right.kind != "record"
    if (left, right) not in done:
        pairs = zip(left.parts, right.parts, strict=True)
        done[left, right] = left.kind == "opaque" or all(
            _differ_only_where_opaque(*pair, done) for pair in pairs
        )
    return done[left, right]
