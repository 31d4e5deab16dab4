"""Predicates on size: ranges, limits, signs, lengths and counts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from refactorer.prose.patterns import after, mentions, phrase, skip
from refactorer.prose.quantities import Quantity, read_quantity
from refactorer.prose.words import nouns, singular

from .constraints import Bound, Constraint, Excluded, Measure, Pattern, Predicate, Side, Unenforced
from .topic import SECONDS_IN, SHORT_UNITS, TIME_UNITS, Topic

_MORE = "(?:more|greater|larger|higher|bigger|longer)"
_LESS = "(?:less|fewer|smaller|lower|shorter)"
_LEAD_IN = r"(?:(?:there is|there's|with|has) )?(?:(?:a|an|the|its) )?(?:(?:hard|absolute) )?"
_ALLOWED = "(?: (?:allowed|allowable|permitted|accepted|configurable|possible|supported|valid))?"
_OF_WHAT = (
    rf"\.?{_ALLOWED}(?: (?P<what>value|length|size|amount|limit|time|duration|[a-z]+(?= is\b)|(?:number of )?(?:characters|chars)|number of \w+))?"
    rf"(?P<whose> (?:of|for) (?:the|this|a|an|each) \w+(?: \w+)??(?=~(?:is\b|:))| (?:that )?(?:can|may) be \w+(?: in a single request)?(?= is))?"
    rf"{_ALLOWED}(?: (?:of|(?:it )?is)|~[:=])?"
)
# Each comparison: its words, the side that it limits, whether the limit itself is out, whether it stands alone.
_COMPARISONS: tuple[tuple[str, Side, bool, bool], ...] = (
    (rf"{_LESS} than or equal to|equal to or {_LESS} than|<=|≤|not? {_MORE} th[ae]n", "max", False, True),
    (rf"{_MORE} than or equal to|equal to or {_MORE} than|>=|≥|not? {_LESS} th[ae]n", "min", False, True),
    (
        "fit(?: (?:with)?in)?|(?<=holds\\s)(?=[0-9])|at most|up to(?: and including| a maximum of)?|(?:limited|restricted) to(?: a maximum of)?",
        "max",
        False,
        True,
    ),
    ("not (?:exceeding|to exceed|over|above)|tops out at|capped at", "max", False, True),
    ("at~least|not (?:under|below)", "min", False, True),
    (
        rf"{_LEAD_IN}(?:max(?:imum)?|highest|largest(?: order)?|cap|ceiling|(?:upper )?limit){_OF_WHAT}",
        "max",
        False,
        True,
    ),
    (
        rf"{_LEAD_IN}(?:min(?:imum)?|lowest|smallest(?: order)?|floor(?= [0-9]+ ?/)|lower limit){_OF_WHAT}",
        "min",
        False,
        True,
    ),
    (rf"{_LESS} than|under|below|<", "max", True, False),
    (rf"{_MORE} th[ae]n|beyond|(?:go )?past|overpass|over|above|exceeds?|exceeding|>", "min", True, False),
)
_AFTERWORDS: tuple[tuple[str, Side], ...] = (
    (
        rf"(?:per (?:batch|request|order))?,?~(?:max(?:imum)?|tops|at (?:the )?most|limit)|or (?:{_LESS}|below|under|earlier)|is the (?:most|max(?:imum)?|limit|ceiling|cap|longest|highest|largest)(?: (?:we|\w+ can) \w+(?: up)?)?",
        "max",
    ),
    (
        rf"\+|,?~(?:(?:at )?min(?:imum)?|at (?:the very )?least)|or (?:{_MORE}|above|over|later)|is the (?:least|fewest|min(?:imum)?|shortest|lowest|smallest)(?: (?:we|\w+ can) \w+(?: up)?)?",
        "min",
    ),
)
_RANGE_OPENING = (
    r"(?:(?:anywhere|anything) )?(?P<between>between)|(?:(?:anywhere|anything|ranges?|ranging) )?from"
    r"|(?:(?:in|within) )?(?:the )?(?:(?:valid|allowed|accepted|permitted|value) )?range(?: (?:of|is from|is|from)|~:)?|(?:possible|valid|allowed) values~:"
    r"|(?:(?:on )?a )?scale (?:of|from)"
)
_WHOLE = "whole numbers?|integers?|int"
_NUMBER_NOUN = (
    rf"(?:an? |any )?(?:(?P<whole>{_WHOLE})|numbers?|decimals?|floats?|amounts?|values?)(?: values?)?"
)
_SIGNS: tuple[tuple[str, tuple[Constraint, ...], tuple[Constraint, ...] | None], ...] = (
    ("non-?negative, non-?zero", (Bound("value", "min", 0, strict=True),), None),
    ("non-?negative|zero or positive|positive or zero", (Bound("value", "min", 0),), None),
    ("non-?zero", (Excluded(0),), None),
    ("(?:strictly )?positive", (Bound("value", "min", 0, strict=True),), (Bound("value", "max", 0),)),
    ("negative", (Bound("value", "max", 0, strict=True),), (Bound("value", "min", 0),)),
)
_COUNT_NOUNS = frozenset(
    {"identifier", "string", "url", "item", "entry", "element", "value", "selection", "option", "choice"}
)
_PEOPLE = frozenset(
    {"people", "person", "user", "name", "recipient", "id", "key", "address", "email", "attendee"}
)
_SIZES = frozenset({"byte", "kb", "mb", "gb", "word", "digit", "level", "page"})
_MEASURES = frozenset({"value", "size", "amount", "limit", "time", "duration"})
_FREE_TEXT = frozenset({"name", "text", "description", "summary", "note", "message", "title", "comment"})
_NOT_UNITS = frozenset(
    {
        "and",
        "or",
        "to",
        "per",
        "in",
        "at",
        "max",
        "maximum",
        "minimum",
        "is",
        "are",
        "up",
        "a",
        "can",
        "may",
        "tops",
        "if",
        "for",
        "with",
        "the",
    }
)


@dataclass(frozen=True)
class _Amount:
    quantity: Quantity
    unit: str  # a singular noun, or empty
    end: int


def bound_predicates(topic: Topic, text: str, position: int, measure: Measure | None) -> Iterator[Predicate]:
    """`measure` is what the clause's subject has already said is measured, as "Its length" does."""
    reader = _BoundReader(topic, text, measure)
    for read in (
        reader.comparisons,
        reader.afterwords,
        reader.ranges,
        reader.exact,
        reader.signs,
        reader.emptiness,
    ):
        yield from read(position)


@dataclass(frozen=True)
class _BoundReader:
    topic: Topic
    text: str
    measure: Measure | None

    def comparisons(self, position: int) -> Iterator[Predicate]:
        for words, side, strict, stands_alone in _COMPARISONS:
            if match := phrase(words).match(self.text, position):
                reader = self._measuring(
                    match.groupdict().get("what") or "", match.groupdict().get("whose") or ""
                )
                for amount in self._amounts(match.end()) if reader else ():
                    if reader and (bound := reader._bound(amount, side, strict)):
                        fails = (bound.negated(),) if strict else None
                        yield Predicate(
                            amount.end,
                            (bound,),
                            fails,
                            side == "max" and (stands_alone or bound.measure == "length"),
                            stands_alone,
                        )

    def afterwords(self, position: int) -> Iterator[Predicate]:
        for amount in self._amounts(position):
            if (
                amount.unit
                and "+" in self.text[amount.quantity.end : amount.end]
                and (bound := self._bound(amount, "min"))
            ):
                yield Predicate(amount.end, (bound,), (bound.negated(),))
            for words, side in _AFTERWORDS:
                end = after(words, self.text, amount.end)
                # "5 or fewer guests" puts the unit last.
                for whole in self._with_unit(amount.quantity, end) if end and not amount.unit else [amount]:
                    if end and (bound := self._bound(whole, side)):
                        is_limit = not mentions("or", self.text[amount.end : end])
                        yield Predicate(
                            max(end, whole.end),
                            (bound,),
                            (bound.negated(),),
                            is_limit,
                            "+" not in self.text[amount.end : end],
                        )

    def ranges(self, position: int) -> Iterator[Predicate]:
        opening = phrase(_RANGE_OPENING).match(self.text, position)
        joiners = r"to|until|through|up to(?: and including)?|[-–]|\.\." + (
            "|and" if opening and opening["between"] else ""
        )
        for low in self._amounts(opening.end() if opening else position):
            middle = after(joiners, self.text, skip(r"\(inclusive\)|\([0-9]+ \w+\)", self.text, low.end))
            for high in self._amounts(middle) if middle else ():
                symbol = low.quantity.symbol or high.quantity.symbol
                first = _Amount(replace(low.quantity, symbol=symbol), low.unit or high.unit, low.end)
                is_rising = high.quantity.value - low.quantity.value > 0 or low.unit not in ("", high.unit)
                if first.unit == "digit" and is_rising:
                    yield from self._digits(f"{low.quantity.value},{high.quantity.value}", low, high)
                bounds = self._bound(first, "min"), self._bound(high, "max")
                if bounds[0] and bounds[1] and is_rising and bounds[0].limit < bounds[1].limit:
                    yield Predicate(high.end, (bounds[0], bounds[1]), None, True, True)

    def exact(self, position: int) -> Iterator[Predicate]:
        start = skip("exactly|only|an?", self.text, position)
        for amount in self._amounts(start):
            if amount.unit == "digit":
                yield from self._digits(str(amount.quantity.value), amount, amount)
            low, high = self._bound(amount, "min"), self._bound(amount, "max")
            is_exact = mentions("exactly", self.text[position:start])
            if low and high and low.measure != "value" and mentions("only", self.text[position:start]):
                yield Predicate(amount.end, (high,), None, True, False)
            elif (
                low
                and high
                and low.measure == "length"
                and amount.unit
                and not is_exact
                and self.topic.meaning_words & _FREE_TEXT
            ):
                yield Predicate(amount.end, (high,))  # "a 128 character name" is room for that many
            elif low and high and low.measure != "value" and (amount.unit or is_exact or self.measure):
                yield Predicate(amount.end, (low, high), None, False, is_exact)
            elif low and start == position:
                yield Predicate(amount.end, (Unenforced(),), (Excluded(low.limit),))

    def signs(self, position: int) -> Iterator[Predicate]:
        if not self.topic.is_numeric or (self.topic.is_list and self.measure != "value"):
            return
        start = skip("an?|any", self.text, position)
        for words, holds, fails in _SIGNS:
            if (end := after(words, self.text, start)) is not None:
                yield Predicate(end, holds, fails, stands_alone=words != "negative")
                if noun := phrase(_NUMBER_NOUN).match(self.text, end):
                    wholeness = self._wholeness(noun["whole"])
                    yield Predicate(
                        noun.end(),
                        holds + wholeness,
                        None if wholeness else fails,
                        False,
                        words != "negative",
                    )
                return
        if noun := phrase(_NUMBER_NOUN).match(self.text, position):
            yield Predicate(noun.end(), self._wholeness(noun["whole"]), None, True, True)

    def emptiness(self, position: int) -> Iterator[Predicate]:
        if self.topic.is_list or self.topic.kind == "text":
            at_least_one = (
                Bound("count" if self.topic.is_list and not self.measure else "length", "min", 1),
            )
            if end := after(
                "(?:an? )?(?:empty|blank)(?: (?:string|list|array|values?))?", self.text, position
            ):
                yield Predicate(end, (Unenforced(),), at_least_one)
            if end := after("(?:a )?non-?empty(?: (?:string|list|array))?", self.text, position):
                yield Predicate(end, at_least_one, stands_alone=True)

    def _wholeness(self, is_whole: str | None) -> tuple[Constraint, ...]:
        return (Unenforced(),) if is_whole and self.topic.kind != "integer" else ()

    def _digits(self, counts: str, low: _Amount, high: _Amount) -> Iterator[Predicate]:
        fewest = low.quantity.value
        if mentions("contains?|include|with", self.text[: low.end]) and not mentions("only", self.text):
            return  # it may hold other characters too
        if (
            self.topic.kind == "text"
            and not mentions(
                "country|currency|language|alpha\\w*|hex\\w*", self.topic.opening
            )  # "2-digit country code"
            and counts.replace(",", "").isdigit()
            and 0 < fewest <= high.quantity.value < 100
        ):
            says = f"be {counts.replace(',', ' to ')} digits"
            good = ("1234567890" * 10)[: int(fewest)]
            pattern = Pattern(f"^[0-9]{{{counts}}}$", says, good, "1" * int(high.quantity.value + 1))
            yield Predicate(skip("numbers?|code|string", self.text, high.end), (pattern,), None, False, True)

    def _measuring(self, what: str, whose: str) -> "_BoundReader | None":
        """The reader for a limit on `what`, or None if that is not this slot."""
        if (
            phrase("of|for").match(whose)
            and nouns(whose)[-1] not in self.topic.subject_words | self.topic.meaning_words
        ):
            return None
        noun = singular(what.lower().split()[-1]) if what else ""
        if noun in ("length", "character", "char"):
            return replace(self, measure="length") if self.topic.kind == "text" or noun == "length" else None
        if what and " " not in what and noun not in self.topic.subject_words | _MEASURES:
            return None
        if what.lower().startswith("number") and noun not in self.topic.meaning_words | _COUNT_NOUNS:
            return None
        return self

    def _amounts(self, position: int) -> list[_Amount]:
        quantity = read_quantity(self.text, position)
        return self._with_unit(quantity, quantity.end) if quantity else []

    def _with_unit(self, quantity: Quantity, position: int) -> list[_Amount]:
        """With the next word or two as its unit, and without."""
        amounts = [_Amount(quantity, "", position)]
        for _ in range(2):
            word = phrase("[-+]?~([a-z][a-z_]*)").match(self.text, amounts[-1].end)
            if word is None or word[1].lower() in _NOT_UNITS:
                break
            if amounts[-1].unit and amounts[-1].unit not in self.topic.meaning_words | {
                "unicode",
                "calendar",
                "such",
                "unique",
            }:
                break
            unit = (
                "millisecond" if word[1] == "ms" else singular(word[1].lower().rpartition("_")[2] or word[1])
            )
            amounts.append(
                _Amount(quantity, unit if unit == "min" else SHORT_UNITS.get(unit, unit), word.end())
            )
        return amounts

    def _bound(self, amount: _Amount, side: Side, strict: bool = False) -> Bound | None:
        """None unless the amount is plainly of this slot's value, length or size."""
        topic, unit, limit = self.topic, amount.unit, amount.quantity.value
        is_size = isinstance(limit, int) and limit >= 0 and not amount.quantity.symbol
        # In "min 2 / max 25 characters" the unit is given once.
        shares_unit = (
            phrase(r"[,/]?~(?:and )?max\w*\.?(?: of)? [0-9]+ char").match(
                f"{self.text[amount.end :].replace('characters', 'char')}"
            )
            is not None
        )
        shares_unit |= (
            mentions("characters|chars", self.text)
            and not topic.is_list
            and not mentions("digits?|lines?|words?", self.text)
        )
        if unit == "character" or (
            (self.measure == "length" or shares_unit) and not unit and topic.kind == "text"
        ):
            is_ambiguous = topic.is_list and not unit
            return (
                Bound("length", side, limit, strict)
                if is_size and topic.kind == "text" and not is_ambiguous
                else None
            )
        if topic.is_list and self.measure is None:
            is_counted = (
                not unit or unit in _COUNT_NOUNS | _PEOPLE | topic.meaning_words | self._listed_things()
            )
            is_counted = is_counted and unit not in _SIZES
            # "Scores (1-5)" limits each number, and "5 days" may be a span rather than five dates.
            is_ambiguous = (
                topic.is_numeric and not unit
            ) or unit in TIME_UNITS - topic.own_words - self._listed_things()
            return (
                Bound("count", side, limit, strict) if is_size and is_counted and not is_ambiguous else None
            )
        if topic.is_numeric and not topic.is_unix_time:
            return self._value_bound(amount, side, strict)
        return None

    def _listed_things(self) -> frozenset[str]:
        listed = phrase(r"(?:list|array|set|ids|names) of (?:the )?(?:\w+ )??(\w+s)").search(
            self.topic.opening
        )
        return frozenset({singular(listed[1].lower())} if listed else ())

    def _value_bound(self, amount: _Amount, side: Side, strict: bool) -> Bound | None:
        topic, unit, limit, symbol = self.topic, amount.unit, amount.quantity.value, amount.quantity.symbol
        own_units = topic.time_units
        if symbol:
            return self._symbol_bound(Bound("value", side, limit, strict, symbol)) if not unit else None
        if unit in TIME_UNITS and own_units != {unit}:
            own = next(iter(own_units)) if len(own_units) == 1 else None
            # A day of work is not 24 hours, so only clock units convert.
            if own in ("millisecond", "second", "minute") and unit in SECONDS_IN:
                converted = limit * SECONDS_IN[unit] / SECONDS_IN[own]
                return (
                    Bound("value", side, round(converted), strict, f"{own}s")
                    if converted >= 1 and abs(converted - round(converted)) < 1e-6
                    else None
                )
            if not own_units and topic.own_words & {"duration", "length", "long", "timeout", "ttl"}:
                return Bound("value", side, limit, strict, f"{unit}s", f"In {unit}s")
            return None
        is_counted = topic.meaning_words & {"number", "many", "count", "size", "limit", "quantity"}
        if (
            unit
            and unit not in topic.meaning_words | own_units
            and not (unit in ("people", "item", "result") and is_counted)
        ):
            return None
        return Bound("value", side, limit, strict, f"{unit}s" if unit in TIME_UNITS else "")

    def _symbol_bound(self, bound: Bound) -> Bound | None:
        words, text = self.topic.meaning_words, f"{self.topic.name.replace('_', ' ')} {self.topic.text}"
        if bound.unit == "percent":
            is_percentage = bool(words & {"percent", "percentage", "pct"})
            return (
                bound
                if is_percentage and not mentions(r"fraction|ratio|as a decimal|0\.[0-9]+", text)
                else None
            )
        money_words = {
            "amount",
            "cost",
            "price",
            "budget",
            "total",
            "fee",
            "spend",
            "much",
            "salary",
            "value",
        }
        currency_words = {"dollar", "usd", "euro", "eur", "gbp", "pound"}
        if mentions(r"cents?|pence|minor|smallest|thousands|millions|currency", text):
            return None
        if words & currency_words:
            return bound
        return replace(bound, hint=f"In {bound.unit}") if self.topic.own_words & money_words else None
