"""The clause grammar. A clause is a rule only if every word of it is accounted for.

statement := [subject] [link] predicate {joint [link] predicate} [tail]
           | "if" (giving | subject "is") predicate {"or" predicate} "," refusal
           | [subject] predicate "is refused"  |  "reject" predicate
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from refactorer.prose.patterns import after, mentions, phrase, skip
from refactorer.prose.words import nouns

from .bounds import bound_predicates
from .characters import character_predicates
from .choices import choice_predicates
from .constraints import Constraint, Measure, OneOf, Pattern, Predicate
from .formats import format_predicates
from .times import time_predicates
from .topic import END_OF_HEAD, Topic

_Force = Literal["none", "must", "may", "use", "must not"]

_DETERMINER = "the|a single|an?|this|its|your|their|(?P<each>each|every|all)(?: of the)?"
_NEUTRAL_ADJECTIVES = frozenset(
    {"given", "provided", "supplied", "specified", "entered", "chosen", "selected", "requested"}
)
_VERB = "(?:to )?(?:be set to|be|have|contain|lie|fall|go|hold|use|accept)|to"
_LINKS: tuple[tuple[str, _Force], ...] = (
    (
        r"(?:must|should|may|can|shall)(?: not| never)|cannot|can'?t|mustn'?t|shouldn'?t|(?:is|are) not allowed to|never|not",
        "must not",
    ),
    (
        r"(?:must|should|shall)(?: always| only)?|(?:has|have|needs?|(?:is|are) required) to|(?:can|may) only|always",
        "must",
    ),
    (r"can|may|will|accepts|allows|supports", "may"),
    (r"is|are", "may"),
)
_ASKING = r"(?:(?:only )?accept(?: only)?|choose|pick|select|enter|provide|give|use|keep (?:it|this)(?: to)?|limit (?:it|this) to)"
_TAIL = (
    r",?~\(?(?:both (?:ends )?(?:are )?)?(?:inclusive(?:ly)?|included)\)?|,?~both ends ok|long|in length|only|in total"
    r"|(?:(?:is|are) )?(?:allowed|required|accepted|permitted|valid)|at a time|at once"
    r"|(?:can|may) be (?:specified|provided|given|selected|listed|added|retrieved|requested|sent)"
    r"|(?:per|in (?:a single|one)) (?:request|order|call|batch|booking|page|submission|transaction|claim)"
)
_USER = "(?:the user|user|they|someone|the employee|the requester)"
_GIVES = "(?:gives?|provides?|enters?|picks?|chooses?|selects?|types?|supplies|supply|asks? for|requests?|submits?)"
_ANYTHING_ELSE = (
    r"anything else|something else|any(?:thing)? other(?: \w+)?|other \w+s|an invalid \w+|invalid(?: \w+)?|not valid"
    r"|(?:(?:an?|any) \w+ |anything |something |\w+s )?(?:outside(?: of)?(?: (?:that|this|the|these)(?: (?:range|window|list|limits))?)|out of range)"
)
_REFUSING = (
    r"(?:politely )?(?:reject|refuse|decline)(?: (?:it|them|that|the \w+))?|(?:do not|don'?t) accept(?: it)?|tell them no|say no"
    r"|(?:ask|prompt)(?: them| the user)? (?:again|for (?:another|a (?:new|different|valid))(?: \w+)?|to (?:try again|correct it|re-?enter it))"
    r"|re-?(?:ask|prompt)(?: them| the user)?"
)
_REFUSAL = rf"(?:then )?(?:please )?(?:{_REFUSING})(?:(?:,| and|, and| then) (?:{_REFUSING}))*"
_REFUSED = (
    r"(?:is|are|will be|must be|should be|gets?) (?:rejected|refused|invalid|forbidden|not (?:allowed|accepted|permitted|valid))"
    r"|(?:isn't|aren't|not|won't be) (?:allowed|accepted|permitted|valid)"
)
_FORM_NOUNS = {
    (noun,)
    for noun in (
        "string",
        "code",
        "number",
        "id",
        "identifier",
        "value",
        "pin",
        "timestamp",
        "date",
        "uuid",
        "color",
    )
}
_MOST_PREDICATES = 6

# Most sentences state no rule. Each kind of predicate is tried only where one of its words occurs.
_SIGNS_OF_A_BOUND = re.compile(
    r"(?i)[0-9]|\b(?:zero|one|two|thr|thir|fou|for[t]|fi[fv]|six|seven|eigh|nine|ten|eleven|twe|hundred|thousand|million"
    r"|positive|negative|non|empty|blank|int|number|decimal|float|amount|value)"
)
_SIGNS_OF_A_REFUSAL = re.compile(
    r"(?i)ask|prompt|reject|refus|declin|accept|valid|allow|else|other|no\b|demand|correct|turn down"
)
_READERS = (
    (
        re.compile(r"(?i)day|date|time|now|past|future|tomorrow|week|month|year|hour|minute|[0-9]-[0-9]"),
        time_predicates,
    ),
    (
        re.compile(
            r"(?i)yy|mm|dd|hh|iso|rfc|164|mail|url|uid|ipv4|hex|numeric|digit|letter|string|text|unique|start|begin|end|prefix|\^|followed|then|plus"
        ),
        format_predicates,
    ),
    (
        re.compile(
            r"(?i)letter|case|capital|alpha|digit|num|hex|space|blank|hyphen|dash|underscore|period|dot|stop|comma|colon|apostrophe|slash|plus|ampersand|asterisk|a-z|0-9|[-_+@#*`'\"]"
        ),
        character_predicates,
    ),
    (re.compile(r"(?i)[,|/\n*•]|\b(?:or|and|only|true|false)\b|\s-\s"), choice_predicates),
)


@dataclass(frozen=True)
class Statement:
    end: int
    constraints: tuple[Constraint, ...] = ()
    refuses_the_rest: bool = False  # "otherwise ask again": it leans on the rules stated elsewhere
    has_link: bool = False  # it is a sentence of its own, not a fragment that leans on the words before
    has_pronoun: bool = False


@dataclass(frozen=True)
class _Subject:
    end: int
    measure: Measure | None = None
    is_pronoun: bool = False


class Grammar:
    def __init__(self, topic: Topic, text: str) -> None:
        self.topic = topic
        self.text = text
        self._predicates: dict[tuple[int, Measure | None], list[Predicate]] = {}
        self._may_bound = _SIGNS_OF_A_BOUND.search(text) is not None
        self._readers = [read for signs, read in _READERS if signs.search(text)]
        self.may_hold_a_rule = (
            self._may_bound or bool(self._readers) or _SIGNS_OF_A_REFUSAL.search(text) is not None
        )

    def statements(self, position: int) -> Iterator[Statement]:
        """Every reading that starts here, however far it gets."""
        position = skip(
            r"(?:note|important|validation|rules?|constraints?)~:|note that|kindly (?:ensure|note)(?: that)?|please|also|currently,?",
            self.text,
            position,
        )
        for subject in self._subjects(position):
            is_named = subject.end > position
            for statement in self._requirements(
                subject.end, subject.measure, "none", 0, needs_link=subject.is_pronoun
            ):
                is_bare_list = (
                    isinstance(next(iter(statement.constraints), None), OneOf) and not statement.has_link
                )
                if (
                    is_named
                    and is_bare_list
                    and not mentions(
                        "one of|values?|options|either|only", self.text[position : statement.end]
                    )
                ):
                    continue  # in "Story number or ID", no word is a value
                yield replace(statement, has_pronoun=subject.is_pronoun)
            for end, constraints in self.denials(subject.end, subject.measure):
                if refused := after(_REFUSED, self.text, end):
                    yield Statement(refused, constraints, has_link=True)
            if not is_named:
                yield from self._refusals(position)

    def opens_a_requirement(self, position: int) -> bool:
        """Whether a clause that is not understood at least starts "It must"."""
        links = (words for words, force in _LINKS if force in ("must", "must not"))
        return any(after(words, self.text, each.end) for words in links for each in self._subjects(position))

    def names_the_slot(self, start: int, end: int) -> bool:
        """Whether these words, up to any preposition, are the slot's own noun or nothing."""
        head = END_OF_HEAD.split(self.text[start:end], maxsplit=1)[0]
        return not head.strip() or nouns(head)[-1:] in {nouns(self.topic.name)[-1:], *_FORM_NOUNS}

    def predicates(self, position: int, measure: Measure | None = None) -> list[Predicate]:
        if (position, measure) not in self._predicates:
            found = (
                list(bound_predicates(self.topic, self.text, position, measure)) if self._may_bound else []
            )
            self._predicates[position, measure] = found + [
                each for read in self._readers for each in read(self.topic, self.text, position)
            ]
        return self._predicates[position, measure]

    def _subjects(self, position: int) -> Iterator[_Subject]:
        yield _Subject(position)
        if end := after("the same|it|this|they|these|which|that", self.text, position):
            yield _Subject(end, is_pronoun=True)
        determiner = phrase(_DETERMINER).match(self.text, position)
        end = determiner.end() if determiner else position
        measure: Measure | None = "value" if determiner and determiner["each"] else None
        if measure and not self.topic.is_list:
            return  # "each line" is a part of the text
        if measure:
            yield _Subject(skip("one", self.text, end), measure)
        for _ in range(4):
            word = phrase(r"`?([a-z][\w-]*)`?(?:'s)?").match(self.text, end)
            parts = set(nouns(word[1])) if word else set()
            if word and parts == {"length"} and self.topic.kind == "text":
                measure = "length"
            elif not word or not parts <= self.topic.subject_words | _NEUTRAL_ADJECTIVES:
                return
            end = word.end()
            yield _Subject(end, measure)

    def _links(self, position: int, inherited: _Force) -> Iterator[tuple[int, _Force, bool]]:
        """Where the predicate may start, its force, and whether a verb gave that."""
        yield position, inherited, False
        if inherited != "none" and (end := after("be", self.text, position)):
            yield end, inherited, False
        if end := after(_ASKING, self.text, position):
            yield end, "may", True
        for words, force in _LINKS:
            if end := after(words, self.text, position):
                for start in dict.fromkeys((end, skip(_VERB, self.text, end))):
                    yield start, force, True
                return

    def _requirements(
        self, position: int, measure: Measure | None, inherited: _Force, depth: int, needs_link: bool = False
    ) -> Iterator[Statement]:
        for start, force, has_link in self._links(position, inherited):
            if (
                force == "may"
                and has_link
                and mentions("only|use|enter|provide|give|choose|pick|select", self.text[position:start])
            ):
                force = "use" if mentions("use", self.text[position:start]) else "must"
            if needs_link and not has_link:
                continue
            if force == "must not":
                readings = self.denials(start, measure)
            else:
                readings = ((p.end, p.holds) for p in self.predicates(start, measure) if _binds(p, force))
            for end, constraints in readings:
                for tail_end in self._tails(end):
                    yield Statement(tail_end, constraints, has_link=has_link)
                    for rest in self._continuations(tail_end, measure, force, depth):
                        yield Statement(rest.end, constraints + rest.constraints, has_link=has_link)

    def _continuations(
        self, position: int, measure: Measure | None, force: _Force, depth: int
    ) -> Iterator[Statement]:
        if depth >= _MOST_PREDICATES:
            return
        start = skip(r",?~(?:and|but)|,", self.text, position)
        # After "must not be X and", only a new verb shows whether the denial goes on.
        is_denial = force == "must not"
        start = skip("it|that|which", self.text, start)
        yield from self._requirements(
            start, measure, "none" if is_denial else force, depth + 1, needs_link=is_denial
        )

    def _tails(self, position: int) -> Iterator[int]:
        yield position
        while end := after(_TAIL, self.text, position):
            yield (position := end)

    def denials(
        self, position: int, measure: Measure | None, depth: int = 0
    ) -> Iterator[tuple[int, tuple[Constraint, ...]]]:
        """What is required if the predicates here, joined by "or", are all false."""
        for predicate in self.predicates(position, measure):
            if predicate.fails is not None:
                yield predicate.end, predicate.fails
                start = after(",?~n?or(?: be)?", self.text, predicate.end)
                if start and depth < _MOST_PREDICATES:
                    for end, more in self.denials(start, measure, depth + 1):
                        yield end, predicate.fails + more

    def _refusals(self, position: int) -> Iterator[Statement]:
        text = self.text
        for words in (
            rf"(?:otherwise|or else|if not),?~{_REFUSAL}",
            "no other(?:s| values)|nothing else(?: is (?:valid|accepted|allowed))?",
        ):
            if end := after(words, text, position):
                yield Statement(end, refuses_the_rest=True, has_link=True)
        starts: list[tuple[int | None, str]] = [
            (after(rf"if {_USER} {_GIVES}", text, position), rf",?~{_REFUSAL}"),
            (
                after(r"reject|refuse|(?:do not|don'?t|never) (?:accept|allow)|no", text, position),
                rf"(?:and {_REFUSAL})?(?:~allowed)?",
            ),
            (position, rf"(?:{_REFUSED})(?:,? (?:and |so )?{_REFUSAL})?"),
        ]
        if condition := after("if", text, position):
            verbs = (after("is|are|'s", text, subject.end) for subject in self._subjects(condition))
            starts += [(verb, rf",?~(?:{_REFUSAL}|(?:it|the request) (?:{_REFUSED}))") for verb in verbs]
        for start, closing in starts:
            if start is None:
                continue
            if (middle := after(_ANYTHING_ELSE, text, start)) and (end := after(closing, text, middle)):
                yield Statement(end, refuses_the_rest=True, has_link=True)
            for thing in self._things(start):
                for middle, constraints in self.denials(thing, None):
                    if (end := after(closing, text, middle)) is not None:
                        yield Statement(end, constraints, has_link=True)

    def _things(self, position: int) -> Iterator[int]:
        """Past "anything", or "a date that is", before what is wrong with it."""
        if end := after("anything|something", self.text, position):
            yield end
        for subject in self._subjects(skip("any", self.text, position)):
            yield skip("(?:that|which) (?:is|are)", self.text, subject.end)


def _binds(predicate: Predicate, force: _Force) -> bool:
    if force == "use":
        # "Use YYYY-MM-DD" gives the format, but "use 0" may only offer a value.
        return predicate.is_exhaustive or (
            predicate.stands_alone and all(isinstance(each, Pattern) for each in predicate.holds)
        )
    return force == "must" or (predicate.is_exhaustive if force == "may" else predicate.stands_alone)
