"""Predicates on size: ranges, limits, signs, lengths and counts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from refactorer.english.descriptions import cues
from refactorer.english.descriptions.amounts import Amount, Measurer, read_amounts, with_unit
from refactorer.english.descriptions.constraints import (
    Bound,
    Constraint,
    Excluded,
    Measure,
    Pattern,
    Predicate,
    Side,
    Unenforced,
)
from refactorer.english.descriptions.leads import unknown_words
from refactorer.english.descriptions.topic import Topic
from refactorer.english.patterns import after, mentions, phrase, skip
from refactorer.english.words import nouns

_MORE = "(?:more|greater|larger|higher|bigger|longer|heavier|warmer|hotter)"
_LESS = "(?:less|fewer|smaller|lower|shorter|lighter|colder)"
_MOST = r"max(?:imum|imal)?|highest|largest|biggest|longest|(?<=the\s)most|cap|ceiling|(?<=upper\s)bound|(?<!lower\s)limit"
_LEAST = r"min(?:imum|imal)?|lowest|smallest|shortest|fewest|(?<=the\s)least|floor|lower (?:limit|bound)"
_THAT_WE_TAKE = r"(?: (?:that )?(?:we|they|you|it|(?:the|an?) \w+|\w+(?= can)) (?:can |will |may )?\w+(?: up)?| (?:that )?(?:fits?|allowed|accepted|possible|available)| (?:that )?(?:can|may) be \w+)"
# Each comparison: its words, the side that it limits, whether the limit itself is out, whether it stands alone.
_COMPARISONS: tuple[tuple[str, Side, bool, bool], ...] = (
    (rf"{_LESS} than or equal to|equal to or {_LESS} than|<=|≤|no {_MORE} than", "max", False, True),
    (rf"{_MORE} than or equal to|equal to or {_MORE} than|>=|≥|no {_LESS} than", "min", False, True),
    (
        r"at most|(?<!add\s)(?<!adds\s)up to(?: and including| a maximum of)?|(?:limited|restricted) to(?: a maximum of)?|(?:tops|maxes) out at|(?:capped|caps|stops) (?:it |this |us )?at|limits (?:it|this) to"
        r"|(?:(?<=fits\s)|(?<=holds\s)|(?<=fit\s)|(?<=room\sfor\s))(?:(?:with)?in)?|(?:(?<=supports\s)|(?<=allows\s)|(?<=have\s))until|(?<=be\s)as (?:long|high|many|much) as",
        "max",
        False,
        True,
    ),
    ("at least", "min", False, True),
    (rf"(?:strictly )?(?:{_LESS} than|under|below)|<", "max", True, False),
    (
        rf"(?:strictly )?(?:{_MORE} than|above|over)|beyond|past|overpass|overstep|surpass|cross(?:es)?|exceeds?|exceeding|>",
        "min",
        True,
        False,
    ),
)
_OF_A_YEAR: tuple[tuple[str, Side], ...] = (
    ("before|earlier than|older than|prior to", "max"),
    ("after|later than|newer than|more recent than", "min"),
)
_OF_AN_AGE: tuple[tuple[str, Side], ...] = (("younger than", "max"), ("older than", "min"))
_NO_NUMBER = r"(?!\.?(?: (?:value|length|size))?~(?:of|is|[:=])?~[-`$€£]?[0-9])"
_AFTERWORDS: tuple[tuple[str, Side], ...] = (
    (
        rf"(?:per \w+)?,?~(?:(?:at |as )?(?:the |a )?max(?:imum)?{_NO_NUMBER}|tops|at (?:the )?(?:very )?most{_NO_NUMBER}|limit{_NO_NUMBER})|or (?:{_LESS}|below|under)"
        rf"|(?:per \w+ )?(?:is |as )?(?:the|our|a) (?:hard |absolute |upper )*(?:{_MOST}){_THAT_WE_TAKE}?|is as (?:long|high|far|many|much|big) as (?:the )?\w+ (?:\w+ )?\w+|is all (?:you|they|we|the \w+)(?: can)? \w+|at the (?:top|high end)",
        "max",
    ),
    (
        rf"\+|,?~(?:(?:at )?(?:a |the )?min(?:imum)?(?:{_NO_NUMBER}|(?=,? [0-9]+ max))|at (?:the )?(?:very )?least{_NO_NUMBER})|or (?:{_MORE}|above|over)|and up"
        rf"|(?:is |as )?(?:the|our|a) (?:hard |absolute |bare )?(?:{_LEAST}){_THAT_WE_TAKE}?|is as (?:low|short|few|small) as \w+ (?:\w+ )?\w+|at the (?:bottom|low end)",
        "min",
    ),
)
_RANGE_OPENING = (
    r"(?P<strict>strictly )?(?P<between>between|within(?! the))|(?:(?:ranges?|ranging) )?from|(?P<starts>starts? at)|(?P<little>as (?:little|low|few) as)|(?P<outside>outside(?: of)?(?: the range(?: of)?)?)"
    r"|(?:(?:in|within) )?(?:the )?(?:(?:valid|allowed|accepted|permitted|value) )?range(?: (?:of|is from|is|from)|~:)?(?P<both> between)?|(?:possible|valid|allowed|available) values~:"
    r"|(?:(?:on )?a )?scale (?:of|from)"
)
_WHOLE = "whole numbers?|integers?|int"
_NUMBER_NOUN = rf"(?:(?P<whole>{_WHOLE})|numbers?|decimals?|floats?|amounts?|values?)(?: values?)?"
_SIGNS: tuple[tuple[str, tuple[Constraint, ...], tuple[Constraint, ...] | None], ...] = (
    ("non-?negative, non-?zero", (Bound("value", "min", 0, strict=True),), None),
    ("non-?negative|zero or positive|positive or zero", (Bound("value", "min", 0),), None),
    ("non-?zero", (Excluded(0),), None),
    (
        "(?:zero|0) or (?:a )?negative|negative or (?:zero|0)",
        (Bound("value", "max", 0),),
        (Bound("value", "min", 0, strict=True),),
    ),
    ("(?:strictly )?positive", (Bound("value", "min", 0, strict=True),), (Bound("value", "max", 0),)),
    ("negatives?", (Bound("value", "max", 0, strict=True),), (Bound("value", "min", 0),)),
)
_OF_A_DURATION = r"(?:milli)?seconds|secs?|ms|hours|time|timeout|duration|interval|period|delay|ttl"
_MOST_REPEATS = 1000  # the limit of some regex dialects
_FREE_TEXT = frozenset({"name", "text", "description", "summary", "note", "message", "title", "comment"})


def bound_predicates(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    yield from _bounds(topic, text, position)
    if (
        topic.kind == "text"
        and topic.holds_several_in_text
        and mentions("comma", topic.opening)
        and not mentions("char\\w*", text)
    ):
        yield from filter(None, map(_as_commas, _bounds(replace(topic, is_list=True), text, position)))


def _as_commas(predicate: Predicate) -> Predicate | None:
    """The most entries in a comma-separated text."""
    match predicate.holds:
        case (Bound("count", "max", int(most), False),) if 1 < most <= _MOST_REPEATS:
            regex = f"^[^,]*(,[^,]*){{0,{most - 1}}}$"
            return replace(
                predicate,
                holds=(Pattern(regex, f"list at most {most} entries", "a,b", "a," * most + "a"),),
                fails=None,
            )
    return None


def _bounds(topic: Topic, text: str, position: int) -> Iterator[Predicate]:
    measure: Measure | None = (
        "value" if topic.is_list and mentions("each|every|all", text[:position]) else None
    )
    reader = _BoundReader(topic, text, Measurer(topic, text, measure))
    for read in (
        reader.comparisons,
        reader.limits,
        reader.afterwords,
        reader.ranges,
        reader.intervals,
        reader.first_page,
        reader.digit_limits,
        reader.exact,
        reader.signs,
        reader.emptiness,
    ):
        yield from read(position)


@dataclass(frozen=True)
class _BoundReader:
    topic: Topic
    text: str
    measurer: Measurer

    def _amounts(self, position: int) -> list[Amount]:
        return read_amounts(self.topic, self.text, position)

    def comparisons(self, position: int) -> Iterator[Predicate]:
        words = self.topic.meaning_words
        own = _OF_AN_AGE if "age" in words else _OF_A_YEAR if "year" in self.topic.name.lower() else ()
        for pattern, side, strict, stands_alone in (*_COMPARISONS, *((*each, True, False) for each in own)):
            start = after(pattern, self.text, position)
            for amount in self._amounts(start) if start is not None else ():
                if bound := self.measurer.bound(amount, side, strict):
                    is_exhaustive = side == "max" and (stands_alone or bound.measure == "length")
                    is_symbol = pattern.endswith(("<", ">")) and self.text[position] in "<>"
                    fails = (bound.negated(),) if strict or self.text[position] in "<>" else None
                    is_a_length = bound.measure == "length" and side == "max" and not position
                    is_all = (
                        is_a_length and not self.text[amount.end :].strip()
                    )  # "Fewer than 50 characters."
                    yield Predicate(
                        amount.end, (bound,), fails, is_exhaustive, stands_alone or is_symbol or is_all
                    )

    def limits(self, position: int) -> Iterator[Predicate]:
        """As in "the smallest order that we take is 5"."""
        opening = phrase(rf"(?:upper )?(?:(?P<most>{_MOST})|{_LEAST})\.?").match(self.text, position)
        if opening is None or (after("floor", self.text, position) and "floor" in self.topic.meaning_words):
            return
        start, amounts = opening.end(), []
        for _ in range(10):
            if amounts := self._amounts(skip(r"[:=]|[-–](?=\s)", self.text, start)):
                break
            start = skip("[a-z_]+", self.text, start)
        what = phrase(rf"{_THAT_WE_TAKE.replace('(?: (', '(?:(', 1)}").sub(
            " ", self.text[opening.end() : start]
        )
        if mentions(cues.HANDLING, self.text[opening.end() : start]) and unknown_words(
            self.topic, self.text[opening.end() : start]
        ):
            return
        unknown = [
            word
            for word in unknown_words(self.topic, what)
            if word not in ("duration", "configurable", "char")
            and not self.topic.is_called(word, anywhere=True)
        ]
        if len(what.split()) > 2 and not (
            phrase("(?:is|are|of|be)~$").search(what) or after("[:=]", self.text, start)
        ):
            return
        is_length = mentions("length|characters?|chars", what)
        # "The smallest award is $50" names the value by another word.
        is_synonym = len(unknown) == 1 and after(
            "smallest|largest|biggest|shortest|longest", self.text, position
        )
        if (
            (unknown and not is_synonym)
            or mentions(f"{cues.DENYING}|{cues.SUPPOSING}|and|(?:in|per|for|on)~$", what)
            or (is_length and self.topic.is_numeric and not self.topic.time_units)
        ):
            return
        measurer = replace(self.measurer, measure="length") if is_length else self.measurer
        for amount in amounts:
            if bound := measurer.bound(amount, "max" if opening["most"] else "min"):
                yield Predicate(amount.end, (bound,), None, True, True)

    def afterwords(self, position: int) -> Iterator[Predicate]:
        for amount in self._amounts(position):
            has_plus = amount.unit and "+" in self.text[amount.quantity.end : amount.end]
            if has_plus and (bound := self.measurer.bound(amount, "min")):
                yield Predicate(amount.end, (bound,), (bound.negated(),), False, bound.measure != "value")
            for words, side in _AFTERWORDS:
                end = after(words, self.text, amount.end)
                said = self.text[amount.end : end]
                is_minutes = (
                    said.strip().lower() == "min"
                    and self.topic.is_numeric
                    and mentions(_OF_A_DURATION, f"{self.topic.text} {' '.join(nouns(self.topic.name))}")
                )
                if end is None or is_minutes or mentions(cues.HANDLING, said):
                    continue
                # "5 or fewer guests" puts the unit last.
                for whole in (
                    [amount] if amount.unit else with_unit(self.topic, self.text, amount.quantity, end)
                ):
                    if bound := self.measurer.bound(whole, side):
                        is_limit = not mentions(r"or|\+|and", said)
                        fails = None if is_limit else (bound.negated(),)
                        yield Predicate(max(end, whole.end), (bound,), fails, is_limit, "+" not in said)

    def ranges(self, position: int) -> Iterator[Predicate]:
        opening = phrase(_RANGE_OPENING).match(self.text, position)
        parts = opening.groupdict() if opening else {}
        joiners = r"-?~(?:to|until|through|thru|up to(?: and including| max\w*)?)|[-–]|\.\." + "|and" * bool(
            parts.get("between") or parts.get("both")
        )
        joiners = "and (?:go(?:es)? up to|(?:ends?|stops?) at)" if parts.get("starts") else joiners
        joiners = "(?:and|or) as (?:much|high|many) as" if parts.get("little") else joiners
        for low in self._amounts(opening.end() if opening else position):
            middle = after(
                joiners + "|or" * (self.topic.is_list or self.topic.kind == "text"),
                self.text,
                skip(r"\([\w ]{1,30}\)", self.text, low.end),
            )
            for high in self._amounts(middle) if middle else ():
                if (
                    self.text[low.end : middle].strip().lower() == "or"
                    and high.quantity.value != low.quantity.value + 1
                ):
                    continue
                for each in self._range(low, high, bool(parts.get("strict"))):
                    yield Predicate(each.end, (Unenforced(),), each.holds) if parts.get("outside") else each

    def digit_limits(self, position: int) -> Iterator[Predicate]:
        """As in "up to 6 digits"."""
        start = after("up to|at most|no more than|(?:a )?max(?:imum)?(?: of)?", self.text, position)
        for amount in self._amounts(start) if start else ():
            if amount.unit == "digit":
                one = replace(amount, quantity=replace(amount.quantity, value=1))
                yield from self._digits(f"1,{amount.quantity.value}", one, amount)

    def first_page(self, position: int) -> Iterator[Predicate]:
        """Pages that start at 1 have no page 0."""
        start = after("(?:start|begin)(?:s|n?ing)? (?:at|from|with)", self.text, position)
        if start and self.topic.kind == "integer" and self.topic.own_words & {"page", "index", "position"}:
            for amount in self._amounts(start)[:1]:
                if amount.quantity.value in (0, 1) and not mentions(r"negative|-1|last|end", self.topic.text):
                    limit = Bound("value", "min", amount.quantity.value)
                    yield Predicate(amount.end, (limit, Unenforced()), None, True, True)

    def intervals(self, position: int) -> Iterator[Predicate]:
        """`[1, 480]` and `5 <= value <= 480`."""
        opening = after(r"(?:(?:in|within) )?(?:the )?(?:range|interval)?~(?:of )?\[", self.text, position)
        for low in self._amounts(opening or position):
            middle = after("," if opening else r"(?:<=|≤)~\w+~(?:<=|≤)", self.text, low.end)
            for high in self._amounts(middle) if middle else ():
                if end := after(r"\]", self.text, high.end) if opening else high.end:
                    yield from self._range(low, replace(high, end=end))

    def _range(self, low: Amount, high: Amount, strict: bool = False) -> Iterator[Predicate]:
        symbol = low.quantity.symbol or high.quantity.symbol
        first = replace(
            low,
            quantity=replace(low.quantity, symbol=symbol),
            unit=low.unit or high.unit,
            is_plural=high.is_plural,
        )
        if first.unit == "digit" and high.quantity.value > low.quantity.value:
            yield from self._digits(f"{low.quantity.value},{high.quantity.value}", low, high)
        least, most = self.measurer.bound(first, "min", strict), self.measurer.bound(high, "max", strict)
        # "1-5k" may start at 1 or at 1,000.
        is_scaled = (
            self.text[high.quantity.end - 1] in "kKM"
            and self.text[low.quantity.end - 1].isdigit()
            and self.text[low.end] in "-–"
        )
        is_of_digits = self.topic.kind == "text" and self.text[: high.end].endswith(
            "0-9"
        )  # the class of characters
        is_open = self.text[high.quantity.end :].startswith("+")
        if least and most and least.limit < most.limit and not (is_scaled or is_of_digits or is_open):
            yield Predicate(skip("scale", self.text, high.end), (least, most), None, True, True)

    def exact(self, position: int) -> Iterator[Predicate]:
        if phrase(f"(?:{cues.COMPARING})~$").search(self.text[:position]) and self.topic.kind == "text":
            return  # a limit that is not understood, as on words or lines
        if phrase("only the (?:first|last)~$").search(self.text[:position]):
            return
        start = skip("exactly|precisely", self.text, position)
        for amount in self._amounts(start):
            if amount.unit == "digit":
                yield from self._digits(str(amount.quantity.value), amount, amount)
            low, high = self.measurer.bound(amount, "min"), self.measurer.bound(amount, "max")
            if low is None or high is None:
                continue
            is_room = mentions(
                f"only|{cues.ADMITTING}|gets?|room|keep it to|restrict\\w*|limit\\w*|caps?",
                self.text[:position],
            ) or (low.measure == "length" and bool(self.topic.meaning_words & _FREE_TEXT))
            if phrase(r"(?<!fixed\s)(?<!exact\s)length~[-:]~$").search(self.text[:position]):
                continue  # tables of fields give the longest as often as the only length
            if low.measure == "value":
                is_denied = phrase("(?:(?:not|never)(?: be| accept)?|except|other than)~$").search(
                    self.text[:position]
                )
                is_named = after("(?:which )?is", self.text, amount.end) and mentions(cues.REFUSED, self.text)
                if (is_denied or is_named) and not after("one", self.text, position):
                    yield Predicate(amount.end, (Unenforced(),), (Excluded(low.limit),))
            elif start > position:
                yield Predicate(amount.end, (low, high), None, False, True)
            elif (
                amount.unit
                and is_room
                and not phrase("(?:in|per|for)~$").search(
                    self.text[:position] if low.measure == "count" else ""
                )
            ):
                yield Predicate(
                    amount.end, (high,), None, low.measure == "length"
                )  # "a 128 character name" is room for that many
            elif low.measure == "length" and (amount.unit or mentions("length", self.text[:position])):
                yield Predicate(amount.end, (low, high))

    def signs(self, position: int) -> Iterator[Predicate]:
        if not self.topic.is_numeric or (self.topic.is_list and self.measurer.measure != "value"):
            return
        for words, holds, fails in _SIGNS:
            if (end := after(words, self.text, position)) is not None:
                noun = phrase(_NUMBER_NOUN).match(self.text, end)
                if not noun and after(r"(?!is|are|and|or|but|only|less)\w+s", self.text, end):
                    return  # "positive reviews"
                wholeness = self._wholeness(bool(noun and noun["whole"]))
                stands_alone = (
                    holds[0] != Bound("value", "max", 0, strict=True) and "or (?:a )?neg" not in words
                )
                yield Predicate(
                    noun.end() if noun else end,
                    holds + wholeness,
                    None if wholeness else fails,
                    False,
                    stands_alone,
                )
                return
        if end := after(_WHOLE, self.text, position):
            yield Predicate(end, self._wholeness(True), None, True, True)

    def emptiness(self, position: int) -> Iterator[Predicate]:
        if self.topic.is_list or self.topic.kind == "text":
            at_least_one = (
                Bound("count" if self.topic.is_list and not self.measurer.measure else "length", "min", 1),
            )
            if end := after("(?:empty|blank)(?: (?:string|list|array|values?|ones?))?", self.text, position):
                yield Predicate(end, (Unenforced(),), at_least_one)
            if end := after("non[-\\s]?empty(?: (?:string|list|array))?", self.text, position):
                yield Predicate(end, at_least_one, stands_alone=True)

    def _wholeness(self, is_whole: bool) -> tuple[Constraint, ...]:
        return (Unenforced(),) if is_whole and self.topic.kind != "integer" else ()

    def _digits(self, counts: str, low: Amount, high: Amount) -> Iterator[Predicate]:
        fewest = low.quantity.value
        if mentions("contains?|include|with", self.text[: low.end]) and not mentions("only", self.text):
            return  # it may hold other characters too
        if mentions("then|followed|dash|hyphen", self.text) or "##" in self.text:
            return  # they are one part of it
        is_loosely_said = mentions(
            "country|currency|language|abbreviation|alpha\\w*|hex\\w*", self.topic.opening
        )  # "2-digit country code"
        if (
            self.topic.kind == "text"
            and not (is_loosely_said or self.topic.holds_several_in_text)
            and nouns(self.topic.name)[-1:] != ("name",)
            and counts.replace(",", "").isdigit()
            and 0 < fewest <= high.quantity.value < 100
        ):
            good = ("1234567890" * 10)[: int(fewest)]
            pattern = Pattern(
                f"^[0-9]{{{counts}}}$",
                f"be {counts.replace(',', ' to ')} digits",
                good,
                "1" * int(high.quantity.value + 1),
            )
            yield Predicate(skip("numbers?|code|string", self.text, high.end), (pattern,), None, False, True)
