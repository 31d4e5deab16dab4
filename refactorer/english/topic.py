"""What a slot is about: its type, its unit, and the words by which its description may refer to it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Literal

from refactorer.english.clauses import Clause, Kind
from refactorer.english.descriptions import read_description
from refactorer.english.vocabulary import first_phrase, meanings, phrase_at, phrases
from refactorer.english.words import nouns, singular, stem, words

ValueKind = Literal["text", "integer", "number", "boolean", "object"]


@dataclass(frozen=True)
class Topic:
    name: str
    text: str
    kind: ValueKind  # of the value, or of each element
    is_list: bool

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        return read_description(self.text)

    @cached_property
    def opening(self) -> list[Clause]:
        """The first sentence that says what the slot is."""
        first = next((each for each in self.clauses if each.kind not in (Kind.optional, Kind.filler)), None)
        return [
            each
            for each in self.clauses
            if first and each.sentence == first.sentence and each.span >= first.span
        ]

    @cached_property
    def head(self) -> tuple[str, ...]:
        """The opening's first noun phrase."""
        said = [
            word
            for each in self.opening[:1]
            for word in each.words
            if word not in phrases("DETERMINER") and word != "'s"
        ]
        return tuple(
            takewhile(
                lambda word: (
                    word not in phrases("FUNCTION_WORD", "MUST", "CAN", "IS", "CONDITION", "VALUE_TOKEN")
                ),
                said,
            )
        )

    @cached_property
    def last_nouns(self) -> set[str]:
        return {singular(word) for each in (words(self.name), self.head) for word in each[-1:]}

    @cached_property
    def own_words(self) -> frozenset[str]:
        return frozenset((*nouns(self.name), *map(singular, self.head)))

    @cached_property
    def meaning_words(self) -> frozenset[str]:
        """Those of the name, and of the opening but for its rules."""
        said = (
            token
            for each in self.opening
            if each.kind in (Kind.meaning, Kind.unread)
            for token in each.tokens
        )
        plain = (meanings("CURRENCY").get(token.word, token.word) for token in said)
        return frozenset(
            meanings("UNIT_NAME").get(word, word) for word in (*self.own_words, *map(singular, plain))
        )

    def says(self, name: str) -> bool:
        """Whether the description has a phrase of that name."""
        return any(first_phrase(name, each.words) for each in self.clauses)

    def is_called(self, said: Iterable[str], anywhere: bool = False) -> bool:
        """Whether each word, in any form, names the slot. `anywhere` takes in all that the opening mentions."""
        general = phrases(
            "ANY_SUBJECT",
            "NUMBER_SUBJECT" if self.is_numeric else "TEXT_SUBJECT",
            *["LIST_SUBJECT"] * self.is_list,
            *["DATE_WORD", "MOMENT_WORD"] * self.is_named_for_time,
        )
        own = self.meaning_words | self.own_words if anywhere else self.own_words
        return _stems(frozenset(map(singular, said))) - _stems(general) <= _stems(own)

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("integer", "number")

    @property
    def is_optional(self) -> bool:
        is_called_so = any(
            token.text.lower() == "optional" for each in self.opening[:1] for token in each.tokens[:3]
        )
        return is_called_so or any(
            each.kind is Kind.optional and len(each.subject) < 2 + ("this" in each.subject)
            for each in self.clauses
        )

    @property
    def is_plural(self) -> bool:
        names = (
            words(self.name),
            () if phrase_at("QUESTION", self.head) or phrase_at("DESCRIBES", self.head) else self.head[:3],
        )
        return any(singular(word) != word for each in names for word in each[-1:])

    @cached_property
    def is_named_for_time(self) -> bool:
        ends_like_a_date = not phrases("ENDS_A_DATE_NAME").isdisjoint(nouns(self.name)[-1:])
        is_a_when = any(each.words[0] == "when" for each in self.opening[:1])
        return (
            ends_like_a_date
            or is_a_when
            or not self.own_words.isdisjoint(phrases("DATE_WORD", "MOMENT_WORD"))
        )

    @property
    def is_about_time(self) -> bool:
        return self.is_named_for_time or not self.meaning_words.isdisjoint(
            {*phrases("DATE_WORD", "MOMENT_WORD"), "start", "end", "when"}
        )

    @property
    def has_time_of_day(self) -> bool:
        return (
            not self.own_words.isdisjoint(phrases("MOMENT_WORD"))
            or any("timestamp" in each.words for each in self.opening)
            or nouns(self.name)[-1:] == ("at",)
        )

    @property
    def is_unix_time(self) -> bool:
        return (
            self.is_numeric
            and self.says("UNIX_TIME")
            and not {"microsecond", "nanosecond"} & set(nouns(self.text))
        )

    @property
    def ticks_a_second(self) -> int:
        """Of a Unix time."""
        return 1 if {"millisecond", "milli", "ms"}.isdisjoint(nouns(f"{self.text} {self.name}")) else 1000

    @cached_property
    def time_units(self) -> frozenset[str]:
        """Those that the value may be in."""
        units = frozenset(meanings("TIME_UNIT").values())
        named = {meanings("UNIT_NAME").get(word, word) for word in nouns(self.name)[-1:]}
        later = {singular(word) for each in self.clauses if each.kind is Kind.meaning for word in each.words}
        return units & named or units & self.meaning_words or units & later

    @property
    def holds_several_in_text(self) -> bool:
        """One text that lists several values, to which a format or a list of choices does not apply whole."""
        others = (each for each in self.clauses if each.kind is not Kind.rule or each.is_fused)
        return not self.is_list and any(first_phrase("SEVERAL_IN_A_TEXT", each.words) for each in others)


@lru_cache(maxsize=1024)
def _stems(said: frozenset[str]) -> frozenset[str]:
    return frozenset(stem(meanings("UNIT_NAME").get(word, word)) for word in said)
