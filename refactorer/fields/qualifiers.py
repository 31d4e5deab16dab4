"""Fields without which a value means something else: its unit, its record's label, or that a list goes on."""

from collections.abc import Iterator, Sequence

from refactorer.english.words import nouns
from refactorer.expr.projection import EACH, before_each
from refactorer.expr.tree import DataPath
from refactorer.expr.values import is_number
from refactorer.fields.index import Field, Fields

_UNITS = frozenset({"unit", "uom", "currency"})
_ZONES = frozenset({"zone", "timezone", "tz"})
_LABELS = frozenset({"name", "title", "label", "type"})
_TOTALS = frozenset({"total", "count"})
_MONEY = frozenset(nouns("amount price cost total balance salary fee value budget pay rate"))


def lost_qualifiers(fields: Fields, kept: Sequence[DataPath]) -> Iterator[tuple[Field, Field]]:
    """Each field that is not kept, after the kept one that it qualifies."""
    chosen = [fields.by_path[path] for path in kept if path in fields.by_path]
    left = [each for each in fields.named if not any(map(each.is_within, chosen))]
    for field in chosen:
        is_alone = EACH in field.path and all(
            each.kind == "number" for each in chosen if before_each(each.path) == before_each(field.path)
        )
        for other in left:
            is_beside = other.path[:-1] == field.path[:-1]
            is_a_label = is_alone and _words(other)[-1:] and _words(other)[-1] in _LABELS
            if (is_beside and (is_a_label or _is_the_unit_of(other, field))) or _says_there_are_more(
                other, field, fields
            ):
                yield field, other


def _words(field: Field) -> tuple[str, ...]:
    return nouns(str(field.path[-1]))


def _is_the_unit_of(other: Field, field: Field) -> bool:
    words = set(_words(other))
    if field.kind == "time":
        has_an_offset = is_number(field.example) or str(field.example)[10:].rstrip("0123456789:")[-1:] in (
            "Z",
            "+",
            "-",
        )
        return not (words.isdisjoint(_ZONES) or has_an_offset) and ":" in str(field.example)
    is_money = not _MONEY.isdisjoint(_words(field))
    is_of_another = other.kind == "number" or not (
        words - _UNITS - {"code", "iso", "of", "measure"} <= set(_words(field))
    )
    return (
        field.kind == "number"
        and not (words.isdisjoint(_UNITS) or is_of_another)
        and (is_money or "currency" not in words)
    )


def _says_there_are_more(other: Field, field: Field, fields: Fields) -> bool:
    """Only where the sample shows a list that is cut short."""
    if EACH not in field.path or EACH in other.path:
        return False
    words, records = _words(other), fields.by_path[before_each(field.path)].example
    is_a_total = (
        is_number(other.example)
        and words[:1] == ("total",)
        and set(words[1:]) <= {*_TOTALS, "size", "result", "record"}
    )
    return ("more" in words and other.example is True) or (is_a_total and other.example > len(records or ()))
