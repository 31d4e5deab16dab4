"""The meaning of the grammar's limits: on numbers, lengths, sizes and dates."""

from dataclasses import replace
from datetime import date
from math import ceil

from refactorer.english.constraints import (
    Bound,
    Excluded,
    Limit,
    Predicate,
    Relative,
    Side,
    TimeBound,
    Unchecked,
    opposite,
)
from refactorer.english.formats import shaped
from refactorer.english.grammar import Part, Unreadable
from refactorer.english.shapes import character_class
from refactorer.english.vocabulary import meanings

_POINTS = ("amount", "moment", "other")
_DAYS_IN = {"week": (7, 7), "month": (28, 31), "year": (365, 365.25)}  # at least, and at most


def limit(part: Part) -> Predicate:
    comparison = part.get("COMPARISON", "COMPARISON_AFTER", "EXTREME", "CAPS")
    assert comparison is not None
    sign, _, scale = comparison.meaning.partition(" ")
    is_strict = "=" not in sign and not part.get("OR_EQUAL")
    found = _limit_at(
        part.get(*_POINTS) or part, "min" if ">" in sign else "max", is_strict, scale, _is_length(part)
    )
    found = opposite(found) if part.get("NOT") else found
    # Alone, "over 10" is as likely to open a condition.
    stands_alone = (not is_strict or bool(part.get("NOT"))) and not isinstance(found, Relative)
    is_exhaustive = stands_alone and (
        (found.side == "max") != (getattr(found, "amount", 0) < 0) or "as" in comparison.words
    )
    subject = tuple(word for each in part.all("subject") for word in each.words)
    return Predicate(
        (found,),
        (opposite(found),),
        stands_alone,
        is_exhaustive,
        subject,
        is_glossed=part.words[-4:-3] == ("(",),
    )


def both_ends(part: Part) -> Predicate:
    ends = [each for one in part.all("limit") for each in limit(one).holds or () if isinstance(each, Bound)]
    # "Under 2 or over 9" names what lies outside.
    if (
        [each.side for each in ends] != ["min", "max"]
        or ends[0].limit >= ends[1].limit
        or ("or" in part.parts[-2].words and "as" not in part.words)
    ):
        raise Unreadable
    low = (
        replace(ends[1], side="min", limit=ends[0].limit, strict=ends[0].strict)
        if not ends[0].unit and ends[0].measure == "value"
        else ends[0]
    )
    return Predicate((low, ends[1]), is_exhaustive=True)


def range_(part: Part) -> Predicate:
    first, second = part.all(*_POINTS)
    low, high = (
        _limit_at(first, "min", False, "", False),
        _limit_at(second, "max", False, "", _is_length(part)),
    )
    if isinstance(low, Bound) and isinstance(high, Bound):
        if low.limit >= high.limit or (low.unit and high.unit and low.unit != high.unit):
            raise Unreadable
        if part.name == "either" and high.measure == "length" and high.limit - low.limit > 1:
            return _one_of_two_lengths(low, high)
        if part.name == "either" and (
            high.limit - low.limit != 1 or (high.measure != "length" and part.tokens[0].text.isdigit())
        ):
            raise Unreadable
        high = replace(high, unit=high.unit or low.unit)
        low = replace(high, side="min", limit=low.limit)
    elif isinstance(low, Bound) and isinstance(high, TimeBound) and not low.unit:  # "1 to 30 days ahead"
        near = TimeBound("min", int(low.limit), high.unit)
        low = replace(near, side="max", amount=-near.amount) if high.amount < 0 else near
    elif isinstance(low, TimeBound) and isinstance(high, TimeBound):
        is_backwards = not high.date and high.amount < 0 and low.amount == 0
        low, high = (
            replace(low, side="max" if is_backwards else "min"),
            replace(high, side="min" if is_backwards else "max"),
        )
    else:
        raise Unreadable
    return Predicate((low, high), is_exhaustive=True, is_glossed=bool(part.get("remark")))


def _one_of_two_lengths(low: Bound, high: Bound) -> Predicate:
    if high.limit > 200 or not (isinstance(low.limit, int) and isinstance(high.limit, int)):
        raise Unreadable
    each = f"[{high.characters}]" if high.characters else "."
    regex = f"^({each}{{{low.limit}}}|{each}{{{high.limit}}})$"
    says = f"be {low.limit} or {high.limit} {high.unit or 'characters'} long"
    return Predicate((shaped(regex, says, (high.characters or "a")[0] * low.limit),), is_exhaustive=True)


def size(part: Part) -> Predicate:
    low = _bound(part["amount"], "min", False, _is_length(part))
    if low.unit and low.measure == "value" and not part.get("EXACTLY"):
        raise Unreadable
    is_sure = bool(low.characters) or low.measure == "length" or bool(part.get("EXACTLY") and low.unit)
    both = (low, replace(low, side="max"))
    return Predicate(
        both if is_sure or not low.unit else None, None if low.unit else (Excluded(low.limit),), is_sure
    )


def window(part: Part) -> Predicate:
    amount, direction = _bound(part["amount"], "max", False), part.get("DIRECTION")
    way = (direction or part["WINDOW"]).meaning
    if other := part.get("other"):
        return Predicate((Relative("max", _name(other), amount.limit, amount.unit),))
    if way == "later" or (way == "0" and not part.get("DAY")):
        raise Unreadable
    way = "1" if way == "0" and "from" in part.words else way
    ends = _from_now("min", amount, -(way != "1")), _from_now("max", amount, int(way != "-1"))
    return Predicate(ends, is_exhaustive=True)


def recent(part: Part) -> Predicate:
    if not part.get("limit"):  # "today or tomorrow"
        days = sorted(int(each.meaning) for each in part.all("DAY") if each.meaning != "now")
        if days not in ([-1, 0], [0, 1]):
            raise Unreadable
        return Predicate((TimeBound("min", days[0]), TimeBound("max", days[1])), stands_alone=False)
    (far,) = limit(part["limit"]).holds or ()
    if (
        not isinstance(far, TimeBound)
        or part["DAY"].meaning != "0"
        or not far.amount
        or (far.side == "max") != (far.amount > 0)
    ):
        raise Unreadable
    return Predicate((TimeBound(opposite(far).side, 0), far), is_exhaustive=True)


def era(part: Part) -> Predicate:
    """A day that is only called past or future may be today."""
    is_future = part["ERA"].meaning == "future"
    now = TimeBound("min" if is_future else "max", 0)
    return Predicate(
        (replace(now, strict=bool(part.get("NOT_TODAY"))),), (replace(opposite(now), strict=False),), False
    )


def notice(part: Part) -> Predicate:
    if any(each.meaning != ">=" for each in part.all("COMPARISON", "COMPARISON_AFTER")):
        raise Unreadable
    return Predicate((_from_now("min", _bound(part["amount"], "min", False), 1),))


def multiple(part: Part) -> Predicate:
    step = _bound(part["amount"], "min", False).limit
    return Predicate((Unchecked(f"a multiple of {step}", step),))


def sign(part: Part) -> Predicate:
    symbol = part["SIGN"].meaning.split()[0]
    if any(token.value for token in part.tokens):
        raise Unreadable
    if symbol == "!=":
        return Predicate((Excluded(0),))
    bound = Bound("value", "min" if ">" in symbol else "max", 0, "=" not in symbol)
    return Predicate((bound,), (opposite(bound),), stands_alone=symbol != "<")


def empty(part: Part) -> Predicate:
    filled = (Bound("length", "min", 1, unit="thing"),)
    return Predicate(None, filled) if part.get("EMPTY") else Predicate(filled)


def type_(part: Part) -> Predicate:
    name = part["TYPE"].meaning
    signs = (constraint for each in part.all("sign") for constraint in sign(each).holds or ())
    return Predicate(
        (*signs, *[Unchecked(name)] * (name != "any")),
        stands_alone=name != "any" and "negative" not in part.words,
        is_exhaustive=False,
    )


def _is_length(part: Part) -> bool:
    return part.get("LENGTH") is not None or "character" in part.words[:1]


def _limit_at(point: Part, side: Side, is_strict: bool, scale: str, is_length: bool) -> Limit:
    """`scale` is "time" for an order in time, "age" for a distance into the past, and empty for a size."""
    if point.name == "other":
        return Relative(side, _name(point), strict=is_strict)
    turned: Side = "max" if side == "min" else "min"
    if point.name != "moment":
        bound = _bound(point, side, is_strict, is_length)
        if scale and (bound.unit or scale == "age"):
            return _from_now(turned, bound, -1) if scale == "age" else _from_now(side, bound, 1)
        return bound
    if day := point.get("DATE", "calendar_date"):
        return TimeBound(side, 0, date=_date(day), strict=is_strict)
    anchor = point.get("DAY")
    if not point.get("amount"):
        assert anchor is not None
        side = turned if scale == "age" else side
        return (
            TimeBound(side, 0, "minute")
            if anchor.meaning == "now"
            else TimeBound(side, int(anchor.meaning), strict=is_strict)
        )
    amount = _bound(point["amount"], side, is_strict)
    way = point.all("DIRECTION", "RELATIVE_TO")[0].meaning
    side = turned if way == "-1" and scale != "time" else side
    if way == "later" or point.get("other"):
        other = _name(point["other"]) if point.get("other") else ""
        return Relative(side, other, -amount.limit if way == "-1" else amount.limit, amount.unit, is_strict)
    if anchor and anchor.meaning not in ("0", "now"):
        raise Unreadable
    return _from_now(side, amount, int(way))


def _bound(amount: Part, side: Side, is_strict: bool, is_length: bool = False) -> Bound:
    number, unit = amount["number"].tokens[0], amount.get("unit")
    value = 1 if amount["number"].get("SINGLE") else number.value
    bound = Bound("length" if is_length else "value", side, value, is_strict, number.unit)
    if unit is None:
        return bound
    if character := unit.get("character"):
        return replace(
            bound, measure="length", unit=" ".join(character.words), characters=character_class(character)
        )
    name = unit["TIME_UNIT"].meaning if unit.get("TIME_UNIT") else " ".join(unit.words).strip("- ")
    return (
        replace(bound, measure="length")
        if name in meanings("TEXT_UNIT")
        else replace(bound, unit=number.unit or name)
    )


def _from_now(side: Side, amount: Bound, way: int) -> TimeBound:
    count, unit = amount.limit * way, amount.unit
    if (
        unit not in ("minute", "hour", "day", "business day", *_DAYS_IN)
        or count != int(count)
        or abs(count) > 50_000
    ):
        raise Unreadable
    return TimeBound(side, int(count), unit if count else "day", strict=amount.strict)


def settled(bound: TimeBound) -> TimeBound:
    """Inclusive, and in days at most. A month or a year gets the length that locks nobody out."""
    if bound.unit in _DAYS_IN:
        days = ceil(abs(bound.amount) * _DAYS_IN[bound.unit][(bound.side == "max") == (bound.amount > 0)])
        says = (
            "" if bound.unit == "week" else f"{abs(bound.amount)} {bound.unit}{'s' * (abs(bound.amount) > 1)}"
        )
        bound = replace(
            bound,
            amount=days if bound.amount > 0 else -days,
            unit="day",
            says=says,
            strict=bound.strict and not says,
        )
    if bound.unit == "minute" and not bound.amount:
        return TimeBound(bound.side, 0)
    step = (1 if bound.side == "min" else -1) * (bound.strict and bound.unit == "day")
    if bound.date:
        return TimeBound(
            bound.side,
            0,
            date=date.fromordinal(date.fromisoformat(bound.date).toordinal() + step).isoformat(),
        )
    return replace(bound, amount=bound.amount + step, strict=False)


def _date(part: Part) -> str:
    try:
        if part.name == "DATE":
            found = date.fromisoformat(part.tokens[0].text)
        else:
            day, year = (int(each.tokens[0].value) for each in part.all("NUMBER"))
            found = date(year, list(meanings("MONTH")).index(part["MONTH"].words[0]) + 1, day)
    except (ValueError, OverflowError):
        raise Unreadable from None
    if not 1000 < found.year < 9000:
        raise Unreadable
    return found.isoformat()


def _name(other: Part) -> str:
    return " ".join(token.text for each in other.parts if each.name != "DETERMINER" for token in each.tokens)
