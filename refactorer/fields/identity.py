"""The fields by which a user would know a record."""

import re

from refactorer.english.words import words
from refactorer.expr.projection import EACH, field_values
from refactorer.expr.tree import DataPath
from refactorer.expr.values import Value
from refactorer.model.record_keys import record_key_in

IDENTITY_WORDS = frozenset(
    {"id", "number", "num", "key", "uuid", "guid", "sid", "ref", "reference", "no", "nr", "identifier"}
)
IDENTIFYING_WORDS = IDENTITY_WORDS | {"name", "status", "state", "link", "url", "permalink", "href"}
_TRANSPORT_WORDS = frozenset({"request", "trace", "correlation"})
_RECEIPTS = frozenset({"confirmation", "booking", "tracking", "reference", "order", "ticket", "reservation"})
_TICKET_NUMBER = re.compile(r"[A-Z]{2,10}-?[0-9]{3,}|[A-Z]{2,10}-[0-9]+")
_SMALL_TEXT = 200
_DEEPEST = 4


def identifying_fields(output: Value) -> list[DataPath]:
    """The small fields by which a user would know the record: its number, name, status and link."""
    found = [
        path
        for path, values in field_values(output).items()
        if len(path) <= _DEEPEST and all(map(_is_small, values)) and _identifies(path, values)
    ]
    if any(record_key_in(output, path) is not None for path in found):
        return []
    single = [path for path in found if EACH not in path]
    has_identity = any(
        _last_word(path) in IDENTITY_WORDS and _TRANSPORT_WORDS.isdisjoint(words(str(path[-1])))
        for path in single
    )
    return single if has_identity else found


def id_fields(output: Value) -> list[DataPath]:
    """Those of them that are the record's id or number."""
    fields = identifying_fields(output)
    ids = [path for path in fields if _last_word(path) not in IDENTIFYING_WORDS - IDENTITY_WORDS]
    nearest = min(map(len, ids), default=0)
    return [path for path in ids if len(path) == nearest] or fields


def _identifies(path: DataPath, values: list[Value]) -> bool:
    key = words(str(path[-1]))
    is_a_receipt = key[-1:] == ("code",) and not _RECEIPTS.isdisjoint(key)
    return (
        _last_word(path) in IDENTIFYING_WORDS
        or is_a_receipt
        or bool(_TICKET_NUMBER.fullmatch(str(values[0])))
    )


def _last_word(path: DataPath) -> str:
    return (words(str(path[-1])) or ("",))[-1]


def _is_small(value: Value) -> bool:
    return not isinstance(value, dict | list) and len(str(value)) <= _SMALL_TEXT


def importance(path: DataPath, values: list[Value]) -> tuple[int, bool, bool]:
    """Sorts small and identifying fields first, since the model reads the start of an output best."""
    return (
        path.count(EACH),
        not all(map(_is_small, values)),
        _last_word(path or ("",)) not in IDENTIFYING_WORDS,
    )
