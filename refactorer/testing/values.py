"""Values to try in a slot: some that its policy should let in, and some at each side of its limits."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from random import Random

from refactorer.english.words import words
from refactorer.expr import tree
from refactorer.expr.mappers import Expression
from refactorer.expr.tree import Expr, walk
from refactorer.expr.values import Value, is_number
from refactorer.model.slots import Slot
from refactorer.policies.slots import LONGEST_DESCRIPTION, topic_of
from refactorer.policies.witnesses import described_witnesses
from refactorer.verify.player import options_of

_LONGEST = 5_000  # characters or elements
_DAYS = (7, -7, 1, 20, 45, 100, 400, -400, 4000, -8000)


def constants_in(expr: Expr) -> list[Value]:
    return [each.value for each in walk(expr) if isinstance(each, tree.Text | tree.Number | tree.Boolean)]


def around(value: Value) -> list[Value]:
    """It, and its neighbours."""
    return [value, value + 1, value - 1] if is_number(value) else [value]


def values_for(slot: Slot, number: int, now: float) -> Iterator[Value]:
    """The likeliest first. `number` makes them differ from another slot's, so that two that are swapped show."""
    rule = slot.policy.rule if slot.policy else None
    expr = rule.tree if isinstance(rule, Expression) else tree.Null()
    elements = list(_single_values(slot, number, now, expr))
    if not slot.element_type:
        yield from elements
        return
    yield from ([each] for each in elements)
    yield from ([each] * size for size in dict.fromkeys(_sizes_in(expr)) for each in elements[:8])


def _sizes_in(rule: Expr) -> Iterator[int]:
    """At each side of any number that may limit a length."""
    limits = (each for each in constants_in(rule) if type(each) is int and each < _LONGEST)
    return (size for each in limits for size in around(each) if size >= 0)


def _single_values(slot: Slot, number: int, now: float, rule: Expr) -> Iterator[Value]:
    kind = (slot.element_type or slot.data_type or "string").lower()
    constants = constants_in(rule)
    if slot.has_options:
        yield from (each.get("value") for each in options_of(slot))
    elif kind == "boolean":
        yield from (True, False)
    elif kind in ("integer", "number"):
        yield number + 2
        yield from (each for constant in constants if is_number(constant) for each in around(constant))
        yield from (0, -1, 1, 1_000_000)
    elif kind == "string":
        yield from _texts(slot, number, now, rule)


def _texts(slot: Slot, number: int, now: float, rule: Expr) -> Iterator[str]:
    description = slot.description.value[:LONGEST_DESCRIPTION] if slot.description else ""
    said = {*words(slot.name), *words(description)}
    calls = [each for each in walk(rule) if isinstance(each, tree.Call)]
    start = datetime.fromtimestamp(now, UTC) + timedelta(days=number)
    times = [start + timedelta(days=each) for each in _DAYS]
    dates = [each.strftime(layout) for layout in ("%Y-%m-%d", "%Y-%m-%dT%H:%M:%SZ") for each in times]
    if (
        said & {"yyyy", "iso"}
        or set(words(slot.name)) & {"date", "day"}
        or any(each.function == "PARSE_TIME" for each in calls)
    ):
        yield from dates
    if "email" in words(slot.name):
        yield f"{slot.name}@example.com"
    examples = (
        (each for witness in described_witnesses(topic_of(slot)) for each in witness.values)
        if description
        else ()
    )
    yield from (each for each in examples if isinstance(each, str))
    plain = f"some {slot.name.replace('_', ' ')}"
    yield plain
    constants = constants_in(rule)
    patterns = [
        each.arguments[1].value
        for each in calls
        if each.function == "MATCH" and each.arguments[1:] and isinstance(each.arguments[1], tree.Text)
    ]
    yield from (text for each in patterns for text in _matching(each, number))
    yield from (
        text
        for each in constants
        if isinstance(each, str) and each not in patterns
        for text in (each, f"{each}1")
    )
    yield from (text for size in _sizes_in(rule) for text in ("x" * size, "1" * size))
    yield from ("?", "", f"{slot.name}@example.com")


def _matching(pattern: str, seed: int) -> Iterator[str]:
    from rstr.xeger import Xeger

    with suppress(re.error, KeyError, IndexError, ValueError, OverflowError):
        if not re.search(r"[0-9]{4}", pattern):  # a large count would make a very long text
            yield from sorted(
                (Xeger(Random(seed + each)).xeger(pattern) for each in range(30)),
                key=lambda text: (not text.isprintable(), len(text)),
            )
