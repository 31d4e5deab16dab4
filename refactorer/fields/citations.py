"""Citations: records under `result` or `results`, which the platform knows by that key and by their `id`."""

from refactorer.expr.mappers import CITATION_KEYS
from refactorer.expr.projection import EACH, values_at
from refactorer.expr.tree import DataPath
from refactorer.expr.values import Value


def cited_keys(output: Value) -> list[str]:
    return [key for key in CITATION_KEYS if isinstance(output, dict) and _is_citation(output.get(key))]


def _is_citation(value: Value) -> bool:
    records = value if isinstance(value, list) else [value]
    return bool(records) and all(
        isinstance(each, dict) and isinstance(each.get("id"), str) for each in records
    )


def identity_of(citations: Value, is_list: bool) -> list[DataPath]:
    """The fields that must stay for them to stay citations, from the value under their key."""
    record = (EACH,) if is_list else ()
    return [
        (*record, "id"),
        *[(*record, "friendly_id")] * bool(values_at(citations, (*record, "friendly_id"))),
    ]
