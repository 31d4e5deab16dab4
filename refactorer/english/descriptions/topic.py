"""What a slot is about: its type, its unit, and the words by which its description may refer to it."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from refactorer.english.descriptions.spelling import respelled
from refactorer.english.patterns import after, mentions, phrase
from refactorer.english.sentences import split_sentences
from refactorer.english.words import nouns, singular, stem, words

Kind = Literal["text", "integer", "number", "boolean", "object"]

SECONDS_IN = {"millisecond": 0.001, "second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
TIME_UNITS = frozenset({*SECONDS_IN, "month", "year"})
SHORT_UNITS = {"ms": "millisecond", "sec": "second", "min": "minute", "hr": "hour", "char": "character"}
_LONG_UNITS = {
    "kg": "kilogram",
    "kilo": "kilogram",
    "km": "kilometer",
    "cm": "centimeter",
    "gb": "gigabyte",
    "lb": "pound",
}

_ANY_SUBJECT = {
    "value",
    "field",
    "parameter",
    "param",
    "input",
    "answer",
    "entry",
    "response",
    "reply",
    "slot",
    "property",
}
_NUMBER_SUBJECTS = {"number", "amount", "quantity", "count", "integer", "figure", "request"}
_DATE_WORDS = {"date", "day", "deadline", "birthday", "dob", "expiry"}
_MOMENT_WORDS = {"time", "timestamp", "datetime"}
TIME_WORDS = _DATE_WORDS | _MOMENT_WORDS
PRELIMINARY = r"\(?(?:optional|required|immutable|output only)\)?(?: (?:string|integer))?"
END_OF_HEAD = re.compile(
    r"[,(:;]|(?<!\w)[0-9]|\b(?:of|for|to|in|on|at|by|with|from|that|which|who|when|where|if|must|should|is|can|cannot|being|representing|specifying|indicating|used)\b",
    re.I,
)


@dataclass(frozen=True)
class Topic:
    name: str
    written: str  # the description, made plain
    kind: Kind  # of the value, or of each element
    is_list: bool

    @cached_property
    def text(self) -> str:
        return respelled(self.written)[0]

    def is_called(self, word: str, anywhere: bool = False) -> bool:
        """Whether a word, in any form, names the slot. `anywhere` takes in all that the opening mentions."""
        stems = self._meaning_stems if anywhere else self._subject_stems
        return bool(word) and stem(_LONG_UNITS.get(word, word)) in stems

    @cached_property
    def _subject_stems(self) -> frozenset[str]:
        return frozenset(stem(_LONG_UNITS.get(word, word)) for word in self.subject_words)

    @cached_property
    def _meaning_stems(self) -> frozenset[str]:
        return self._subject_stems | {stem(_LONG_UNITS.get(word, word)) for word in self.meaning_words}

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("integer", "number")

    @cached_property
    def opening(self) -> str:
        """The first sentence, which says what the slot is."""
        sentences = (self.text[each.start : each.end] for each in split_sentences(self.text))
        return next((each for each in sentences if not phrase(PRELIMINARY).fullmatch(each)), "")

    @cached_property
    def meaning_words(self) -> frozenset[str]:
        """The words of the name, and of the opening up to its first number."""
        before_numbers = re.split(r"[0-9]", self.opening, maxsplit=1)[0]
        return frozenset(
            SHORT_UNITS.get(word, word) for word in nouns(re.sub(r"(?i)\bmin\b", "", before_numbers))
        ) | {word if word == "min" else SHORT_UNITS.get(word, word) for word in nouns(self.name)}

    @cached_property
    def own_words(self) -> frozenset[str]:
        """Those of the name and of the opening's first noun phrase: a subject made of these is the slot."""
        return frozenset(nouns(self.name) + nouns(END_OF_HEAD.split(self.opening, maxsplit=1)[0]))

    @cached_property
    def is_plural(self) -> bool:
        """Whether its name, or the opening's first noun phrase, ends in a plural."""
        heads = (words(each)[-1:] for each in (self.name, END_OF_HEAD.split(self.opening, maxsplit=1)[0]))
        return any(singular(word) not in (word, *TIME_UNITS) for head in heads for word in head)

    @cached_property
    def subject_words(self) -> frozenset[str]:
        found = {*_ANY_SUBJECT, *self.own_words}
        found |= _NUMBER_SUBJECTS if self.is_numeric else {"text", "string"}
        found |= {"list", "array", "item", "element", "id"} if self.is_list else set()
        found |= {"address"} if "email" in found else set()
        found |= {"id", "identifier"} if found & {"id", "identifier", "code"} else set()
        return frozenset(found | (TIME_WORDS if self.is_about_time else set()))

    @cached_property
    def is_named_for_time(self) -> bool:
        ends_like_a_date = nouns(self.name)[-1:] in (("at",), ("on",), ("by",), ("until",), ("since",))
        return (
            ends_like_a_date
            or after("when", self.opening, 0) is not None
            or not self.own_words.isdisjoint(TIME_WORDS)
        )

    @cached_property
    def is_about_time(self) -> bool:
        has_word = not self.meaning_words.isdisjoint({*TIME_WORDS, "when"})
        return (
            has_word
            or self.is_named_for_time
            or mentions("yyyy|iso~-?8601|rfc~-?3339|today|tomorrow", self.text)
        )

    @property
    def has_time_of_day(self) -> bool:
        return (
            bool(self.meaning_words & _MOMENT_WORDS)
            or mentions("timestamp|date[-/]?time|date and time", self.opening)
            or nouns(self.name)[-1:] == ("at",)
        )

    @property
    def is_unix_time(self) -> bool:
        return (
            self.is_numeric
            and mentions("unix|epoch|(?:future|past) timestamp", self.text)
            and not mentions(r"micro\w*|nano\w*", self.text)
        )

    @property
    def ticks_a_second(self) -> int:
        """Of a Unix time."""
        return 1000 if mentions(r"milli\w*|ms", f"{self.text} {' '.join(nouns(self.name))}") else 1

    @cached_property
    def time_units(self) -> frozenset[str]:
        """Those that the value may be in."""
        stated = phrase(rf"(?:in|as|number of) ({'|'.join(sorted(TIME_UNITS))})s").findall(self.text)
        named = TIME_UNITS.intersection(SHORT_UNITS.get(word, word) for word in nouns(self.name)[-1:])
        return named or self.meaning_words & TIME_UNITS or frozenset(unit.lower() for unit in stated)

    @cached_property
    def holds_several_in_text(self) -> bool:
        """One text that lists several values, to which a format or a list of choices does not apply whole."""
        several = r"(?:comma|space|semicolon|pipe)[-\s](?:separated|delimited)|(?<!digits\s)separated (?:by|with)|list of|csv (?:list|string|of)"
        return not self.is_list and mentions(
            f"{several}|one or more|multiple(?! messages)|combination(?! of (?:alphanumeric|letters|characters))|json(?=[-\\s](?:string|object|array|format|encoded|list))",
            self.text,
        )
