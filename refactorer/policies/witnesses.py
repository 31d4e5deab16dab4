"""Values that must still get in: those that the description or the process itself uses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from refactorer.english.clauses import Clause, Kind
from refactorer.english.tokens import Token, words_of, written
from refactorer.english.topic import Topic
from refactorer.english.vocabulary import first_phrase, phrases
from refactorer.expr.evaluator import Scope, evaluate
from refactorer.expr.mappers import Expression, Fields, Mapper, Operator, walk_mapper
from refactorer.expr.tree import Binary, Call, Expr, Name, as_path, ungrouped, walk
from refactorer.expr.values import CannotDetermine, Value, is_number
from refactorer.model.slots import Slot


@dataclass(frozen=True)
class Witness:
    """At least one of `values` must pass."""

    values: tuple[Value, ...]
    source: str  # completes "it would refuse ..."
    is_exception: bool = False  # "0 for no limit": the rule is to let it in beside the rest
    is_compared: bool = False  # an expression tests for it


def described_witnesses(topic: Topic) -> Iterator[Witness]:
    """Its examples, its default, its special values, and the numbers in words that were not read."""
    for clause in topic.clauses:
        for tokens in clause.values or (_loose_numbers(clause) if topic.is_numeric else ()):
            for value in _as_value(topic, clause, tokens):
                # "0 for no limit" is let in beside the rest. "10 for managers" shows that the limit varies.
                is_exception = (
                    clause.kind is Kind.special
                    and not topic.is_list
                    and (isinstance(value, str) or value <= 0)
                )
                yield Witness(
                    ([value] if topic.is_list else value,),
                    f"`{value}`, which the description allows",
                    is_exception,
                )
        if (
            clause.kind in (Kind.unread, Kind.example)
            and first_phrase("EMPTY", clause.words)
            and (topic.is_list or topic.kind == "text")
        ):
            yield Witness(([] if topic.is_list else "",), "an empty value, which the description allows")


def _loose_numbers(clause: Clause) -> Iterator[tuple[Token]]:
    """But for those that count something, as in "5 days' notice"."""
    for token, following in zip(
        clause.tokens if clause.kind is Kind.unread else (), (*clause.words[1:], "is"), strict=False
    ):
        if token.word == "<number>" and (
            following in phrases("FUNCTION_WORD", "IS", "CONDITION") or token.value <= 0 or following == "+"
        ):
            yield (token,)


def _as_value(topic: Topic, clause: Clause, tokens: Sequence[Token]) -> Iterator[Value]:
    if topic.is_numeric:
        yield from (each.value for each in tokens[:1] if each.word == "<number>")
    elif topic.kind == "text" and clause.kind is not Kind.behaviour:
        is_literal = (
            not phrases("VALUE_TOKEN").isdisjoint(words_of(tokens)) or written(tokens)[0].isupper()
            if written(tokens)
            else True
        )
        is_unset = clause.kind is Kind.default and written(tokens).lower() in ("none", "null")
        if (is_literal or clause.kind in (Kind.special, Kind.conversion)) and not is_unset:
            yield next((each.text for each in tokens if each.is_quoted), written(tokens))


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
