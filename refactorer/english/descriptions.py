"""Reads a slot's description as clauses. From each place, the longest run of words that fits the grammar is one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from refactorer.english import limits, shapes
from refactorer.english.clauses import Clause, Kind
from refactorer.english.constraints import Bound, Constraint, Predicate
from refactorer.english.grammar import LONGEST_CLAUSE, Meanings, Part, Unreadable, parse, parses
from refactorer.english.sentences import Sentence, split_sentences
from refactorer.english.tokens import Token, words_of, written
from refactorer.english.vocabulary import first_phrase, phrase_at, phrases

# By the grammar's name for them.
_PREDICATES: dict[str, Callable[[Part], Predicate]] = {
    **dict.fromkeys(("limit", "extreme", "capacity"), limits.limit),
    **dict.fromkeys(("range", "either"), limits.range_),
    **dict.fromkeys(("choice", "bare_choice"), shapes.choice),
    **{
        each.__name__.rstrip("_"): each
        for family in (
            (limits.size, limits.window, limits.recent, limits.era, limits.notice, limits.sign, limits.empty),
            (limits.multiple, limits.both_ends, limits.type_, shapes.truth, shapes.format_, shapes.template),
            (shapes.affix, shapes.shape, shapes.groups, shapes.only, shapes.edge, shapes.contains),
            (shapes.case, shapes.domain),
        )
        for each in family
    },
}
_RULES = ("rule", "allowed", "described", "opening", "embedded", "loosely_required", "loosely_denied")
_KINDS = {"list_heading": Kind.filler, "refusal": Kind.requirement}
_VALUES = {
    "special": ("marker",),
    "default": ("default_value",),
    "example": ("instance",),
    "conversion": ("result", "NUMBER", "QUOTE", "CODE"),
}
_MARKS = frozenset([",", ";", ":", "(", ")", "-", "->", "=>", "?", "!", ".", "...", "|"])
_ENDS_UNREAD_WORDS = _MARKS | {"and", "but", "so", "because", "["}
_BEFORE_THE_OPENING = (Kind.optional, Kind.filler)
_WITH_A_REASON = ("because", "since", "as", "so")


@lru_cache(maxsize=256)
def read_description(text: str) -> tuple[Clause, ...]:
    clauses: list[Clause] = []
    sentences, at, is_opening = split_sentences(text), 0, True
    while at < len(sentences):
        found = list(_clauses(sentences[at], is_opening))
        is_a_title = (
            at == 0
            and sentences[0].stop - sentences[0].end < 3
            and len(sentences[0].tokens) <= 3
            and text[sentences[0].end - 1 : sentences[0].stop].strip("*")[-1:] != "."
        )
        is_opening &= (is_a_title and not any(each.is_bullet for each in sentences[1:2])) or all(
            each.kind in _BEFORE_THE_OPENING or each.words[0] in phrases("REQUIRED") for each in found
        )
        at += 1
        if (
            found
            and sentences[at - 1].stop == sentences[at - 1].end
            and (listing := _listed_below(found[-1], sentences, at))
        ):
            whole, at = listing
            found = [*(replace(each, sentence=whole.sentence) for each in found[:-1]), whole]
        clauses += found
    return tuple(clauses)


def _clauses(sentence: Sentence, is_opening: bool) -> Iterator[Clause]:
    tokens, words = sentence.tokens, words_of(sentence.tokens)
    at, previous = 0, None
    while at < len(tokens):
        start = at
        while at < len(tokens) and (words[at] in _MARKS or (start and words[at] in phrases("JOINING"))):
            at += 1
        if at == len(tokens):
            return
        blank = Clause(Kind.unread, sentence, tokens[at : at + LONGEST_CLAUSE + 1], words[start:at])
        is_first = is_opening and (previous is None or previous.kind in _BEFORE_THE_OPENING)
        found = _opening(blank) if is_first else [_later(blank, previous, is_opening)]
        yield from found
        at, previous = at + sum(len(each.tokens) for each in found), found[-1]


def _later(blank: Clause, previous: Clause | None, is_in_the_opening: bool) -> Clause:
    found = _longest(blank, "clause", previous)
    if found and found.kind is Kind.requirement and not phrases("NOT") & set(found.words):
        return _longest(blank, "loose", None) or found
    if found:
        return found
    clause = _up_to_a_mark(blank)
    if previous and clause.joint == ("(",) and clause.words in (("<code>",), ("<date>",)):
        return replace(clause, kind=Kind.example, values=(clause.tokens,))
    # In "never guess it, it is often stale", the last words say why.
    gives_a_reason = (
        previous is not None
        and previous.kind in (Kind.behaviour, Kind.never_infers)
        and clause.joint in ((",",), ("-",))
    )
    if (
        gives_a_reason
        and clause.words[0] in phrases("PRONOUN", "USER")
        and parse("description", "reason", clause.tokens)
    ):
        return replace(clause, kind=Kind.meaning)
    return _other(blank, is_in_the_opening)


def _longest(blank: Clause, rule: str, previous: Clause | None) -> Clause | None:
    for part in parses("description", rule, blank.tokens, rule_meanings()):
        if _may_end_at(blank.tokens, len(part.tokens), part.name in _RULES):
            with suppress(Unreadable):
                return _clause(replace(blank, tokens=tuple(part.tokens)), part, previous)
    return None


def _may_end_at(tokens: Sequence[Token], at: int, is_a_rule: bool) -> bool:
    words = words_of(tokens)
    if at == len(words) or words[at - 1] in (")", "]", ":") or words[at] in phrases("JOINING"):
        return True
    if words[at] in _MARKS:
        if words[at] == ":" and words[at - 1] in phrases("EXTREME"):
            return False  # "Minimum: 10 Maximum: 150"
        return words[at] != "-" or bool(tokens[at].gap)
    return bool(phrase_at("FOR_EXAMPLE", words, at)) or (
        is_a_rule and words[at] in ("max", "maximum")
    )  # "min 1 max 3"


def _other(blank: Clause, is_in_the_opening: bool) -> Clause:
    """The words up to the next mark. A reason or a part of the opening is plain meaning, unless it may widen a rule."""
    clause, joint = _up_to_a_mark(blank), set(blank.joint)
    if is_in_the_opening and clause.words[0] in ("in", "as") and (rule := _longest(blank, "embedded", None)):
        return rule
    is_a_reason = not joint.isdisjoint(_WITH_A_REASON)
    is_a_condition = phrase_at("GOVERNS", clause.words) and not (
        ")" in joint or "which" in clause.words[:2] or clause.words[0] == "in"
    )
    if (
        (is_a_reason or is_in_the_opening)
        and not (is_a_condition or joint & {"or", "but"})
        and parse("description", "reason", clause.tokens)
    ):
        return replace(clause, kind=Kind.meaning)
    loose = None if is_a_reason or joint & {"or", "but"} else _longest(blank, "loose", None)
    return loose or clause


def _up_to_a_mark(blank: Clause) -> Clause:
    ends = (
        at
        for at, each in enumerate(blank.tokens)
        if at and each.word in _ENDS_UNREAD_WORDS and (each.word != "-" or each.gap)
    )
    end = next(ends, None)
    return replace(blank, tokens=blank.tokens[:end])


def _opening(blank: Clause) -> list[Clause]:
    """The first words say what the slot is, so they stay even where they hold a rule."""
    found = _longest(blank, "clause", None)
    # In "Subject of the sign request email", "request" is no verb.
    is_a_title = (
        found
        and found.subject
        and not any(first_phrase(each, found.words) for each in ("MUST", "CAN", "IS", "EXTREME"))
        and ":" not in found.words
    )
    is_a_noun = is_a_title or (
        found and found.kind is Kind.default and {"is", "to", ":", "="}.isdisjoint(found.words[:4])
    )  # "Default printer"
    if (
        not found
        or is_a_noun
        or found.kind in (Kind.meaning, Kind.behaviour, Kind.special, Kind.example, Kind.conversion)
        or (found.kind is Kind.rule and not found.constraints)
    ):
        found = _longest(blank, "opening", None)
    if found:
        return [replace(found, is_fused=found.kind is Kind.rule)]
    clause = _up_to_a_mark(blank)
    if phrase_at("GOVERNS", clause.words) and clause.words[0] not in ("when", "where"):
        return [clause]
    for at, word in enumerate(clause.words):
        rest = replace(blank, tokens=blank.tokens[at:], joint=())
        start = (
            "embedded"
            if word in phrases("EMBEDS")
            else "clause"
            if phrase_at("INTERRUPTS", clause.words, at)
            else ""
        )
        if (
            at
            and start
            and (inner := _longest(rest, start, None))
            and inner.kind in (Kind.rule, Kind.example)
        ):
            return [
                replace(clause, kind=Kind.meaning, tokens=clause.tokens[:at]),
                replace(inner, is_fused=True),
            ]
    is_a_demand = not phrases("MUST").isdisjoint(clause.words[:4]) and not phrases("VALUE_TOKEN").isdisjoint(
        clause.words
    )
    return [clause if is_a_demand else replace(clause, kind=Kind.meaning)]


def _clause(clause: Clause, part: Part, previous: Clause | None) -> Clause:
    subjects = [
        each for holder in (part, *part.all("situation"), *_offenders(part)) for each in holder.all("subject")
    ]
    clause = replace(clause, subject=tuple(word for each in subjects for word in each.words))
    if (
        part.name == "special"
        and part["marker"].get("letters")
        and (written(clause.tokens).isupper() or clause.words[1] == "is")
    ):
        raise Unreadable  # "EU is different" names no value
    if part.name == "special" and "is not" in " ".join(clause.words[:3]):
        raise Unreadable
    if part.name == "ask_again":
        return replace(clause, kind=Kind.ask_again, constraints=_demanded(part))
    if part.name in _RULES:
        return _rule(clause, part, previous)
    values = tuple(tuple(each.tokens) for each in part.all(*_VALUES.get(part.name, ())))
    if part.name == "routing":
        return replace(clause, kind=Kind.behaviour, subject=(), values=tuple(_routed_values(part)))
    return replace(clause, kind=_KINDS.get(part.name) or Kind[part.name], values=values)


def _routed_values(routing: Part) -> Iterator[tuple[Token]]:
    """ "Over 500 needs approval" says that 501 is a good value."""
    for each in routing.all("limit", "threshold"):
        if not each.get("amount"):
            raise Unreadable
        number = each["amount"]["number"].tokens[0]
        (bound,) = (limits.limit(each).holds or ()) if each.name == "limit" else (None,)
        step = (1 if bound.side == "min" else -1) if isinstance(bound, Bound) and bound.strict else 0
        yield (replace(number, word="<number>", value=number.value + step),)


def rule_meanings() -> Meanings:
    return {
        **_PREDICATES,
        "character": shapes.character_class,
        "test": _all_of,
        "value": shapes.check_value,
        "letters": _check_capitals,
        "calm": _check_calm,
        "news": _check_calm,
        "occasion": _check_occasion,
        "ask_again": _demanded,
        **dict.fromkeys(_RULES, _stated),
    }


def _check_capitals(letters: Part) -> None:
    if not letters.written.isupper() or letters.words[0] in phrases("CASE", "EACH"):
        raise Unreadable


def _check_calm(words: Part) -> None:
    """A lone capital, as in "the V on visitor badges", is a part of a value."""
    if any(
        len(each.text) == 1 and each.text.isupper() and each.word not in ("a", "i") for each in words.tokens
    ):
        raise Unreadable


def _check_occasion(occasion: Part) -> None:
    """ "For SCTASK tickets, ..." shows a value that the rule may not know."""
    if (
        any(each.text.isupper() and each.word != "i" for each in occasion.tokens)
        and not occasion.written.isupper()
    ):
        raise Unreadable


def _stated(part: Part) -> Predicate:
    """What a rule demands, given its verb."""
    if part.get("denied") or part.name == "loosely_denied":
        return Predicate(_denied(_predicates(part["tests"]) if part.get("tests") else [_all_of(part)]))
    test = part.get("test") or part
    found = _all_of(test)
    if found.holds is None or _is_no_demand(part, test, found):
        raise Unreadable
    has_a_verb = part.name in ("allowed", "embedded", "described") or bool(
        part.get("required", "permitted", "MUST")
    )
    return replace(found, stands_alone=found.stands_alone or has_a_verb)


def _is_no_demand(part: Part, test: Part, found: Predicate) -> bool:
    """Whether this verb and this test say something else than a rule when they are put together."""
    words, is_passive = part.words, part.name == "allowed"
    if is_passive and "will" in words and not part.get("ALLOWED"):
        return True  # "up to 100 will be returned" says what happens
    if test.get("choice", "bare_choice"):
        # "Values include a and b" is no whole list, and "either `a` or `b` is required" names other slots.
        return not {"include", "contain"}.isdisjoint(words) or (
            is_passive and bool("required" in words or part.get("MUST"))
        )
    if (part.get("permitted") or is_passive) and not (
        found.is_exhaustive or "only" in words or "required" in words
    ):
        return True  # "can be negative"
    if test.get("size") and not found.stands_alone:
        return {"length", "exactly"}.isdisjoint(words)  # "the ground floor is 0"
    return bool(first_phrase("A_SUM", words)) and not part.get("permitted")


def _rule(clause: Clause, part: Part, previous: Clause | None) -> Clause:
    stated = _stated(part)
    is_bare = part.name == "rule" and not part.get("required", "permitted", "denied", "subject")
    before = previous if is_bare and previous and previous.kind is Kind.rule else None
    # After "must not be over 5 and", it cannot be told whether "under 2" is denied too.
    inherits = before is not None and phrases("NOT").isdisjoint(before.words[:3]) and not stated.is_exhaustive
    is_a_list = (
        stated.is_exhaustive
        and previous is not None
        and previous.kind is Kind.meaning
        and clause.joint[-1:] != ("and",)
        and not previous.tokens[-1].is_quoted
    )
    is_alone = (
        previous is None
        and clause.tokens == clause.sentence.tokens
        and is_bare
        and bool(part["test"].get("limit"))
    )
    goes_on_unread = (
        is_bare
        and previous is not None
        and previous.kind is Kind.unread
        and bool(part["test"].get("only", "bare_choice", "size", "shape") or "(" in clause.joint)
    )
    if (
        not (stated.stands_alone or inherits or is_a_list or is_alone)
        or clause.joint[-1:] in (("or",), ("nor",))
        or goes_on_unread
    ):
        raise Unreadable
    return replace(
        clause,
        kind=Kind.rule,
        subject=(*clause.subject, *stated.subject) or (before.subject if before else ()),
        scope=tuple(word for each in _within(part, "per") for word in each.words[1:]),
        constraints=stated.holds or (),
        is_fused=stated.is_glossed or part.name not in ("rule", "allowed", "described"),
        inherits_verb=inherits and not stated.stands_alone,
        is_guess=part.name.startswith("loosely")
        or (is_bare and previous is not None and previous.kind is Kind.behaviour),
    )


def _within(part: Part, name: str) -> Iterator[Part]:
    for each in part.parts:
        yield from [each] if each.name == name else _within(each, name)


def _predicates(tests: Part) -> list[Predicate]:
    return [_all_of(each) for each in tests.all("test")]


def _all_of(part: Part) -> Predicate:
    """As in "a whole number between 1 and 5". The last part says most."""
    *leading, last = (_PREDICATES[each.name](each) for each in part.parts if each.name in _PREDICATES)
    if not leading:
        return last
    holds = (
        None
        if any(each.holds is None for each in (*leading, last))
        else tuple(constraint for each in (*leading, last) for constraint in each.holds or ())
    )
    is_only_a_type = all(each.name == "type" and not each.get("sign") for each in part.parts[:1])
    return replace(
        last,
        holds=holds,
        fails=last.fails if is_only_a_type else None,
        stands_alone=last.stands_alone or any(each.stands_alone for each in leading),
    )


def _denied(predicates: Sequence[Predicate]) -> tuple[Constraint, ...]:
    if any(each.fails is None for each in predicates):
        raise Unreadable
    return tuple(constraint for each in predicates for constraint in each.fails or ())


def _offenders(part: Part) -> list[Part]:
    return [each for holder in (part, *part.all("situation")) for each in holder.all("offender")]


def _demanded(part: Part) -> tuple[Constraint, ...]:
    """The opposite of what is refused. Nothing, if that is only "anything else"."""
    named = (each for each in _offenders(part) if not each.get("VAGUE"))
    return tuple(constraint for each in named for constraint in _opposite_of(each, part))


def _opposite_of(offender: Part, part: Part) -> tuple[Constraint, ...]:
    predicates = _predicates(offender["tests"]) if offender.get("tests") else [_all_of(offender)]
    if not any(each.get("NOT", "OUTSIDE") for each in (offender, *part.all("situation"))):
        return _denied(predicates)
    if len(predicates) > 1 or predicates[0].holds is None:
        raise Unreadable
    return predicates[0].holds


def _listed_below(heading: Clause, sentences: Sequence[Sentence], start: int) -> tuple[Clause, int] | None:
    """One clause for a heading such as "One of:" and the bullets under it, and the sentence after them."""
    lead = parse("description", "heading_line", heading.tokens)
    if lead is None or heading.constraints:
        return None
    entries: list[Part] = []
    end, is_glossed = start, False
    has_bullets = any(each.is_bullet for each in sentences[start : start + 1])

    def is_an_entry(line: Sentence) -> bool:
        is_short = line.starts_a_line and line.stop == line.end and len(line.tokens) <= 3
        return line.is_bullet if has_bullets else is_short

    while end < len(sentences) and (
        is_an_entry(sentences[end]) or (entries and has_bullets and not sentences[end].starts_a_line)
    ):
        tokens = sentences[end].tokens
        entry = parse("description", "entry", tokens)
        if is_an_entry(sentences[end]):
            if entry is None:
                return None
            entries.append(entry["value"])
        is_glossed |= (
            entry is None
            or not is_an_entry(sentences[end])
            or len(entry["value"].parts[0].tokens) < len(tokens)
        )
        end += 1
    try:
        choice = shapes.listed_values(entries)
    except Unreadable:
        return None
    last = sentences[end - 1]
    whole = replace(heading.sentence, end=last.end, stop=last.stop)
    tokens = (*heading.tokens, *(token for each in sentences[start:end] for token in each.tokens))
    subject = tuple(
        word for holder in (lead, lead["list_lead"]) for each in holder.all("subject") for word in each.words
    )
    return Clause(Kind.rule, whole, tokens, heading.joint, subject, (), (choice,), is_fused=is_glossed), end
