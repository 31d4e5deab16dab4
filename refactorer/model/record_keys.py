"""Keys that are one record's id, as in `{"users": {"U04AB": {...}}}`. The next reply has other ones."""

import contextlib
import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from refactorer.english.words import nouns, singular, words
from refactorer.expr.projection import EACH, values_at
from refactorer.expr.tree import DataPath
from refactorer.expr.values import Value
from refactorer.tokens.counting import count_text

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
_ENVELOPES = frozenset(words("results items data value records edges nodes"))
_HOLD_RECORDS = frozenset(words("people staff personnel children map index"))
_RANDOM = re.compile(
    r"(?:[a-z]{1,8}_)?(?=[A-Za-z0-9]*[0-9])(?=(?:[a-z0-9]*[A-Z]){4})(?=[A-Z0-9]*[a-z])[A-Za-z0-9]{12,}"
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


def without_keyed_records(value: Value, holder_key: str = "", but_for: int = 0) -> Value:
    """With nothing, but for the first few, inside an object that has mostly such keys, since no mapper can name them."""
    if isinstance(value, list):
        return [without_keyed_records(each, EACH, but_for) for each in value]
    if not isinstance(value, dict):
        return value
    is_keyed = 2 * len(record_keys_of(value, holder_key)) > len(value)
    staying = islice(value.items(), but_for if is_keyed else None)
    return {key: without_keyed_records(each, key, but_for) for key, each in staying}


def record_keys_of(holder: dict[str, Value], holder_key: str) -> set[str]:
    if holder.keys() <= _ENVELOPES:
        return set()
    filled = {key: each for key, each in holder.items() if each is not None}
    records = {key: frozenset(record) for key, each in filled.items() if (record := _record_in(each))}
    holder_words = words(holder_key)
    last = "".join(holder_words[-1:])
    is_indexed = "by" in holder_words[:-1] or last in _HOLD_RECORDS
    is_plural = singular(last) != last and not set(last).isdisjoint("aeiouy")  # unlike `dns`
    is_a_collection = is_indexed or (is_plural and singular(last) not in _HOLD_FIELDS)
    is_uniform = len({type(each) for each in filled.values()}) == 1
    if is_uniform and len(records) == len(filled) and _are_alike(list(records.values())):
        # Two like records may be `billing` and `shipping`. Names that are no English words are people's, or hosts'.
        are_kinds = all(
            isinstance(each, list) and singular(key) != key and _is_a_common_word(key)
            for key, each in filled.items()
        )
        if (is_a_collection and not (are_kinds and not is_indexed)) or (
            len(holder) > 1 and not any(map(_is_a_common_word, holder))
        ):
            return set(holder)
    # A field's name seldom has a space or a dot, where a person's does.
    elif is_uniform and (
        is_indexed or (is_a_collection and any(re.search(r"\w[ .]\w", key) for key in holder))
    ):
        return set(holder)
    found = {key for key, each in holder.items() if _looks_like_an_id(key) or _repeats_its_key(each, key)}
    shapes = {records[key] for key in found if key in records}
    return found | {key for key, shape in records.items() if shape in shapes}


def _record_in(value: Value) -> dict[str, Value] | None:
    first = value[0] if isinstance(value, list) and value else value
    return first if isinstance(first, dict) else None


def _are_alike(shapes: Sequence[frozenset[str]]) -> bool:
    """Each has most of the first one's fields, and the other way round."""
    return all(2 * len(each & shapes[0]) >= max(len(each), len(shapes[0])) for each in shapes)


@lru_cache(maxsize=4096)
def _is_a_common_word(key: str) -> bool:
    """Whether it could be a field's name: not `Jo Smith` or `jo.smith`, and made of words that the tokenizer knows."""
    return re.search(r"\w[ .]\w", key) is None and all(count_text(f" {word}") == 1 for word in words(key))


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
        or (_RANDOM.fullmatch(key) is not None and not _is_a_common_word(key))
        or any(len(each) > 2 for each in digits)
        or re.fullmatch(r"[A-Z]+-?[0-9]+", key) is not None
    )
    return is_coded or not (is_annotation or _FIELD_NAME.fullmatch(key))
