"""What is left of a description once its rules are enforced."""

import re
from collections.abc import Callable, Sequence

from refactorer.english.descriptions import cues
from refactorer.english.descriptions.clauses import Clause, Reading
from refactorer.english.descriptions.constraints import Bound, OneOf, Pattern, TimeBound, Unenforced
from refactorer.english.patterns import after, mentions, phrase
from refactorer.english.sentences import Sentence, capitalised, rejoin

_LABEL = "rules?|constraints?|validation|note|important|limits?|range|requirements?"
_DEPENDENT_OPENING = r"e\.?g|i\.e|for|such|like|ex|which|with|without|that|this|these|those|there|neither|except|unless|or|then|too|also|if (?:not|so|it|they)"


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
        spent = [_is_spent(clause, is_carried) for clause in reading.clauses]
        if (
            position
            and any(spent)
            and all(
                is_spent or is_filler(reading, clause)
                for is_spent, clause in zip(spent, reading.clauses, strict=True)
            )
        ):
            hints = hints_for(reading.clauses)
            # What follows a value in brackets explains it, and the options do not.
            if drops_lists and "(" not in original and not re.search(r"[0-9] ?(?:is|=|-|:|for)", original):
                hints = []
            if hints == []:
                gone.add(sentence)
                continue
            if hints and len(short := ". ".join(hints)) < len(original):
                changed[sentence] = short
                continue
        changed[sentence] = _cut(
            original, reading, _spare_clauses(reading, is_carried, is_opening=not position)
        )
    gone |= _empty_headings(readings, gone)
    text = rejoin(description, [reading.sentence for reading in readings], changed, gone)
    if _without_lone_marks(description) == description:
        text = _without_lone_marks(text)
    body = text.rstrip()
    if body.endswith(":") and not description.rstrip().endswith(":"):
        body = body[:-1] + "."
    if hint:
        body += f"{'' if body.endswith(('.', '!', '?')) else '.'} {hint}."
    return body + text[len(text.rstrip()) :]


def _without_lone_marks(text: str) -> str:
    """Half of a pair that made text bold, whose other half went with a rule."""
    return re.sub(r"(?s)(\*\*(?=[^\s*]).{1,500}?(?<=\S)\*\*)|\*\*", lambda match: match[1] or "", text)


def hints_for(clauses: Sequence[Clause]) -> list[str] | None:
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


def _cut(original: str, reading: Reading, can_go: list[bool]) -> str:
    text, end = original, len(reading.clauses)
    while end:
        start = end
        while start and can_go[start - 1] and (start == end or _may_go_together(reading, start)):
            start -= 1
        if start < end and (span := _removable_span(reading, start, end)):
            first, last = (_past_markup(original, reading.offsets.before(each)) for each in span)
            rest = text[last:]
            if first == 0 and "(" in reading.gap_before(end):
                rest = rest.replace(")", "", 1)
            text = text[:first] + (capitalised(rest) if first == 0 and original[0].isupper() else rest)
        end = min(start, end - 1)
    return text


def _past_markup(original: str, offset: int) -> int:
    """What closes bold text or a link belongs to the words before it."""
    closing = re.compile(r"(?<=\S)(?:\*+(?!\w)|\]\([^()\s]*\))").match(original, offset)
    return closing.end() if closing else offset


def _may_go_together(reading: Reading, index: int) -> bool:
    """A rule in brackets goes with its brackets, before the one that they follow."""
    return "(" not in reading.gap_before(index) or "(" in reading.gap_before(index).replace(" ", "")[:-2]


def _spare_clauses(reading: Reading, is_carried: Callable[[Clause], bool], is_opening: bool) -> list[bool]:
    clauses = reading.clauses
    can_go = [_is_spent(each, is_carried) and hints_for([each]) == [] for each in clauses]
    for index, clause in enumerate(clauses):
        if is_filler(reading, clause):
            can_go[index] = can_go[index - 1] if index else any(can_go[1:2])
    if is_opening:
        can_go[0] = False  # it says what the slot is
    return can_go


def _is_spent(clause: Clause, is_carried: Callable[[Clause], bool]) -> bool:
    return clause.kind in ("rule", "refusal") and not clause.is_fused and is_carried(clause)


def is_filler(reading: Reading, clause: Clause) -> bool:
    """It means nothing without the rule beside it."""
    said = reading.words_of(clause)
    is_idle = clause.predicate is not None and not clause.predicate.holds and len(said.split()) < 6
    return clause.kind == "other" and (
        is_idle or phrase(f"{cues.FILLER}|{_LABEL}").fullmatch(said) is not None
    )


def _removable_span(reading: Reading, start: int, end: int) -> tuple[int, int] | None:
    """Clauses `start` to `end` with one of their separators, if the sentence reads well without them."""
    first, last = reading.clauses[start], reading.clauses[end - 1]
    before, behind = reading.gap_before(start), reading.gap_before(end)
    following = reading.clauses[end] if end < len(reading.clauses) else None
    if before.rfind("(") > before.rfind(")") and ")" in behind:
        return first.start - len(before) + len(
            before[: before.rindex("(")].rstrip()
        ), last.end + behind.index(")") + 1
    if reading.depth_at(first.start) != reading.depth_at(last.end):
        return None
    if following and ")" not in behind and not _stands_alone(reading, end, is_first=not start):
        return None
    if start and before.rfind("(") <= before.rfind(")"):
        is_bare_joint = following is None or behind.strip()
        return (first.start - len(before) + before.rfind(")") + 1, last.end) if is_bare_joint else None
    return (first.start, following.start) if following and ")" not in behind else None


def _stands_alone(reading: Reading, index: int, is_first: bool) -> bool:
    """Whether a clause makes the same sense without the one before it."""
    clause, gap = reading.clauses[index], reading.gap_before(index)
    said = reading.words_of(clause)
    if (
        clause.inherits_verb
        or mentions("or|nor|but|else|otherwise|as", gap)
        or after(_DEPENDENT_OPENING, said, 0)
    ):
        return False
    if "(" in gap:
        return is_first and index == len(reading.clauses) - 1 and len(said.split()) > 3
    if clause.kind != "other" or ";" in gap:
        return True
    has_verb = phrase(
        r"(?:\S+ ){1,4}?(?:is|are|has|have|can|will|must|do|does|gets?|needs?|\w{3,}s) \S+"
    ).match(said)
    return is_first and has_verb is not None and not mentions("so", gap)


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
