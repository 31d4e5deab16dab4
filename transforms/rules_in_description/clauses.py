"""Reads a description as sentences of clauses, and decides which of its rules hold without condition."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from refactorer.prose.patterns import after, mentions, phrase, skip
from refactorer.prose.sentences import Sentence, masked, split_sentences
from refactorer.prose.words import nouns

from .constraints import Constraint, OneOf, Unenforced
from .loose import is_refusal, loose_rule
from .statements import Grammar, Statement
from .topic import Topic

_SEPARATOR = re.compile(
    r"(?:\s*(?:[,;](?![0-9])|:(?=\s)|[()—]|(?<=\s)[-–/]+(?=\s)))+\s*(?:(?:and|but)\s+)?|\s+(?:and|but)\s+|\s+(?=because\b|so\s|or\s+(?:0|-1)\s+(?:for|to|if)\b)",
    re.IGNORECASE,
)
_VALUE = r"(?:`[^`]*`|\"[^\"]*\"|'[^']*'|[$€£]?[-\w:/.+]+%?(?: (?!and\b)\w+s)?)"
_ASIDE = (
    rf"(?:if (?:omitted|not (?:set|given|specified|provided)),? )?(?:(?:the|it) )?defaults?(?: value)?(?: (?:is|to|of)|~[:=])?~{_VALUE}"
    r"|optional|required|(?:e\.?g\.?|i\.e\.|for (?:example|instance)|examples?~:|ex[.:]|such as|like)(?:(?!\s*\((?:max|min|must|up to))(?:[^()]|\([^()]*\)))*"
)
_HARMLESS_CLAUSE = (
    r"(?:if|when) (?:specified|set|provided|given|present|supplied|used|setting this(?: \w+)?)|ideally [a-z ]+"
    r"|except -?[0-9]|which (?:turns|disables|means) [a-z ]+|or the word \S+|or (?:`?-?[0-9]+`?|\"[^\"]+\"|'[^']+'|`[^`]+`|N/A) (?:for|to|if|when|meaning|which means) [a-z' ]+"
    r"|under (?:the|our) [\w -]+ policy|in (?:that|this) order|(?:no|nothing) (?:more|less|else|beyond|outside(?: that)?)"
)
_SOFTENS = r"approv\w+|sign-?off|escalat\w+|rout(?:e|ed|es)|warn\w*|flag\w*|extra|free|others?|more|also|too(?<!decimals\stoo)|any|custom|instead"
_CONDITION = (
    "if|unless|except|when|whenever|while|provided|depending|depends|otherwise|or|but|whereas|however|though|although"
    "|usually|typically|normally|ideally|preferably|recommended|suggested|generally|roughly|approximately|about|around"
    "|mostly|often|commonly|e\\.g|etc|including|previously|formerly|used to"
)
_SCOPE = "for|with|without|on|in|at|during|after|before|under|over|only|per|as|by"
_HEDGE_IN_OPENING = (
    "if|unless|except|usually|typically|normally|ideally|preferably|recommended|e\\.g|such as|like|including"
)
_FUSED_RULE = re.compile(
    r"\s(?=(?:in|as|using|formatted|which|that|must|should|cannot|can't|has to|on a scale)\b)", re.I
)
_LONGEST_SENTENCE = 600


@dataclass(frozen=True)
class Clause:
    kind: Literal["rule", "aside", "other"]  # an aside is a default or an example
    start: int  # offsets are into the sentence
    end: int
    statement: Statement | None = None
    is_fused: bool = False  # it cannot be cut out of the words around it

    @property
    def constraints(self) -> tuple[Constraint, ...]:
        return self.statement.constraints if self.statement else ()


@dataclass
class Reading:
    sentence: Sentence
    text: str
    clauses: list[Clause] = field(default_factory=list)

    def words_of(self, clause: Clause) -> str:
        return self.text[clause.start : clause.end]

    def gap_before(self, index: int) -> str:
        """The separator before a clause, or with the last index plus one, after them all."""
        start = self.clauses[index - 1].end if index else 0
        return self.text[start : self.clauses[index].start if index < len(self.clauses) else None]

    def is_bracketed(self, clause: Clause) -> bool:
        before = masked(self.text)[: clause.start]
        return before.count("(") > before.count(")")


@lru_cache(maxsize=1024)
def read_description(topic: Topic) -> list[Reading]:
    readings: list[Reading] = []
    is_under_heading = False
    for sentence in _with_listed_values(topic.text, split_sentences(topic.text)):
        reading = Reading(sentence, topic.text[sentence.start : sentence.end])
        grammar = Grammar(topic, reading.text)
        is_first = not readings
        starts_line = not topic.text[: sentence.lead].rpartition("\n")[2].strip()
        is_under_heading = is_under_heading and (sentence.is_bullet or not starts_line)
        if len(reading.text) > _LONGEST_SENTENCE or is_under_heading:
            reading.clauses = [Clause("other", 0, len(reading.text))]
        else:
            reading.clauses = _clauses(grammar, is_first)
            if not _holds_always(grammar, reading, readings[-1] if readings else None):
                reading.clauses = [
                    replace(c, kind="other", statement=None) if c.statement else c for c in reading.clauses
                ]
        if reading.text.endswith(":"):
            # The bullets under "For contractors:" or "Examples:" are not rules for everyone.
            is_under_heading = not phrase("(?:validation )?(?:rules|requirements|constraints)~:").fullmatch(
                reading.text
            )
            is_under_heading &= not is_first or mentions(
                f"{_CONDITION}|examples?|such as|options|values|one of|following", reading.text
            )
        readings.append(reading)
    return readings


def _with_listed_values(text: str, sentences: list[Sentence]) -> list[Sentence]:
    """A heading such as "One of:" makes one sentence with the bullets under it."""
    joined: list[Sentence] = []
    is_listing = False
    for sentence in sentences:
        if is_listing and sentence.is_bullet:
            joined[-1] = replace(joined[-1], end=sentence.end, stop=sentence.stop)
            continue
        is_listing = (
            phrase(
                r"(?:one(?: of(?: these| the following)?)?|values?(?: are)?|options(?: are)?|choose from)~:$|one of$"
            ).search(text[sentence.start : sentence.end])
            is not None
        )
        joined.append(sentence)
    return joined


def _clauses(grammar: Grammar, is_first: bool) -> list[Clause]:
    text = grammar.text
    outline = masked(text)
    clauses: list[Clause] = []
    opening = _SEPARATOR.match(outline)
    position = opening.end() if opening else 0
    while position < len(text):
        aside_end = after(_ASIDE, text, position)
        if aside_end and _is_boundary(outline, aside_end):
            clauses.append(Clause("aside", position, aside_end))
        elif rule := _rule_at(grammar, outline, position):
            clauses.append(rule)
        elif loose := _loose_at(
            grammar, outline, position, is_first and all(each.kind == "aside" for each in clauses)
        ):
            clauses += loose
        else:
            separator = _SEPARATOR.search(outline, position + 1)
            other = Clause("other", position, separator.start() if separator else len(text))
            is_opening = is_first and all(each.kind == "aside" for each in clauses)
            clauses += _unfuse(grammar, outline, other) if is_opening else [other]
        separator = _SEPARATOR.match(outline, clauses[-1].end)
        position = separator.end() if separator else len(text)
    return clauses


def _is_boundary(outline: str, position: int) -> bool:
    return not outline[position:].strip() or _SEPARATOR.match(outline, position) is not None


def _rule_at(grammar: Grammar, outline: str, position: int) -> Clause | None:
    if not grammar.may_hold_a_rule:
        return None
    whole = [statement for statement in grammar.statements(position) if _is_boundary(outline, statement.end)]
    # Of two readings of the same words, take the one that understands more.
    longest = max(whole, key=lambda each: (each.end, Unenforced() not in each.constraints), default=None)
    if longest is None or not (longest.constraints or longest.refuses_the_rest):
        return None
    for first in sorted(whole, key=lambda statement: statement.end):
        # Rules that can be cut apart are, so that one can go while another stays as a hint.
        separator = _SEPARATOR.match(outline, first.end)
        if separator and first.constraints and first.end < longest.end and "(" not in separator[0]:
            rest = (each for each in grammar.statements(separator.end()) if each.end == longest.end)
            if any(first.constraints + each.constraints == longest.constraints for each in rest):
                return Clause("rule", position, first.end, first)
    return Clause("rule", position, longest.end, longest)


def _loose_at(grammar: Grammar, outline: str, position: int, is_opening: bool) -> list[Clause]:
    text = grammar.text
    if not grammar.may_hold_a_rule:
        return []
    if not is_opening and is_refusal(grammar, text[position:]):
        return [
            Clause("rule", position, len(text), Statement(len(text), refuses_the_rest=True, has_link=True))
        ]
    ends = [*(each.start() for each in _SEPARATOR.finditer(outline, position + 1)), len(text)]
    found = loose_rule(grammar, position, ends, is_opening)
    if found is None:
        return []
    end = found.statement.end
    if is_opening:
        return [Clause("other", position, end), Clause("rule", end, end, found.statement, True)]
    return [Clause("rule", position, end, found.statement, is_fused=not found.is_only_a_rule)]


def _unfuse(grammar: Grammar, outline: str, opening: Clause) -> list[Clause]:
    """Finds a rule inside the words that say what the slot is: "The day, in ..." without its comma."""
    text = grammar.text
    for gap in _FUSED_RULE.finditer(outline, opening.start, opening.end):
        rule = _rule_at(grammar, outline, gap.end())
        is_about_form = after("in|as|using|formatted|on a scale", text, gap.end()) is not None
        if rule is None and (start := after("as", text, gap.end())):
            rule = _rule_at(grammar, outline, start)
        # "Seats in rooms that must hold 10" is about the rooms, so a verb must follow the head noun itself.
        is_on_head = not mentions("of|for|to|in|on|at|by|with|from", text[opening.start : gap.start()])
        is_in_time = mentions("past|future|next|last", text[gap.end() : opening.end]) and is_about_form
        if rule and not is_in_time and (is_about_form or is_on_head):
            return [replace(opening, end=gap.start()), replace(rule, is_fused=True)]
    if (noun := phrase("uuid|guid").search(text, opening.start, opening.end)) and noun.end() == opening.end:
        start = noun.start()  # "The form's UUID"
        if not mentions("of|for|to|or", text[opening.start : start]):
            held = tuple(each for predicate in grammar.predicates(start) for each in predicate.holds)
            return [opening, Clause("rule", opening.end, opening.end, Statement(opening.end, held), True)]
    # "A 6-digit code", "A positive integer that ..."
    start = skip(
        r"(?:an?|the)(?: (?:client-generated|unique|optional))?(?: last(?= \w+ digits))?", text, opening.start
    )
    for predicate in sorted(grammar.predicates(start), key=lambda predicate: -predicate.end):
        words = text[start : predicate.end]
        is_adjective = mentions(
            r"[0-9a-z]+[-\s](?:digit|character)|[a-z]+[-\s]letter|four digits|future|past|uuid|guid|numeric|hex\w*|(?:positive|negative) (?:integer|number)|iso|rfc|e\.164|valid",
            words,
        )
        names_the_slot = grammar.names_the_slot(predicate.end, opening.end)
        if is_adjective and names_the_slot and predicate.holds and predicate.end <= opening.end:
            return [
                opening,
                Clause("rule", opening.end, opening.end, Statement(opening.end, predicate.holds), True),
            ]
    return [opening]


def _holds_always(grammar: Grammar, reading: Reading, previous: Reading | None) -> bool:
    """False if anything in the sentence that is not understood might limit, hedge or extend its rules."""
    rules = [index for index, clause in enumerate(reading.clauses) if clause.statement]
    if not rules:
        return True
    first = reading.clauses[rules[0]].statement
    if previous and first and _sets_a_scope(previous, leans_on_it=first.has_pronoun):
        return False
    return all(
        _is_harmless(grammar, reading, index, rules, is_first_sentence=previous is None)
        for index, clause in enumerate(reading.clauses)
        if clause.kind == "other"
    )


def _sets_a_scope(previous: Reading, leans_on_it: bool) -> bool:
    if previous.sentence.start == 0 or any(clause.kind != "other" for clause in previous.clauses):
        return False
    return after("for|if|when" if leans_on_it else "for", previous.text, 0) is not None


def _is_harmless(
    grammar: Grammar, reading: Reading, index: int, rules: list[int], is_first_sentence: bool
) -> bool:
    clause = reading.clauses[index]
    words, gap = reading.words_of(clause), reading.gap_before(index).lower()
    is_opening = is_first_sentence and all(each.kind == "aside" for each in reading.clauses[:index])
    if is_opening:
        return not mentions(_HEDGE_IN_OPENING, words) and not _offers_alternatives(reading, index)
    is_unit = phrase(r"in (?!case)\w+").fullmatch(words) is not None
    is_cut_off = (
        index + 1 == rules[0]
        and ";" in reading.gap_before(rules[0])
        and mentions("hard|must|absolute", reading.text)
    )
    if phrase(_HARMLESS_CLAUSE).fullmatch(words) or (
        is_cut_off and not after(f"{_SCOPE}|if|when|unless", words, 0)
    ):
        return True
    if mentions(_CONDITION, f"{gap} {words}") or (after(_SCOPE, words, 0) and not is_unit and ")" not in gap):
        return False
    if grammar.opens_a_requirement(clause.start) or is_unit:
        return True
    if index < rules[0]:
        # Words before a rule may name something else that it is about, unless they are the slot's meaning.
        statement = reading.clauses[rules[0]].statement
        joint = reading.gap_before(rules[0])
        is_own_sentence = statement is not None and statement.has_link and (";" in joint or "and" in joint)
        return (
            is_own_sentence
            or (is_first_sentence and ":" not in joint)
            or set(nouns(words)) <= grammar.topic.subject_words
        )
    # A bare word after a list may be one more value, and what happens beyond a limit may not be a refusal.
    is_fragment = len(words.split()) < 3 and any(
        isinstance(each, OneOf) for each in reading.clauses[index - 1].constraints
    )
    is_consequence = ":" in gap or "->" in words or "=" in gap
    return not (is_fragment or is_consequence) and not mentions(_SOFTENS, words)


def _offers_alternatives(reading: Reading, index: int) -> bool:
    """In "A name or an ID (6 digits)", the rule is about one of the two."""
    words = reading.words_of(reading.clauses[index])
    return mentions(
        r"(?:id|name|email|key|date|url|address|number|timestamp|code|path|username)s? or|either", words
    )
