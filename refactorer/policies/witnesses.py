"""Values that must still get in: those that the description or the process itself uses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from refactorer.english.descriptions import cues
from refactorer.english.descriptions.clauses import Reading
from refactorer.english.descriptions.exceptions import unread
from refactorer.english.descriptions.topic import Topic
from refactorer.english.patterns import after, mentions, phrase
from refactorer.english.quantities import Quantity, read_quantity
from refactorer.expr.evaluator import Scope, evaluate
from refactorer.expr.mappers import Expression, Fields, Mapper, Operator, walk_mapper
from refactorer.expr.tree import Binary, Call, Expr, Name, as_path, ungrouped, walk
from refactorer.expr.values import CannotDetermine, Value, is_number
from refactorer.model.slots import Slot

_CUE = (
    r"e\.?g\.?,?|ex[.:]|for (?:example|instance)[,:]?|examples?~:|such as|like|defaults?(?: value)?(?: (?:is|to|of)|~[:=])?"
    r"|use|except|the word|set(?: (?:it|this))? to|pass|enter|specify|put|write|send|say|type|answer|reply|pick|choose|select|or|(?:a )?value of"
)
_QUOTED = r"`[\"']?([^`\"']*)[\"']?`|\"([^\"]*)\"|'([^']*)'"
_TOKEN = r"([^\s,;()]*[^\s,;().])"
_SPECIAL = r"(?:~=| (?:for|means?|meaning|to|if|when|indicates?|disables?|will|is|represents?|returns?))"


@dataclass(frozen=True)
class Witness:
    """At least one of `values` must pass."""

    values: tuple[Value, ...]
    source: str  # completes "it would refuse ..."
    is_exception: bool = False  # "0 for no limit": the rule is to let it in beside the rest
    is_compared: bool = False  # an expression tests for it


def described_witnesses(topic: Topic, readings: Sequence[Reading]) -> Iterator[Witness]:
    for words in unread(readings):
        values = _numbers(topic, words) if topic.is_numeric else _texts(words) if topic.kind == "text" else ()
        is_unset = mentions(r"defaults? (?:to|is) `?(?:(?-i:None)|null)|`null`", words)
        for value in (each for each in values if not (is_unset and each in ("None", "null"))):
            meant = rf"(?:(?:use|or|enter|pass|to|put) )?[`'\"]?{re.escape(str(value))}[`'\"]? (?:for|means?|to(?! [0-9])|if|when|disables?|keeps|turns|removes)|(?:except|or the word) [`'\"]?{re.escape(str(value))}[`'\"]?"
            is_exception = (
                not topic.is_list and mentions(meant, words) and not mentions("example|e\\.g", words)
            )
            source = f"`{value}`, which the description allows"
            yield Witness(([value] if topic.is_list else value,), source, is_exception)
        if (
            mentions(r"(?:leave|left|be|if|or|an|when|use) (?:it |this )?(?:blank|empty)", words)
            and not mentions("not", words)
            and (topic.is_list or topic.kind == "text")
        ):
            yield Witness(([] if topic.is_list else "",), "an empty value, which the description allows")


def _numbers(topic: Topic, words: str) -> Iterator[Value]:
    """Defaults, examples, and special values such as "0 for no limit"."""
    for start in re.finditer(r"(?<![\w.,-])(?:`?-?[0-9]|zero\b)", words, re.IGNORECASE):
        quantity = read_quantity(words, start.start())
        before = words[max(start.start() - 30, 0) : start.start()]
        is_cued = phrase(rf"(?:{_CUE}|if|when)~$").search(before) is not None
        unit = (
            phrase(r"(second|minute|hour|day|week|month|year)s?").match(words, quantity.end)
            if quantity
            else None
        )
        if unit and topic.time_units and unit[1].lower() not in topic.time_units:
            continue
        if quantity and (
            is_cued
            or (quantity.value <= 0 and phrase(_SPECIAL.lstrip()).match(words, quantity.end))
            or phrase("means?|=").match(words, quantity.end)
            or _is_spoken_of(words, start.start(), quantity)
        ):
            yield quantity.value
    if mentions(r"negative (?:values?|numbers?|amounts?)? ?(?:for|means?|indicates?|are|is)", words):
        yield -1


def _is_spoken_of(words: str, start: int, quantity: Quantity) -> bool:
    """As in "0 keeps them forever" and "the basement is -1"."""
    is_subject = not words[:start].strip("; ") and after(r"[a-z]+s|will|can", words, quantity.end)
    is_named = phrase("is|are").fullmatch(" ".join(words[:start].split()[-1:])) is not None
    return (
        quantity.value <= 0
        and bool(is_subject or is_named or quantity.value == -1)
        and not mentions(f"{cues.DENYING}|{cues.REFUSED}", words)
    )


def _texts(words: str) -> Iterator[str]:
    for cue in phrase(_CUE).finditer(words):
        if re.search(r"`\w+` is\s*$", words[: cue.start()]):
            continue  # another parameter's value
        position, is_example = cue.end(), mentions(r"e\.?g|ex|examples?|instance|such|like|defaults?", cue[0])
        while match := phrase(_QUOTED).match(words, position):
            yield match[1] or match[2] or match[3] or ""
            joint = phrase(",?~(?:or|and)|,").match(words, match.end())
            position = joint.end() if joint else len(words)
        token = phrase(_TOKEN).match(words, position) if position == cue.end() else None
        if token and (
            re.search(r"[0-9@*]|[A-Z]/?[A-Z]", token[1])
            or token[1].lower() in ("none", "unknown", "all", "now")
        ):
            is_special = phrase("for|if|when|to").match(words, token.end()) is not None or token.end() == len(
                words
            )
            is_span = token[1].isdigit() and phrase("(?:day|hour|week|month)s?").match(words, token.end())
            if (is_example or is_special) and not is_span:
                yield _with_clock(words, token)
    for match in phrase(rf"(?:{_QUOTED})(?= (?:means?|indicates?|for (?:no|all|none))\b)").finditer(words):
        yield match[1] or match[2] or match[3] or ""


def _with_clock(words: str, token: re.Match[str]) -> str:
    """An example such as `2031-03-09 14:30` or `2:30 PM` has a blank inside it."""
    rest = re.match(r" (?:[0-9][0-9:]*|[AP]M)\b", words[token.end() :])
    return token[1] + (rest[0] if rest else "")


def process_witnesses(slot: Slot, mappers: Sequence[Mapper]) -> Iterator[Witness]:
    """The slot's fallback, and what other expressions compare it with."""
    if slot.fallback and (fallback := constant_of(slot.fallback)) and fallback[0] is not None:
        yield Witness(fallback, "the slot's own fallback")
    for part in (part for mapper in mappers for part in walk_mapper(mapper)):
        if isinstance(part, Expression) and slot.name in part.text:
            for expr in walk(part.tree):
                if isinstance(expr, Binary):
                    yield from _comparison_witnesses(slot, expr)
        elif isinstance(part, Operator) and part.name == "LOOKUP":
            key, table = part.get("key"), part.get("mapping")
            if isinstance(key, Expression) and _is_slot(slot, key.tree) and isinstance(table, Fields):
                yield from (_compared(name) for name in table.fields)


def is_read_as_spelled(slot: Slot, mappers: Sequence[Mapper]) -> bool:
    """Whether an expression compares the value or passes it on, without first changing its case."""
    for part in (part for mapper in mappers for part in walk_mapper(mapper)):
        exprs = list(walk(part.tree)) if isinstance(part, Expression) and slot.name in part.text else []
        reads = sum(1 for each in exprs if (found := as_path(each)) and found[0] == ("data", slot.name))
        folds = (
            each for each in exprs if isinstance(each, Call) and each.function in ("LOWERCASE", "UPPERCASE")
        )
        if reads > sum(_is_slot(slot, each) for each in folds):
            return True
    return False


def is_split(slot: Slot, mappers: Sequence[Mapper]) -> bool:
    """Whether an expression cuts the value into parts, which shows that it may hold several items."""
    parts = (part for mapper in mappers for part in walk_mapper(mapper))
    return any(
        isinstance(each, Call)
        and each.function == "SPLIT"
        and any(_is_slot(slot, text) for text in each.arguments[:1])
        for part in parts
        if isinstance(part, Expression) and slot.name in part.text
        for each in walk(part.tree)
    )


def constant_of(mapper: Mapper) -> tuple[Value] | None:
    return _constant(mapper.tree) if isinstance(mapper, Expression) else None


def _constant(expr: Expr) -> tuple[Value] | None:
    if any(isinstance(part, Name) for part in walk(expr)):
        return None
    try:
        return (evaluate(expr, Scope({})),)
    except CannotDetermine:
        return None


def _is_slot(slot: Slot, expr: Expr) -> bool:
    expr = ungrouped(expr)
    while isinstance(expr, Call) and expr.function in ("LOWERCASE", "UPPERCASE", "TRIM") and expr.arguments:
        expr = expr.arguments[0]
    found = as_path(expr)
    return found is not None and found[0] == ("data", slot.name)


def _compared(*values: Value) -> Witness:
    return Witness(values, f"`{values[0]}`, which the process tests for", is_compared=True)


def _comparison_witnesses(slot: Slot, test: Binary) -> Iterator[Witness]:
    for own, other in ((test.left, test.right), (test.right, test.left)):
        constant = _constant(other) if _is_slot(slot, own) else None
        if constant is None or constant[0] is None:
            continue
        (value,) = constant
        if test.operator in ("IN", "NOT IN"):
            yield from map(_compared, value if own is test.left and isinstance(value, list) else [[value]])
        elif test.operator in ("==", "!="):
            yield _compared(value)
        elif test.operator[0] in "<>" and is_number(value):
            # A value must be able to make the test true, or the rule would cut off that branch.
            step = 1 if (test.operator[0] == ">") == (own is test.left) else -1
            nearby = [value + step * distance for distance in (1, 0.01, 2, 10, 100, 1000)]
            yield _compared(*[value] * test.operator.endswith("="), *nearby)
