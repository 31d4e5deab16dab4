"""The `error_message`: everything that is checked, in words for the employee in the chat."""

from collections.abc import Sequence

from refactorer.english.constraints import Bound, Constraint, Excluded, Measure, OneOf, Pattern, TimeBound
from refactorer.english.formats import ISO_DATE
from refactorer.english.sentences import capitalised
from refactorer.english.topic import Topic
from refactorer.english.vocabulary import phrases
from refactorer.english.words import counted, listed, singular, words

_UNITS = {"dollars": "${}", "euros": "€{}", "pounds": "£{}", "percent": "{}%", "": "{}"}
_ACRONYMS = frozenset({"id", "url", "po", "pto", "ip", "sku", "vat", "usd", "eur", "gbp", "pin", "zip", "av"})


def error_message(topic: Topic, constraints: Sequence[Constraint], exceptions: Sequence[object]) -> str:
    label = " ".join(word.upper() if word in _ACRONYMS else word for word in words(topic.name)) or "value"
    if label.split()[-1] in {*phrases("ENDS_A_DATE_NAME"), "from", "to", "when", "due"}:
        label = f"“{label}” {'date' if topic.is_about_time else 'value'}"
    size = _bounds(constraints, "count")
    each = [
        *(each.says for each in constraints if isinstance(each, Pattern)),
        *(_choice(each) for each in constraints if isinstance(each, OneOf)),
        *_bounds(constraints, "length"),
        *_bounds(constraints, "value"),
        *(f"not be {each.value:,}" for each in constraints if isinstance(each, Excluded)),
        *_times([each for each in constraints if isinstance(each, TimeBound)]),
    ]
    if label.endswith(" date") and each[:1] == [ISO_DATE.says]:
        each[0] = "be written as YYYY-MM-DD"
    if not topic.is_list:
        # "The seats must be from 2 to 40" reads badly.
        is_count = (
            topic.is_numeric and singular(label) != label and not label.startswith(("max", "min", "num"))
        )
        others = "".join(f", or {'empty' if value == '' else value}" for value in exceptions)
        return f"The {'number of ' * is_count}{label} must {_joined(each)}{others}."
    sentences = [f"The list of {label} must {_joined(size)}."] * bool(size)
    if each:
        sentences.append(f"Each {'one' if size else f'of the {label}'} must {_joined(each)}.")
    return " ".join(sentences)


def _joined(requirements: list[str]) -> str:
    if len(requirements) > 1 and all(each.startswith("be ") for each in requirements):
        return (
            "be "
            + ", ".join(each.removeprefix("be ") for each in requirements[:-1])
            + ", and "
            + requirements[-1][3:]
        )
    return listed(requirements)


def _choice(choice: OneOf) -> str:
    if isinstance(choice.values[0], bool):
        return f"be {'yes' if choice.values[0] else 'no'} to go on"
    return f"be {listed([str(value) for value in choice.values], 'or')}"


def _bounds(constraints: Sequence[Constraint], measure: Measure) -> list[str]:
    bounds = sorted(
        (c for c in constraints if isinstance(c, Bound) and c.measure == measure), key=lambda c: c.limit
    )
    if not bounds:
        return []
    if measure != "value" and bounds == [Bound(measure, "min", 1)]:
        return ["not be empty"]
    unit = next((bound.unit for bound in bounds if bound.unit), "")
    # A year, a port or an id has no separator.
    numbers = [
        _UNITS.get(unit, "{}").format(f"{bound.limit:{',' * (bool(unit) or bound.limit > 99_999)}}")
        for bound in bounds
    ]
    if len(bounds) == 2 and not any(bound.strict for bound in bounds) and bounds[0].side != bounds[1].side:
        amount = f"exactly {numbers[0]}" if numbers[0] == numbers[1] else f"from {numbers[0]} to {numbers[1]}"
    else:
        names = {
            ("min", False): "at least",
            ("min", True): "more than",
            ("max", False): "at most",
            ("max", True): "less than",
        }
        amount = " and ".join(
            f"{names[b.side, b.strict]} {number}" for b, number in zip(bounds, numbers, strict=True)
        )
    is_one = bounds[-1].limit == 1
    if measure == "count":
        return [f"have {amount.replace('less', 'fewer')} {'entry' if is_one else 'entries'}"]
    if measure == "length":
        return [f"be {amount.replace('less', 'fewer')} character{'s' * (not is_one)} long"]
    return [f"be {amount}" + ("" if unit in _UNITS else f" {unit[:-1] if is_one else unit}")]


def _times(bounds: list[TimeBound]) -> list[str]:
    edges = {bound.side: _when(bound) for bound in bounds}
    if len(edges) == 2:
        return [f"be between {edges['min']} and {edges['max']}"]
    return [f"be {when} or {'later' if side == 'min' else 'earlier'}" for side, when in edges.items()]


def _when(bound: TimeBound) -> str:
    if bound.date:
        return bound.date
    if bound.unit == "day" and abs(bound.amount) <= 1:
        return ("yesterday", "today", "tomorrow")[bound.amount + 1]
    return (
        f"{bound.says or counted(abs(bound.amount), bound.unit)} {'from now' if bound.amount > 0 else 'ago'}"
    )


def time_hint(bounds: Sequence[TimeBound], has_time_of_day: bool) -> str:
    """The limits in a few words, for the model."""
    edges = {each.side: "now" if has_time_of_day and not each.amount else _when(each) for each in bounds}
    if len(edges) == 2:
        return capitalised(f"{edges['min']} to {edges['max']}")
    ((side, when),) = edges.items()
    if when in ("today", "now"):
        return "Not in the past" if side == "min" else "Not in the future"
    return f"No {'earlier' if side == 'min' else 'later'} than {when}"
