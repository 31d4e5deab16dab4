"""Fits the rules that were read to the slot: whether they are about its value, and in which unit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, pairwise

from refactorer.english.clauses import Clause, Kind
from refactorer.english.constraints import (
    Bound,
    Constraint,
    Excluded,
    OneOf,
    Pattern,
    Relative,
    TimeBound,
    Unchecked,
)
from refactorer.english.formats import ISO_DATE_OR_TIME, shaped
from refactorer.english.limits import settled
from refactorer.english.sentences import quoted
from refactorer.english.shapes import LETTERS
from refactorer.english.tokens import tokenize, words_of, written
from refactorer.english.topic import Topic
from refactorer.english.vocabulary import first_phrase, phrase_at, phrases
from refactorer.english.words import counted, last_noun, nouns, singular

_SECONDS_IN = {"millisecond": 0.001, "second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}


@dataclass(frozen=True)
class Statement:
    clause: Clause
    constraints: tuple[Constraint, ...] = ()
    refusal: str = ""  # why it is not enforced, and what to do
    guess: str = ""  # what was taken for granted
    is_about_the_slot: bool = True
    says_more: bool = False  # than the policy would, so its words stay


class _Refused(Exception):
    """With no message, the words state no rule after all."""


class _NotOfTheSlot(_Refused):
    """It may be about something else, or hold only at times."""


def content_of(words: Sequence[str]) -> list[str]:
    return [word for word in words if word not in phrases("DETERMINER", "EACH", "FUNCTION_WORD", "PER")]


@lru_cache(maxsize=256)
def statements_of(topic: Topic) -> tuple[Statement, ...]:
    return tuple(_statements_of(topic))


def _statements_of(topic: Topic) -> Iterator[Statement]:
    for _, group in groupby(topic.clauses, key=lambda clause: clause.sentence):
        sentence = list(group)
        conditions = [each for each in sentence if _may_govern(each)]
        for clause, following in zip(sentence, [*sentence[1:], None], strict=True):
            fitting = _Fitting(topic, clause)
            try:
                if clause.constraints:
                    constraints = tuple(fitting.constraints())
                    _refuse_if_conditional(
                        clause, following, conditions, is_opening=clause in topic.opening[:2]
                    )
                    yield Statement(clause, constraints, guess=fitting.guess, says_more=fitting.says_more)
            except _Refused as reason:
                is_own = bool(str(reason)) and not isinstance(reason, _NotOfTheSlot)
                yield Statement(clause, refusal=str(reason), is_about_the_slot=is_own)


def _may_govern(clause: Clause) -> bool:
    if "or" in clause.joint and clause.kind not in (Kind.special, Kind.ask_again):
        return True
    return clause.kind is Kind.unread and (
        bool(phrase_at("GOVERNS", clause.words))
        or (clause.joint == ("and",) and clause.tokens[-1].is_quoted)
        or not {"or", "but", "unless", "except", "otherwise", "then"}.isdisjoint(clause.joint)
    )


def _refuse_if_conditional(
    clause: Clause, following: Clause | None, conditions: Sequence[Clause], is_opening: bool
) -> None:
    if following and following.kind in (Kind.unread, Kind.meaning) and not _has_closed(clause, following):
        conditions = [following]
    if (
        clause.joint[-1:] in ((":",), ("?",))
        and not is_opening
        and clause.sentence.tokens[0].word not in phrases("LABEL")
    ):
        raise _NotOfTheSlot(
            f"It may hold only for {quoted(written(clause.sentence.tokens[:4]))}. If it always does, give it a sentence of its own"
        )
    for each in (each for each in conditions if not (is_opening and ")" in each.joint)):
        words = " ".join([*filter(str.isalpha, each.joint), written(each.tokens)])
        raise _NotOfTheSlot(
            f"It may depend on {quoted(words)}. If it always holds, give it a sentence of its own"
        )


def _has_closed(clause: Clause, following: Clause) -> bool:
    """Whether the words after it cannot be more of its list, or what it is the label of."""
    is_open = any(
        (isinstance(each, OneOf) and not each.is_finished)
        or (isinstance(each, Pattern) and each.regex.endswith("]*$") and clause.words[-1] != "only")
        for each in clause.constraints
    )
    return following.joint[:1] != (":",) and not (
        is_open
        and not {",", "and", "-"}.isdisjoint(
            following.joint[:1] + following.joint[1:] * ("(" not in clause.joint)
        )
    )


class _Fitting:
    def __init__(self, topic: Topic, clause: Clause) -> None:
        self.topic, self.clause, self.guess = topic, clause, "some words are not known" * clause.is_guess
        self.subject, self.says_more = content_of(clause.subject), False

    def constraints(self) -> Iterator[Constraint]:
        stated = self.clause.constraints
        counts = [each for each in stated if isinstance(each, Bound) and each.characters]
        fitted = [*self._counted(counts), *(self._fitted(each) for each in stated if each not in counts)]
        self._check_subject()
        return (each for each in fitted if each is not None)

    def _check_subject(self) -> None:
        topic, said = self.topic, " ".join(self.subject)
        is_of_text = topic.kind == "text" and not topic.is_list
        is_a_list = any(isinstance(each, OneOf) for each in self.clause.constraints)
        is_of_several = not is_a_list and any(
            singular(word) not in (word, *phrases("ANY_SUBJECT")) for word in self.subject[-1:]
        )
        # "Each category name", of `categories`, but not "the replacement's expiry", of the badge that is replaced.
        is_nearly_called = (
            "'s" not in self.clause.subject
            and topic.is_called(self.subject[-1:])
            and topic.is_called(self.subject, anywhere=True)
        )
        if not topic.is_called(self.subject) and not is_nearly_called:
            # "Interns cannot book more" holds for some, and "free shipping needs at least $50" is of something else.
            is_for_some = (
                is_of_several
                and self.clause.kind is Kind.rule
                and not first_phrase("NOTICE", self.clause.words)
            )
            is_a_threshold = (
                not topic.is_list
                and not {"needs", "requires"}.isdisjoint(self.clause.words)
                and any(isinstance(each, Bound) for each in self.clause.constraints)
            )
            is_related = any(topic.is_called([word], anywhere=True) for word in self.subject)
            is_a_label = self.clause.words[len(self.clause.subject) :][:1] == (":",)  # "UK: 8 digits"
            lists_others = (
                is_a_list
                and bool(phrase_at("VALID", self.clause.words))
                and not (
                    singular(self.subject[-1]) in phrases("CATEGORY")
                    and topic.last_nouns & phrases("CATEGORY")
                )
            )
            if first_phrase("HEDGE", self.clause.subject) or (
                (is_for_some or is_a_threshold or is_a_label or lists_others) and not is_related
            ):
                raise _NotOfTheSlot(
                    f"It mentions “{said}”, which may not be this slot. If it is, start the sentence with “It”"
                )
            # "Payroll only accepts ..." speaks of where the value goes.
            is_its_taker = bool(phrase_at("TAKES", self.clause.words, len(self.clause.subject))) and (
                len(self.clause.subject) == 1 or self.subject[-1] in phrases("ANY_SUBJECT")
            )
            is_from_today = is_related and not phrases("DAY").isdisjoint(self.clause.words[-1:])
            if not (is_its_taker or is_from_today):
                self.guess, self.says_more = f"“{said}” was read as this slot", not is_related
        is_its_kind = (
            self.subject
            and singular(self.subject[-1]) == last_noun(topic.name)
            and not (topic.is_plural or self.subject[0] in phrases("VALID"))
        ) or first_phrase("NOTICE", self.clause.words)
        if (
            is_of_text
            and ((is_of_several and not is_its_kind) or "any" in self.clause.subject)
            and self.clause.kind is Kind.rule
        ):
            self.guess = f"“{said}” may be parts of the text"
        scope = content_of(self.clause.scope)
        if (
            scope
            and singular(scope[-1]) not in phrases("SCOPE_OF_ONE_VALUE")
            and not topic.is_called(scope[-1:], anywhere=True)
        ):
            if topic.kind != "integer" or topic.meaning_words & {"total", "team", "group", "all"}:
                raise _NotOfTheSlot(
                    f"The limit is per {' '.join(scope)}, and nothing says that the value is. If it is, say so in the first sentence"
                )
            self.guess = f"the value was assumed to be for one {' '.join(scope)}"

    def _fitted(self, constraint: Constraint) -> Constraint | None:
        topic = self.topic
        if topic.kind == "object" and not (topic.is_list and isinstance(constraint, Bound)):
            raise _Refused("The value is an object, so this belongs in the slot's resolver")
        match constraint:
            case Bound():
                return self._bound(constraint)
            case OneOf():
                return self._choice(constraint)
            case Pattern():
                return self._pattern(constraint)
            case TimeBound(unit="business day"):
                raise _Refused(
                    "A policy does not know which days are business days: calculate the date in an action"
                )
            case TimeBound() if not (topic.is_unix_time or (topic.kind == "text" and topic.is_about_time)):
                raise _Refused("It limits a date, and nothing says that the slot holds one")
            case TimeBound():
                if topic.says("IN_A_ZONE") or any(
                    before.text.istitle() and each.word == "time"
                    for clause in topic.clauses
                    for before, each in pairwise(clause.tokens[clause is topic.clauses[0] :])
                ):
                    self.guess = "the value may be in a time zone that `utc_offsets` leaves out"
                return settled(constraint)
            case Excluded() if not topic.is_numeric:
                raise _Refused
            case Unchecked(name) if name == topic.kind or (name == "number" and topic.is_numeric):
                return None
        assert isinstance(constraint, Excluded | Relative | Unchecked)
        return constraint

    def _counted(self, bounds: Sequence[Bound]) -> Iterator[Constraint | None]:
        """Of "4 to 6 digits" or "two capital letters"."""
        if not bounds:
            return
        first, sizes = bounds[0], sorted({int(each.limit) for each in bounds})
        if self.topic.kind != "text" or sizes[-1] > 200:
            raise _Refused(
                "It counts the characters of a number, which loses its leading zeros. Make the slot a `string`"
                * self.topic.is_numeric
            )
        if len(bounds) == 1:
            if first.side == "min" or len(first.characters) < 3:
                raise _Refused(
                    "It may count the whole text or only some characters in it. Say “at least N characters” for the whole"
                )
            yield self._bound(replace(first, unit=""))
            return
        if first.characters == "0-9" and not self.topic.meaning_words.isdisjoint(phrases("CODED_IN_LETTERS")):
            self.guess = "“digits” may be meant loosely, for letters"
        characters = first.characters.replace(LETTERS, "A-Za-z")
        says = f"be {' to '.join(map(str, sizes))} {first.unit.replace(' case', 'case')}{'s' * (first.unit in ('digit', 'letter') and sizes != [1])}"
        yield self._pattern(
            shaped(f"^[{characters}]{{{','.join(map(str, sizes))}}}$", says, characters[0] * sizes[0])
        )

    def _bound(self, bound: Bound) -> Bound:
        topic = self.topic
        is_of_the_whole = self.subject[-1:] in (["list"], ["request"], ["order"])
        is_each = not phrases("EACH").isdisjoint(self.clause.subject[:1]) and not is_of_the_whole
        if bound.unit == "thing":  # "not empty"
            bound = replace(bound, unit="", measure="count" if topic.is_list and not is_each else "length")
        elif "length" in self.subject and bound.measure == "value" and not topic.is_numeric:
            bound = replace(bound, measure="count" if topic.is_list and not is_each else "length")
        elif (
            bound.measure == "value"
            and not bound.unit
            and topic.kind == "text"
            and not topic.is_list
            and self._follows_a_length()
        ):
            bound = replace(bound, measure="length")
        elif topic.is_list and bound.measure == "value" and not is_each:
            return self._count(bound)
        if bound.measure != "value":
            if (
                (bound.measure == "length" and topic.kind != "text")
                or bound.limit != int(bound.limit)
                or bound.limit < 0
            ):
                raise _Refused
            if bound.unit:
                raise _Refused(
                    f"A policy counts characters, and not {bound.unit}. State the limit in characters"
                )
            if (
                self.clause is topic.clauses[0]
                and bound.side == "min"
                and topic.last_nouns & {"name", *phrases("FREE_TEXT")}
            ):
                self.guess = "the length may be the most that it can have"
            return _inclusive(bound)

        if not topic.is_numeric:
            if bound.unit and not topic.is_called(bound.unit.split(), anywhere=True):
                raise _Refused(
                    f"A policy cannot count {bound.unit} in a text. State the limit in characters"
                    * (bound.unit in ("words", "word", "bytes", "lines", "sentences"))
                )
            ends = [f"{each.limit:g}" for each in self.clause.constraints if isinstance(each, Bound)]
            is_whole = "." not in "".join(ends) and not bound.unit.endswith(("dollars", "euros", "pounds"))
            raise _Refused(
                f"`{topic.name}` is a `string`, so {' to '.join(dict.fromkeys(ends))} cannot be checked. Make it {'an `integer`' if is_whole else 'a `number`'}"
            )
        return self._in_own_unit(bound)

    def _follows_a_length(self) -> bool:
        """As in "at least 15 characters, at most 250"."""
        own = (each for each in self.topic.clauses if each.sentence == self.clause.sentence)
        return any(
            isinstance(one, Bound) and one.measure == "length" for each in own for one in each.constraints
        )

    def _count(self, bound: Bound) -> Bound:
        is_a_size = (
            not bound.unit
            or self.topic.is_called(bound.unit.split()[-1:], anywhere=True)
            or not (self.topic.is_numeric or bound.unit in phrases("TIME_UNIT", "MEASURE"))
        )
        if (
            bound.limit != int(bound.limit)
            or bound.limit < 0
            or bound.unit in ("dollars", "euros", "pounds", "percent")
        ):
            raise _Refused
        if not is_a_size or (self.topic.is_numeric and not bound.unit):
            self.guess = f"{counted(bound.limit, bound.unit or 'entry', bound.unit or 'entries')} was read as the size of the list"
        return _inclusive(replace(bound, measure="count"))

    def _in_own_unit(self, bound: Bound) -> Bound:
        topic, unit = self.topic, bound.unit
        if not phrases("SCALED_UNIT").isdisjoint(nouns(f"{topic.name} {topic.text}")) and (
            unit.endswith(("dollars", "euros", "pounds", "percent"))
            or any(each.text[-1:] in "kM" for each in self.clause.tokens if each.value)
        ):
            raise _Refused(
                "The value is in another unit than the limit. State the limit in the slot's own unit"
            )
        if unit in phrases("TIME_UNIT") and topic.time_units and unit not in topic.time_units:
            (own, *others) = topic.time_units
            if (
                others
                or not {own, unit} <= _SECONDS_IN.keys()
                or (own, unit) in (("hour", "day"), ("hour", "week"), ("day", "week"))
            ):
                raise _Refused(
                    f"The limit is in {unit}s and the value in {min(topic.time_units)}s. State it in the slot's own unit"
                )
            limit = bound.limit * _SECONDS_IN[unit] / _SECONDS_IN[own]
            return replace(
                bound,
                limit=int(limit) if limit == int(limit) else limit,
                unit=f"{own}s",
                hint=written(self.clause.tokens),
            )
        if topic.own_words & phrases("MEASUREMENT") and not topic.own_words & phrases("WANTED"):
            self.guess = "the limit may say what is normal, and the value what was measured"
        is_named = not unit or unit in topic.time_units or topic.is_called(unit.split()[-1:], anywhere=True)
        is_money = unit in ("dollars", "euros", "pounds", "rupees", "percent")
        if not (is_named or is_money):
            self.guess = f"nothing says that the value is in {unit}"
        if "min" in self.clause.words[-1:] and "minute" in topic.time_units:
            self.guess = "“min” may mean minutes"
        unit += "s" * (unit in phrases("TIME_UNIT"))
        is_said = is_named or not phrases("CURRENCY").isdisjoint(
            nouns(f"{topic.name} {written(topic.opening[0].tokens)}")
        )
        return replace(bound, unit=unit, hint="" if is_said else f"In {unit}")

    def _choice(self, choice: OneOf) -> OneOf:
        topic = self.topic
        if isinstance(choice.values[0], bool) != (topic.kind == "boolean") or topic.holds_several_in_text:
            raise _Refused
        if topic.kind == "boolean":
            return choice
        numbers = [
            each[0].value
            for each in map(tokenize, map(str, choice.values))
            if words_of(each) == ("<number>",)
        ]
        if topic.is_numeric and len(numbers) < len(choice.values):
            raise _Refused(
                f"`{topic.name}` is a number, and some of these values are not. Correct one of the two"
            )
        is_open = topic.last_nouns <= phrases("OPEN_BY_NATURE") or (
            nouns(topic.name)[-1:] in (("name",), ("link",)) and choice.is_bare
        )
        is_a_category = not phrases("CATEGORY").isdisjoint(topic.last_nouns) and not is_open
        has_verb = (
            any(first_phrase(each, self.clause.words[:6]) for each in ("MUST", "CAN", "GIVE", "ACCEPTS"))
            or not {"either", "only"}.isdisjoint(self.clause.words)
            or bool(self.clause.subject or self.clause.constraints[1:])
        )
        is_plain = topic.is_numeric or {str(each).lower() for each in choice.values} == {"yes", "no"}
        # "Accepted: ticket number, URL or subject line" lists kinds of value.
        names_kinds = not is_a_category and any(
            not phrases("OPEN_BY_NATURE").isdisjoint(nouns(str(each))[-1:]) for each in choice.values
        )
        if choice.is_bare and not has_verb:
            if numbers and (
                len(numbers) < 3
                or (self.clause.is_fused and not any(each + 1 in numbers for each in numbers))
            ):
                raise _Refused  # they may be the ends of a scale
            is_coded = is_a_category and all(str(each).isupper() for each in choice.values)
            if phrases("CATEGORY").isdisjoint(nouns(topic.name)[-1:]) and not (topic.is_numeric or is_coded):
                raise _Refused
        elif (not (is_a_category or is_plain) and self._may_be_prose(choice)) or (
            is_open and "(" in self.clause.joint
        ):
            raise _Refused
        elif is_open or names_kinds or (choice.is_bare and not (is_a_category or is_plain)):
            self.guess = "the list may be about something else than the slot's own values"
        if any("or" in each.words for each in topic.opening[:1] if each is not self.clause) and not is_plain:
            self.guess = "the first sentence names more than one kind of value"
        last_two = " and ".join(map(str, choice.values[-2:]))
        # After a verb, a list needs its "and". After a colon it does not.
        is_a_name = last_two[0].isupper() and not last_two.replace(" and ", "").isupper()
        if (
            is_a_name
            and last_two in topic.text
            and (
                ":" in self.clause.words
                or not has_verb
                or not topic.own_words.isdisjoint(phrases("NAMED_IN_PAIRS"))
            )
        ):
            self.guess = f"“{last_two}” may be one value"
        if topic.is_plural and not (topic.is_list or topic.is_numeric or is_a_category):
            self.guess = "the text may hold several of the values"
        return replace(choice, values=tuple(numbers)) if topic.is_numeric else choice

    def _may_be_prose(self, choice: OneOf) -> bool:
        """As in "it is stored and returned as UTC", or "accepted file extensions are ..." of an image."""
        words = self.clause.words
        if not self.topic.is_called(self.subject, anywhere=True) and self.topic.last_nouns & phrases(
            "OPEN_BY_NATURE"
        ):
            return True
        is_demanded = (
            "only" in words
            or "either" in words
            or bool(self.clause.constraints[1:])
            or bool(first_phrase("MUST", words) or first_phrase("ACCEPTS", words))
        )
        return (
            choice.is_bare and not is_demanded and not all(str(each)[0].isupper() for each in choice.values)
        )

    def _pattern(self, pattern: Pattern) -> Pattern | None:
        topic = self.topic
        if topic.is_numeric and pattern.regex == "^[0-9]*$":
            return None
        if topic.kind != "text":
            raise _Refused
        if topic.holds_several_in_text and not pattern.forbidden:
            raise _Refused(
                f"The text lists several values. Make `{topic.name}` a `List[string]`, so that each can be checked"
            )
        if pattern.time_kind and (
            not topic.is_about_time or not topic.meaning_words.isdisjoint(phrases("NO_POINT_IN_TIME"))
        ):
            is_own = (
                pattern != ISO_DATE_OR_TIME
                and not (self.subject or self.clause.is_fused)
                and not topic.meaning_words & phrases("OPEN_BY_NATURE")
            )
            if not is_own:
                raise _Refused
        if (
            pattern.time_kind
            and self.clause.is_fused
            and not (topic.is_named_for_time or topic.own_words & {"start", "end"})
        ):
            self.guess = "the format may be that of something that the slot speaks of"
        if pattern == ISO_DATE_OR_TIME and {"duration", "durations"} & set(nouns(topic.text)):
            raise _Refused
        if not (pattern.forbidden or pattern.time_kind or topic.is_list) and (
            topic.is_plural or any("or" in each.words for each in topic.opening[:1])
        ):
            self.guess = "the text may hold several items, or one of another kind"
        if (
            pattern.regex == "^[A-Za-z0-9]*$"
            and "only" not in self.clause.words
            and topic.last_nouns & phrases("FREE_TEXT")
        ):
            raise _Refused(
                "“Alphanumeric” often means any text. If blanks are not allowed, say “letters and digits only”"
            )
        if pattern.regex == f"^[{LETTERS}]*$" and topic.own_words & phrases("PROPER_NAME"):
            # "Letters only" keeps digits out of a name, and not a blank or an apostrophe.
            return replace(pattern, regex=f"^[{LETTERS} '.-]*$")
        return pattern


def _inclusive(bound: Bound) -> Bound:
    return replace(
        bound, limit=int(bound.limit) + bound.strict * (1 if bound.side == "min" else -1), strict=False
    )
