"""Decides what an amount measures: the slot's value, its length, its size, or something else."""

from dataclasses import dataclass, replace

from refactorer.english.descriptions import cues
from refactorer.english.descriptions.constraints import Bound, Measure, Side
from refactorer.english.descriptions.topic import SECONDS_IN, SHORT_UNITS, TIME_UNITS, Topic
from refactorer.english.patterns import mentions, phrase
from refactorer.english.quantities import Quantity, read_quantity
from refactorer.english.words import singular

_COUNTED = cues.vocabulary(
    "identifier string url item entry element value selection option choice people person user name id one"
)
_SIZES = cues.vocabulary("byte kb mb gb tb word digit level letter time point")
_QUALIFIERS = cues.vocabulary("unicode calendar such unique distinct different full whole alphanumeric ascii")
_NOT_UNITS = cues.FUNCTION_WORDS | cues.vocabulary(
    "or per max maximum minimum can may must tops if when but because inclusive long required allowed total without unless until through plus than not no"
)
_NOT_MONEY = cues.vocabulary(
    "percent percentage pct number many count ratio weight distance mile km kg quantity"
)
_MONEY = cues.vocabulary("amount cost price budget total fee spend much salary value rate")


@dataclass(frozen=True)
class Amount:
    quantity: Quantity
    unit: str  # a singular noun, or empty
    end: int
    is_plural: bool = False


def read_amounts(topic: Topic, text: str, position: int) -> list[Amount]:
    quantity = read_quantity(text, position)
    return with_unit(topic, text, quantity, quantity.end) if quantity else []


def with_unit(topic: Topic, text: str, quantity: Quantity, position: int) -> list[Amount]:
    """With the next word or two as its unit, and without."""
    amounts = [Amount(quantity, "", position)]
    if rest := phrase(r"of (?:them|these|those)|°~[CF]?").match(text, position):
        return [*amounts, Amount(quantity, "", rest.end())]
    for _ in range(2):
        word = phrase("[-+]?~([a-z][a-z_]*)").match(text, amounts[-1].end)
        unit = singular(word[1].lower().rpartition("_")[2] or word[1]) if word else ""
        last = amounts[-1].unit
        if (
            word is None
            or unit in _NOT_UNITS
            or (unit.endswith("ing") and unit not in _COUNTED)
            or (last and last not in _QUALIFIERS and not topic.is_called(last, anywhere=True))
        ):
            break
        if word[1].lower() == "min" and "minute" not in topic.time_units:
            break
        unit = "millisecond" if word[1] == "ms" else SHORT_UNITS.get(unit, unit)
        amounts.append(Amount(quantity, unit, word.end(), word[1].lower().endswith("s")))
    return amounts


@dataclass(frozen=True)
class Measurer:
    topic: Topic
    text: str
    measure: Measure | None = None  # what the words before have said is measured, as "Its length" does

    def bound(self, amount: Amount, side: Side, strict: bool = False) -> Bound | None:
        """None unless the amount is plainly of this slot's value, length or size."""
        topic, unit, limit = self.topic, amount.unit, amount.quantity.value
        is_size = isinstance(limit, int) and limit >= 0 and not amount.quantity.symbol
        # In "min 2 / max 25 characters" the unit is given once.
        shares_unit = not topic.is_list and mentions(
            r"characters?|chars|length|(?:digits|letters|numbers) only",
            topic.text if len(self.text.split()) < 5 else self.text,
        )
        shares_unit = shares_unit and not mentions("lines|words", self.text)
        if topic.kind == "text" and (
            unit == "character"
            or (unit == "letter" and side == "max" and mentions("letters long", self.text))
            or (not unit and not topic.is_list and (self.measure == "length" or shares_unit))
        ):
            return Bound("length", side, limit, strict) if is_size else None
        if topic.kind == "text" and not topic.is_list and unit == "byte" and side == "max":
            return (
                Bound("length", side, limit, strict, hint=f"At most {limit} bytes") if is_size else None
            )  # no character is less than a byte
        if topic.is_list and (self.measure != "value" or not topic.is_numeric):
            is_own = topic.is_called(unit, anywhere=True)
            is_counted = (
                not unit
                or is_own
                or unit in _COUNTED
                or ((amount.is_plural or limit == 1) and unit not in _SIZES | TIME_UNITS | {"character"})
            )
            # "Scores (1-5)" limits each number, and "5 days" may be a span rather than five dates.
            if self.measure == "value" and unit and not is_own and unit not in _COUNTED:
                return None  # "each at most 2 pages"
            is_ambiguous = (not unit and (topic.is_numeric or mentions("characters", self.text))) or (
                unit in TIME_UNITS and not mentions(f"\\w*{unit}s", f"{topic.name} {topic.opening}")
            )
            return (
                Bound("count", side, limit, strict) if is_size and is_counted and not is_ambiguous else None
            )
        is_of_its_type = topic.kind == "number" or (
            topic.kind == "integer" and (isinstance(limit, int) or bool(unit))
        )
        if is_of_its_type and not topic.is_unix_time and not mentions("characters? limit", self.text):
            return self._value_bound(amount, Bound("value", side, limit, strict))
        return None

    def _value_bound(self, amount: Amount, bound: Bound) -> Bound | None:
        topic, unit, own_units = self.topic, amount.unit, self.topic.time_units
        if abs(bound.limit) >= 1000 and mentions("in (?:thousands|millions|billions)", topic.text):
            return None  # the limit may be in ones
        if amount.quantity.symbol:
            return None if unit else self._symbol_bound(replace(bound, unit=amount.quantity.symbol))
        if unit in TIME_UNITS and own_units != {unit}:
            own = next(iter(own_units)) if len(own_units) == 1 else ""
            # A day of work is not 24 hours, nor a week of it 7 days, so those convert only where that lets more in.
            if unit in SECONDS_IN and (
                own in ("millisecond", "second", "minute") or (own in SECONDS_IN and bound.side == "max")
            ):
                converted = bound.limit * SECONDS_IN[unit] / SECONDS_IN[own]
                is_whole = converted >= 1 and abs(converted - round(converted)) < 1e-6
                return replace(bound, limit=round(converted), unit=f"{own}s") if is_whole else None
            others = "|".join(f"{each}s?" for each in sorted(TIME_UNITS - {unit}))
            if (
                not own_units
                and topic.own_words & {"duration", "length", "long", "timeout", "ttl"}
                and not mentions(others, topic.text)
            ):
                return replace(bound, unit=f"{unit}s", hint=f"In {unit}s", is_guess=True)
            return None
        is_counted = topic.meaning_words & {
            "number",
            "many",
            "count",
            "size",
            "limit",
            "quantity",
            "headcount",
        }
        is_own = topic.is_called(unit, anywhere=True) or unit in own_units
        if (
            unit
            and not is_own
            and not (is_counted and unit in _COUNTED | {"result", "unit", "piece", "record"})
        ):
            return None
        return replace(bound, unit=f"{unit}s" if unit in TIME_UNITS else "")

    def _symbol_bound(self, bound: Bound) -> Bound | None:
        words, text = self.topic.meaning_words, f"{self.topic.name.replace('_', ' ')} {self.topic.text}"
        if bound.unit == "percent":
            is_percentage = bool(words & {"percent", "percentage", "pct"}) or "%" in self.topic.opening
            return (
                bound
                if is_percentage and not mentions(r"fraction|ratio|as a decimal|0\.[0-9]+(?!~%)", text)
                else None
            )
        if (
            mentions(
                r"(?:in|of) (?:cents|pence)|minor|smallest (?:\w+ )?unit|thousands|millions|currency(?! (?:symbol|sign))",
                text,
            )
            or "cent" in words
        ):
            return None
        if mentions(
            "dollars?|usd|euros?|eur|gbp|pounds?|rupees|inr|francs|chf",
            f"{self.topic.name.replace('_', ' ')} {self.topic.opening}",
        ):
            return bound
        return (
            replace(bound, hint=f"In {bound.unit}")
            if words & _MONEY
            or (self.topic.kind == "number" and not self.topic.time_units and not words & _NOT_MONEY)
            else None
        )
