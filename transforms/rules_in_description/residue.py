"""What is left of a description once its rules are enforced."""

import re
from collections.abc import Callable, Sequence

from refactorer.prose.patterns import after
from refactorer.prose.sentences import Sentence, capitalised, rejoin

from .clauses import Clause, Reading
from .constraints import Bound, OneOf, Pattern, TimeBound, Unenforced


def trimmed(
    description: str,
    readings: Sequence[Reading],
    is_carried: Callable[[Clause], bool],
    hint: str = "",
    drops_lists: bool = False,
) -> str:
    """Without the clauses that the policy now carries. Formats and lists stay, as short hints."""
    changed: dict[Sentence, str] = {}
    gone: set[Sentence] = set()
    for position, reading in enumerate(readings):
        sentence = reading.sentence
        original = description[sentence.start : sentence.end]
        if position and all(clause.statement and is_carried(clause) for clause in reading.clauses):
            hints = _hints(reading.clauses)
            # What follows a value in brackets explains it, and the options do not.
            if drops_lists and "(" not in original and not re.search(r"[0-9] ?(?:is|=|-|:|for)", original):
                hints = []
            if hints == []:
                gone.add(sentence)
                continue
            if hints and len(short := ". ".join(hints)) < len(original):
                changed[sentence] = short
                continue
        changed[sentence] = _cut(original, reading, is_carried, is_opening=not position)
    gone |= _empty_headings(readings, gone)
    text = rejoin(description, [reading.sentence for reading in readings], changed, gone)
    body = text.rstrip()
    if body.endswith(":") and not description.rstrip().endswith(":"):
        body = body[:-1] + "."
    if hint:
        body += f"{'' if body.endswith(('.', '!', '?')) else '.'} {hint}."
    return body + text[len(text.rstrip()) :]


def _hints(clauses: Sequence[Clause]) -> list[str] | None:
    """What must still be said in their place. None if only their own words can say it."""
    hints = []
    for constraint in (constraint for clause in clauses for constraint in clause.constraints):
        is_only_close = isinstance(constraint, TimeBound) and bool(constraint.says)
        is_consent = isinstance(constraint, OneOf) and isinstance(constraint.values[0], bool)
        if isinstance(constraint, Unenforced) or is_only_close:
            return None
        if isinstance(constraint, Pattern | OneOf) and not constraint.hint and not is_consent:
            return None
        if isinstance(constraint, Pattern | OneOf | Bound) and constraint.hint:
            hints.append(constraint.hint)
    return list(dict.fromkeys(hints))


def _cut(original: str, reading: Reading, is_carried: Callable[[Clause], bool], is_opening: bool) -> str:
    clauses = reading.clauses
    can_go = [bool(c.statement) and not c.is_fused and is_carried(c) and _hints([c]) == [] for c in clauses]
    if is_opening and not any(clause.kind == "other" for clause in clauses):
        can_go[0] = False  # it is all that says what the slot is
    text = original
    end = len(clauses)
    while end:
        start = end
        while start and can_go[start - 1] and (start == end or "(" not in reading.gap_before(start)):
            start -= 1
        if start < end and (span := _removable_span(reading, start, end)):
            rest = text[span[1] :]
            text = text[: span[0]] + (capitalised(rest) if span[0] == 0 and original[0].isupper() else rest)
        end = min(start, end - 1)
    return text


def _removable_span(reading: Reading, start: int, end: int) -> tuple[int, int] | None:
    """Clauses `start` to `end` with one of their separators, if the sentence reads well without them."""
    first, last = reading.clauses[start], reading.clauses[end - 1]
    before, behind = reading.gap_before(start), reading.gap_before(end)
    following = reading.clauses[end] if end < len(reading.clauses) else None
    if "(" in before and ")" in behind:
        return first.start - len(before) + len(
            before[: before.rindex("(")].rstrip()
        ), last.end + behind.index(")") + 1
    if reading.is_bracketed(first) != reading.is_bracketed(Clause("other", last.end, last.end)):
        return None
    leans_on_it = (
        following is not None
        and ")" not in behind
        and (
            "(" in behind
            or (following.kind == "other" and ";" not in behind)
            or after(r"e\.?g|i\.e|for|such|like|ex", reading.words_of(following), 0) is not None
        )
    )
    if leans_on_it:
        return None
    if start and "(" not in before:
        return first.start - len(before) + before.rfind(")") + 1, last.end
    return (first.start, following.start) if following and ")" not in behind else None


def _empty_headings(readings: Sequence[Reading], gone: set[Sentence]) -> set[Sentence]:
    """A heading such as "Rules:" goes with the last of its bullets."""
    empty = set()
    for position, reading in enumerate(readings[1:], start=1):
        bullets = []
        for later in readings[position + 1 :] if reading.text.endswith(":") else ():
            if not later.sentence.is_bullet:
                break
            bullets.append(later.sentence)
        if bullets and gone.issuperset(bullets):
            empty.add(reading.sentence)
    return empty
