"""Finds the sentences of a description that were not accounted for. Any of them may be an exception to a rule."""

import re
from collections.abc import Sequence

from refactorer.english.descriptions.clauses import Clause, Reading
from refactorer.english.descriptions.constraints import Bound, OneOf, Pattern
from refactorer.english.descriptions.leads import own_words_in
from refactorer.english.descriptions.list_doubts import holds_a_choice
from refactorer.english.descriptions.residue import is_filler
from refactorer.english.descriptions.topic import PRELIMINARY, TIME_WORDS, Topic
from refactorer.english.patterns import after, phrase
from refactorer.english.sentences import masked
from refactorer.english.words import nouns, singular, words

# It turns the user's words into a value, and so leaves the rules on that value as they are.
_CONVERSION = r"if (?:the user|they) says? \"[^\"]*\", (?:calculate|convert|work out) the (?P<subject>\w+)"
_LONGEST_UNIT = 3  # words, as in "in US dollars"


def unaccounted(
    topic: Topic, readings: Sequence[Reading], understood: Sequence[tuple[int, int]]
) -> list[str]:
    """`understood` holds the spans that were read as something other than rules, such as a default."""
    return [
        " ".join(topic.written[reading.sentence.start : reading.sentence.end].split())
        for reading in readings
        if not _is_a_conversion(topic, reading)
        and not all(
            _lies_in(reading.span_of(clause), understood) or _is_accounted_for(topic, reading, index)
            for index, clause in enumerate(reading.clauses)
        )
    ]


def _lies_in(span: tuple[int, int], others: Sequence[tuple[int, int]]) -> bool:
    return any(start <= span[0] and span[1] <= end for start, end in others)


def _is_a_conversion(topic: Topic, reading: Reading) -> bool:
    match = phrase(_CONVERSION).fullmatch(reading.text)
    return match is not None and topic.is_called(match["subject"].lower())


def _is_accounted_for(topic: Topic, reading: Reading, index: int) -> bool:
    clause = reading.clauses[index]
    said = reading.words_of(clause)
    if clause.kind == "aside":
        # Of several bare examples, only the first is tried against the rule.
        return re.search(r"\w(?:,| or| and) +[^\s`'\"]", masked(said)) is None
    if reading.is_opening(index) or clause.kind == "refusal":
        return True
    if clause.kind == "rule":
        lists = [each for each in clause.constraints if isinstance(each, OneOf)]
        is_whole = all(holds_a_choice(topic, each) for each in lists) if lists else not clause.is_fused
        is_guess = any(isinstance(each, Bound | OneOf) and each.is_guess for each in clause.constraints)
        return is_whole and not is_guess and not _speaks_of_several(topic, reading, clause)
    is_a_unit = topic.is_numeric and reading.previous is None and after("in", said, 0) is not None
    return (
        is_filler(reading, clause)
        or phrase(PRELIMINARY).fullmatch(said) is not None
        or (is_a_unit and len(said.split()) <= _LONGEST_UNIT)
    )


def _speaks_of_several(topic: Topic, reading: Reading, clause: Clause) -> bool:
    """In a slot that holds one text, "Codes must be ..." may be about the codes within it."""
    lead = reading.lead_of(clause)
    plurals = {singular(word) for word in words(lead) if singular(word) != word}
    is_one_text = topic.kind == "text" and not topic.is_list
    is_of_one_item = any(
        isinstance(each, OneOf) or (isinstance(each, Pattern) and not each.forbidden)
        for each in clause.constraints
    )
    return is_one_text and (
        (is_of_one_item and topic.is_plural)
        or any(word in plurals and word not in words(topic.name) for word in own_words_in(lead))
    )


def share_in(topic: Topic, reading: Reading) -> str:
    """ "per person", if the sentence says that and the slot's own words do not."""
    shares = phrase(r"(?<!as\s)per (?!(?:\w+ )?policy)(\w+)").finditer(reading.text)
    own = {*topic.meaning_words, "page", "request", "order", "call"}  # the value is for one of these
    return next((each[0].strip() for each in shares if singular(each[1].lower()) not in own), "")


def is_about_a_part(topic: Topic, reading: Reading, clause: Clause) -> bool:
    """Whether the clause speaks of dates or times, and the slot holds more than one of them."""
    lead = reading.lead_of(clause)
    subject = [word for word in words(lead) if singular(word) in TIME_WORDS]
    if not subject or topic.is_list or reading.previous is None:
        return False
    if singular(subject[0]) != subject[0] or after("any|all|each|every", lead, 0):
        is_a_range = "and" in topic.own_words or nouns(topic.name)[-1:] != words(topic.name)[-1:]
        return is_a_range or not topic.is_named_for_time
    return not topic.is_named_for_time
