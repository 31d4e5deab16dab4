"""Clauses that only turn down what the rules elsewhere do not allow: "otherwise, ask again"."""

import re
from collections.abc import Sequence

from refactorer.english.descriptions import cues
from refactorer.english.descriptions.clauses import Clause, Reading
from refactorer.english.descriptions.leads import unknown_words
from refactorer.english.descriptions.topic import Topic
from refactorer.english.patterns import after, mentions, phrase

_KNOWN = f"{cues.REFUSED}|{cues.CLOSING}|{cues.THE_REST}|ask\\w*|prompt\\w*|tell\\w*|giving|mak(?:e|ing)"


def mark_refusals(topic: Topic, readings: Sequence[Reading]) -> None:
    for position, reading in enumerate(readings):
        clauses, start = reading.clauses, 0 if position else 1
        while start < len(clauses) and reading.is_opening(start):
            start += 1
        while start < len(clauses):
            end = start
            while end < len(clauses) and _is_about_refusing(topic, reading, clauses[end]):
                end += 1
            while end > start and not mentions(
                f"{cues.REFUSED}|{cues.CLOSING}|else", reading.words_of(clauses[end - 1])
            ):
                end -= 1
            while start < end - 1 and not mentions(f"{_KNOWN}|if|when", reading.words_of(clauses[start])):
                start += 1
            follows_one = position > 0 and readings[position - 1].clauses[-1].kind == "refusal"
            if end > start and _refuses_the_rest(reading, start, end, follows_one):
                for clause in clauses[start:end]:
                    clause.kind, clause.inherits_verb = "refusal", clause is not clauses[start]
            start = max(end, start + 1)


def _is_about_refusing(topic: Topic, reading: Reading, clause: Clause) -> bool:
    said = reading.words_of(clause)
    if clause.predicate or clause.kind != "other" or re.search(r"[0-9`\"@_]|\w\.\w", said):
        return False
    if mentions(f"{cues.NOTICE_OF_REFUSAL}|did", said):
        return False
    unknown = unknown_words(topic, phrase(_KNOWN).sub(" ", said))
    if unknown and mentions("one of them|spaces?|symbols|today", said):
        return False  # a rule of its own, as "the host must be one of them" is
    unknown = [word for word in unknown if word not in cues.REFUSAL_WORDS]
    # An unknown word in a condition may be a rule of its own: "if it is not approved".
    is_vague = mentions("else|others?|outside|another|different", said)
    return len(unknown) <= (is_vague or not after("if|when", said, 0)) and not mentions(
        cues.HANDLING + "|without", phrase("returned|need to").sub("", said)
    )


def _refuses_the_rest(reading: Reading, start: int, end: int, follows_one: bool) -> bool:
    clauses = reading.clauses
    said = reading.text[clauses[start - 1].end if start else 0 : clauses[end - 1].end]
    if mentions(rf"(?<!if\s)(?:not|never) (?:be )?(?:{cues.REFUSING}|ask|prompt)", said):
        return False
    if not mentions(
        f"{cues.REFUSED}|{cues.CLOSING}", phrase(r"(?<=\w\s)if (?:\w+ ){1,3}not \w+$").sub("", said)
    ):
        return False
    earlier = clauses[:start]
    if any(after("if|when", reading.words_of(each), 0) and not each.predicate for each in earlier):
        return False
    is_of_the_rest = mentions(
        f"{cues.THE_REST}|{cues.CLOSING}",
        phrase(r"not (?:be )?(?:accept|allow)\w*|for another|more time|once more").sub("", said),
    )
    goes_on = follows_one and not start and not mentions("will be|did|was", said)
    return is_of_the_rest or goes_on or bool(earlier and earlier[-1].predicate)
