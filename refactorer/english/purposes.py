"""Reads a plugin's description: what it does, what it looks up, and what the user is told."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from refactorer.english.clauses import Clause, Kind
from refactorer.english.grammar import Part, parse, parses
from refactorer.english.sentences import Sentence, split_sentences
from refactorer.english.tokens import Token, words_of
from refactorer.english.vocabulary import first_phrase, phrase_at, phrases
from refactorer.english.words import singular


@lru_cache(maxsize=256)
def read_purpose(text: str) -> tuple[Clause, ...]:
    """Of "Closes a case and tells the user its number and owner": one `meaning` and two `told`.

    A phrase that `is_fused` is the heading of those after it. One that `is_guess` may leave things unsaid.
    """
    return tuple(
        each for at, sentence in enumerate(split_sentences(text)) for each in _clauses(sentence, not at)
    )


@lru_cache(maxsize=256)
def says_an_order(text: str) -> bool:
    """Whether it may say that the user sees one thing before another is done."""
    return any(first_phrase("SAYS_AN_ORDER", words_of(each.tokens)) for each in split_sentences(text))


def _clauses(sentence: Sentence, is_first: bool) -> list[Clause]:
    found: list[Clause] = []
    for joint, tokens in _segments(sentence.tokens):
        previous = found[-1] if found else None
        blank = Clause(Kind.meaning, sentence, tokens, joint)
        is_later = any(each.kind is Kind.told and each.tokens for each in found[-2:-1])
        opens_a_list = previous is not None and _is_a_heading(previous, joint, is_later)
        if telling := min(
            parses("purpose", "telling", tokens), key=lambda each: bool(each.get("job")), default=None
        ):
            found += _told(blank, telling)
        elif previous is None or _is_a_predicate(tokens):
            looks_up = is_first and previous is None and singular(tokens[0].word) in phrases("READING_VERB")
            start = looks_up * (1 + (words_of(tokens[1:2]) == ("up",)))
            found += [
                replace(blank, kind=Kind.looked_up, tokens=tokens[start:]) if looks_up else blank
            ] * bool(tokens[start:])
        elif previous.kind is Kind.told or (previous.kind is Kind.looked_up and opens_a_list):
            found[-1] = replace(previous, is_fused=opens_a_list or previous.is_fused)
            is_open = not phrases("LEAVES_OPEN").isdisjoint(joint)
            found.append(
                replace(
                    blank,
                    kind=Kind.told,
                    inherits_verb=bool(previous.tokens),
                    is_guess=is_open or bool(first_phrase("LEAVES_OPEN", blank.words)),
                )
            )
        else:
            found.append(replace(blank, kind=previous.kind))
    return [each for each in found if each.tokens]


def _is_a_heading(previous: Clause, joint: Sequence[str], is_later: bool) -> bool:
    """Whether the last clause names the record, and what follows are its fields."""
    words = ("with", "by", "including") if not (is_later and phrase_at("QUESTION", previous.words)) else ()
    return not previous.inherits_verb and not {":", "-", "(", *words}.isdisjoint(joint)


def _told(blank: Clause, telling: Part) -> Iterator[Clause]:
    rest = blank.tokens[len(telling.tokens) :]
    if phrase_at("GRANTED", words_of(rest)):  # "gives the user access"
        yield blank
        return
    if telling.get("job"):
        yield replace(blank, tokens=tuple(telling["job"].tokens))
    # "Use when they ask why it failed" says what the plugin is for, and not all that it says.
    is_a_topic = bool(telling.get("job"))
    if question := telling.get("ASKS_WHAT"):
        rest = (*question.tokens, *rest)
    yield replace(
        blank,
        kind=Kind.told,
        tokens=rest,
        is_guess=is_a_topic or bool(first_phrase("LEAVES_OPEN", words_of(rest))),
    )


def _is_a_predicate(tokens: Sequence[Token]) -> bool:
    found = next(parses("purpose", "predicate", tokens), None)
    return found is not None and (
        bool(found.get("CAN")) or singular(found["VERB"].words[0]) != found["VERB"].words[0]
    )


def _segments(tokens: Sequence[Token]) -> Iterator[tuple[tuple[str, ...], tuple[Token, ...]]]:
    """The words between joints, each with the joint before it. A gloss such as "(hours or days)" is passed over."""
    words, at, start = words_of(tokens), 0, 0
    joint: tuple[str, ...] = ()
    while at <= len(tokens):
        gloss = parse("purpose", "gloss", tokens[at : at + 5]) if words[at : at + 1] == ("(",) else None
        own = phrase_at("PARTS_A_PURPOSE", words, at).split() or [
            each for each in words[at : at + 1] if each == ","
        ]
        is_a_tail = own == ["with"] and words[at + 1 : at + 2] in (
            (),
            (",",),
            ("and",),
            ("it",),
            ("us",),
            ("them",),
        )  # "to sign in with"
        is_a_hyphen = own == ["-"] and not tokens[at].gap
        if at < len(tokens) and (not own or is_a_tail or is_a_hyphen):
            at += 1
            continue
        if start < at:
            yield joint, tuple(tokens[start:at])
            joint = ()
        joint += () if gloss else tuple(own)
        at = start = at + (len(gloss.tokens) if gloss else len(own) or 1)
