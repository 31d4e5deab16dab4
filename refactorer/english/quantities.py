"""Numbers as people write them: `1,500`, `$2.5k`, `twenty-four`, `75%`."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from refactorer.english.patterns import mentions, phrase, skip

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORD_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * tens for tens, word in enumerate(_TENS.split(), start=2)
}
_SCALES = {"dozen": 12, "hundred": 100, "k": 1000, "m": 1_000_000, "thousand": 1000, "million": 1_000_000}
_CURRENCIES = {
    **dict.fromkeys(("$", "usd", "dollar", "dollars"), "dollars"),
    **dict.fromkeys(("€", "eur", "euro", "euros"), "euros"),
    **dict.fromkeys(("£", "gbp"), "pounds"),
    **dict.fromkeys(("₹", "rs", "rs.", "inr"), "rupees"),
    "chf": "francs",
}

_DIGITS = re.compile(
    r"""\s*(?<![\w.])`?(?:(?P<sign>-)|\+)?(?P<before>[$€£₹]|(?:usd|eur|gbp|chf|inr|rs\.?)\s?)?
    (?P<digits>[0-9]{1,15}(?:[.,'][0-9]{1,9}){0,5})(?:\s?(?P<scale>k|(?-i:M)|thousand|million)\b)?`?(?![0-9]|[.,:/][0-9])
    (?:\s?(?P<unit>[$€£%]|(?:usd|eur|gbp|chf|inr|dollars?|euros?|percent)\b))?""",
    re.IGNORECASE | re.VERBOSE,
)
_WORDS = (
    rf"(?:(?P<tens>{_TENS.replace(' ', '|')})(?:[-\s](?P<ones>{'|'.join(_SMALL.split()[1:10])}))?"
    rf"|(?P<small>{_SMALL.replace(' ', '|')}|a(?= (?:dozen|hundred|thousand|million))))"
    r"(?: (?P<scale>dozen|hundred|thousand|million))?(?: (?P<unit>dollars?|euros?|percent))?"
)


@dataclass(frozen=True)
class Quantity:
    value: int | float
    end: int
    symbol: str = ""  # "percent", or a currency such as "dollars"


def read_quantity(text: str, position: int) -> Quantity | None:
    """The number that starts at `position`. None if there is none, or its separators could mean two things."""
    if match := _DIGITS.match(text, position):
        amount = _amount(
            match["digits"], is_money=bool(match["before"] or match["unit"]) and match["unit"] != "%"
        )
        if amount is None:
            return None
        return _quantity(-amount if match["sign"] else amount, match, match["before"] or match["unit"])
    match = phrase(_WORDS).match(text, position)
    if match is None:
        return None
    amount = Decimal(sum(_WORD_VALUES.get(w.lower(), 1) for w in match.group("tens", "ones", "small") if w))
    first = _quantity(amount, match, match["unit"])
    # "A hundred and fifty". After "between", the "and" may as well end the first number.
    may_go_on = (match["scale"] or "").lower() in ("hundred", "thousand") and not first.symbol
    joint = "" if mentions("between", text[:position]) else "and"
    rest = phrase(_WORDS).match(text, skip(joint, text, first.end)) if may_go_on else None
    second = read_quantity(text, rest.start()) if rest else None
    return (
        replace(second, value=first.value + second.value) if second and second.value < first.value else first
    )


def _quantity(amount: Decimal, match: re.Match[str], symbol: str | None) -> Quantity:
    amount *= _SCALES[match["scale"].lower()] if match["scale"] else 1
    value = int(amount) if amount == amount.to_integral_value() else float(amount)
    return Quantity(value, match.end(), _CURRENCIES.get(symbol.strip().lower(), "percent") if symbol else "")


def _amount(digits: str, is_money: bool) -> Decimal | None:
    digits = digits.replace("'", ",")
    if re.fullmatch(r"[1-9][0-9]{0,2}(\.[0-9]{3})+", digits):
        # `10.000` is ten, or ten thousand. Money has no third decimal, and nothing has two points.
        return Decimal(digits.replace(".", "")) if is_money or digits.count(".") > 1 else None
    if re.fullmatch(r"([1-9][0-9]{0,2}(,[0-9]{2})*(,[0-9]{3})+|[0-9]+)(\.[0-9]+)?", digits):
        return Decimal(digits.replace(",", ""))
    if re.fullmatch(r"[0-9]+,[0-9]", digits):
        return Decimal(digits.replace(",", "."))
    return None
