"""Reads a description as sentences of clauses, each with at most one predicate."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from refactorer.english.descriptions.choices import HEADING, glossed_list
from refactorer.english.descriptions.constraints import Constraint, Predicate
from refactorer.english.descriptions.predicates import find_predicates
from refactorer.english.descriptions.spelling import respelled
from refactorer.english.descriptions.topic import PRELIMINARY, Topic
from refactorer.english.patterns import after, phrase
from refactorer.english.sentences import Sentence, masked, split_sentences
from refactorer.english.words import words
from refactorer.source.splices import OffsetMap

_MARK = r"[,;](?![0-9])|:(?=\s|$)|[()—?]|(?<=\s)[-–/*]+(?=\s)|[-=]>|(?<=\s)=(?=\s)"
_JOINING = r"(?:and|but|so|because|since|nor|else|otherwise)"
_SEPARATOR = re.compile(
    rf"(?:\s*(?:{_MARK}))+\s*(?:(?:{_JOINING}|as(?= are| is))\s+)?|(?<!thing)(?<!where)\s+{_JOINING}\s+"
    r"|\s+(?=or\s+(?:0|-1)\s+(?:for|to|if)\b|except\b|unless\b)",
    re.IGNORECASE,
)
_VALUE = r"(?:`[^`]*`|\"[^\"]*\"|'[^']*'|[$€£]?[-\w:/.+]+%?(?: (?!and\b)\w+s| percent)?)"
_ASIDE = (
    rf"(?:if (?:omitted|not (?:set|given|specified|provided)),? )?(?:(?:the|it) )?defaults?(?: value)?(?: (?:is|to|of)|~[:=])?~{_VALUE}"
    r"|optional|required|if (?:defined|set|specified|provided|given)|(?:e\.?g\.?|i\.e\.|for (?:example|instance)|examples?~:|ex[.:]|such as|like)(?:(?!\s*\((?:max|min|must|up to|[0-9-]+ char))(?:[^()]|\([^()]*\)))*"
)
_WORD_IN_BRACKETS = re.compile(r"(?<=the )\([a-z]+\)(?= [a-z])", re.IGNORECASE)
_LONGEST_SENTENCE = 600


@dataclass
class Clause:
    start: int  # offsets are into the respelled sentence
    end: int
    # An aside is a default or an example. A refusal turns down what the rules elsewhere do not allow.
    kind: Literal["rule", "refusal", "aside", "other"] = "other"
    predicate: Predicate | None = None
    predicate_start: int = 0
    constraints: tuple[Constraint, ...] = ()
    is_fused: bool = False  # it says more than its rule, so its words stay
    inherits_verb: bool = False  # it takes its verb from the clause before


@dataclass
class Reading:
    sentence: Sentence
    text: str  # respelled
    offsets: OffsetMap
    previous: "Reading | None" = None  # None for the sentence that says what the slot is
    clauses: list[Clause] = field(default_factory=list)

    def words_of(self, clause: Clause) -> str:
        return self.text[clause.start : clause.end]

    def span_of(self, clause: Clause) -> tuple[int, int]:
        """In the description as it is written."""
        return self.sentence.start + self.offsets.before(
            clause.start
        ), self.sentence.start + self.offsets.before(clause.end)

    def lead_of(self, clause: Clause) -> str:
        return self.text[clause.start : clause.predicate_start]

    def tail_of(self, clause: Clause) -> str:
        return self.text[clause.predicate.end : clause.end] if clause.predicate else ""

    def joint(self, index: int) -> str:
        """The word, or else the mark, that joins a clause to the one before."""
        gap = self.gap_before(index).lower() if index <= len(self.clauses) else ""
        return next(iter(words(gap)), gap.strip())

    def is_opening(self, index: int) -> bool:
        """Whether the clause is still part of the first words, which say what the slot is."""
        return self.previous is None and all(
            each.kind == "aside" or (each.kind == "other" and self.joint(position + 1) in ("and", ""))
            for position, each in enumerate(self.clauses[:index])
        )

    def gap_before(self, index: int) -> str:
        """The separator before a clause, or with the last index plus one, after them all."""
        start = self.clauses[index - 1].end if index else 0
        return self.text[start : self.clauses[index].start if index < len(self.clauses) else None]

    def depth_at(self, offset: int) -> int:
        before = masked(self.text)[:offset]
        return before.count("(") - before.count(")")


def split_description(topic: Topic) -> list[Reading]:
    readings: list[Reading] = []
    listing = glossed_list(topic)
    for sentence in _with_listed_values(topic.written, split_sentences(topic.written)):
        reading = Reading(sentence, *respelled(topic.written[sentence.start : sentence.end]))
        reading.previous = next(
            (each for each in reversed(readings) if not phrase(PRELIMINARY).fullmatch(each.text)), None
        )
        readings.append(reading)
        if listing and sentence.start < listing.end and listing.start < sentence.end:
            reading.clauses = [
                Clause(0, len(reading.text), "rule", constraints=(listing.choice,), is_fused=True)
            ]
        elif len(reading.text) > _LONGEST_SENTENCE:
            reading.clauses = [Clause(0, len(reading.text))]
        else:
            reading.clauses = list(_clauses(topic, reading.text))
    return readings


def _with_listed_values(text: str, sentences: list[Sentence]) -> list[Sentence]:
    """A heading such as "One of:" makes one sentence with the bullets under it."""
    joined: list[Sentence] = []
    is_listing = False
    for sentence in sentences:
        if is_listing and sentence.is_bullet:
            joined[-1] = Sentence(joined[-1].lead, joined[-1].start, sentence.end, sentence.stop)
            continue
        is_listing = phrase(rf"(?:{HEADING})$").search(text[sentence.start : sentence.end]) is not None
        joined.append(sentence)
    return joined


def _clauses(topic: Topic, text: str) -> Iterator[Clause]:
    outline = _WORD_IN_BRACKETS.sub(lambda match: "x" * len(match[0]), masked(text))
    ahead = list(find_predicates(topic, text))
    opening = _SEPARATOR.match(outline)
    position = opening.end() if opening and not (ahead and ahead[0][0] < opening.end()) else 0
    while position < len(text):
        ahead = [each for each in ahead if each[0] >= position]
        aside_end = after(_ASIDE, text, position)
        if aside_end and (not outline[aside_end:].strip() or _SEPARATOR.match(outline, aside_end)):
            clause = Clause(position, aside_end, "aside")
        else:
            clause = _clause_at(outline, position, ahead)
        yield clause
        separator = _SEPARATOR.match(outline, clause.end) or re.compile(r"\s*(?:or\s+)?", re.I).match(
            outline, clause.end
        )
        position = separator.end() if separator else len(text)
        position = min([position, *(start for start, _ in ahead if start >= clause.end)])


def _clause_at(outline: str, position: int, ahead: list[tuple[int, Predicate]]) -> Clause:
    def boundary(start: int) -> int:
        separator = _SEPARATOR.search(outline, start)
        return separator.start() if separator else len(outline)

    end = boundary(position + 1)
    if not ahead or ahead[0][0] >= end:
        return Clause(position, end)
    start, predicate = ahead[0]
    end = boundary(predicate.end)
    if len(ahead) > 1 and ahead[1][0] < end:
        # A second predicate starts a clause of its own, at the "or" if there is one.
        between = outline[predicate.end : ahead[1][0]]
        joint = re.search(r"\s+or\s", between, re.IGNORECASE)
        end = predicate.end + (joint.start() if joint else 0)
    return Clause(position, end, predicate=predicate, predicate_start=start)
