"""Keys that are one record's id, as in `{"users": {"U04AB": {...}}}`. The next reply has other ones."""

import re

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
        "fields properties attributes details links settings relationships parameters options totals stats headers dates times"
    )
)


def record_key_in(reply: Value, path: DataPath) -> int | None:
    """The position of the first step of the path that is such a key."""
    for position, step in enumerate(path):
        if isinstance(step, str) and step != EACH:
            holders = [
                each for each in values_at(reply, path[:position]) if isinstance(each, dict) and step in each
            ]
            if holders and is_record_key(step, holders[0], str(path[position - 1]) if position else ""):
                return position
    return None


def is_record_key(key: str, holder: dict[str, Value], holder_key: str) -> bool:
    if _looks_like_an_id(key):
        return True
    record = holder[key]
    if not isinstance(record, dict):
        return False
    own = (
        value for name, value in record.items() if nouns(name)[-1:] not in (("type",), ("object",), ("kind",))
    )
    if any(value == key for value in own):
        return True
    last = "".join(words(holder_key)[-1:])
    is_a_collection = (singular(last) != last and singular(last) not in _HOLD_FIELDS) or "by" in words(
        holder_key
    )
    return is_a_collection and all(
        isinstance(each, dict) and each.keys() == record.keys() for each in holder.values()
    )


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
