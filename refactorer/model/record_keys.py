"""Keys that are one record's id, as in `{"users": {"U04AB": {...}}}`. The next reply has other ones."""

import contextlib
import json
import re
from collections.abc import Iterator
from functools import lru_cache

from refactorer.english.words import nouns, singular, words
from refactorer.expr.projection import EACH, values_at
from refactorer.expr.tree import DataPath
from refactorer.expr.values import Value

# A word and a number, as in `customfield_10010`, or a size, as in `48x48`.
_NUMBERED_FIELD = re.compile(
    r"(?i)(?:custom_?field|cf|field|sha|md|iso|alpha)_?[0-9]+\w*|[0-9]{1,4}x[0-9]{1,4}"
)
_FIELD_NAME = re.compile(r"[@$#]?[^\W\d][^@/]*")
_HOLD_FIELDS = frozenset(
    nouns(
        "fields properties attributes details links settings relationships parameters options totals stats headers dates times values"
    )
)


def record_key_in(reply: Value, path: DataPath) -> int | None:
    """The position of the first step of the path that is such a key."""
    for position, step in enumerate(path):
        if isinstance(step, str) and step != EACH:
            holders = (each for each in values_at(reply, path[:position]) if isinstance(each, dict))
            holder = next((each for each in holders if step in each), None)
            if holder and step in record_keys_of(holder, str(path[position - 1]) if position else ""):
                return position
    return None


def record_keys_within(value: Value, holder_key: str = "") -> Iterator[str]:
    """At any depth, and in text that holds JSON too, which a mapper may parse."""
    if isinstance(value, str) and value[:1] in ("{", "["):
        with contextlib.suppress(ValueError, RecursionError):
            yield from record_keys_within(json.loads(value), holder_key)
    elif isinstance(value, list):
        for each in value:
            yield from record_keys_within(each, EACH)
    elif isinstance(value, dict):
        yield from record_keys_of(value, holder_key)
        for key, each in value.items():
            yield from record_keys_within(each, key)


def record_keys_of(holder: dict[str, Value], holder_key: str) -> set[str]:
    shapes = {key: frozenset(each) if isinstance(each, dict) else type(each) for key, each in holder.items()}
    last = "".join(words(holder_key)[-1:])
    is_indexed = "by" in words(holder_key)[:-1]
    is_plural = singular(last) != last and singular(last) not in _HOLD_FIELDS
    if (is_plural or "by" in words(holder_key)) and len(set(shapes.values())) == 1:
        if is_indexed or all(isinstance(each, dict) for each in holder.values()):
            return set(holder)
        # A field's name seldom has a space or a dot, where a person's does.
        if is_plural and any(re.search(r"\w[ .]\w", key) for key in holder):
            return set(holder)
    found = {key for key, each in holder.items() if _looks_like_an_id(key) or _repeats_its_key(each, key)}
    records = {shapes[key] for key in found if isinstance(holder[key], dict) and holder[key]}
    return found | {key for key in holder if shapes[key] in records}


def _repeats_its_key(record: Value, key: str) -> bool:
    return isinstance(record, dict) and any(
        value == key and nouns(name)[-1:] not in (("type",), ("object",), ("kind",))
        for name, value in record.items()
    )


@lru_cache(maxsize=4096)
def _looks_like_an_id(key: str) -> bool:
    if _NUMBERED_FIELD.fullmatch(key):
        return False
    is_annotation = "@odata." in key
    digits = re.findall(r"[0-9]+", key)
    is_coded = (
        len(digits) > 1
        or any(len(each) > 2 for each in digits)
        or re.fullmatch(r"[A-Z]+-?[0-9]+", key) is not None
    )
    return is_coded or not (is_annotation or _FIELD_NAME.fullmatch(key))
