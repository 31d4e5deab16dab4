"""`citation-shape`: `result` or `results` without a string `id`, which the platform drops.

These keys are reserved for citations. If a record under one has no `id` that is text, everything under
the key is removed without a word.

## Example

```yaml
output_mapper:
  result:
    title: response.title
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.expr.mappers import CITATION_KEYS, Expression, Fields, Items, Mapper, Operator, literal_text
from refactorer.expr.tree import Call, Number
from refactorer.expr.values import Value, type_name
from refactorer.outputs.sites import Site, sites

_MAKE_TEXT = ("RENDER", "CONCAT", "STRIP_HTML")


def check(context: Context) -> Iterator[Finding]:
    for site in sites(context):
        for key, field in site.mapper.fields.items() if isinstance(site.mapper, Fields) else ():
            if (
                key in CITATION_KEYS
                and field.node
                and (fault := _written_fault(field) or _sampled_fault(site, field))
            ):
                cure = "Wrap it in `$TEXT()`" if "`id` is" in fault else "Give each record an `id`"
                yield Finding(
                    field.node,
                    f"`{key}` is reserved for citations, and {fault}, so the platform drops all of it without a word. "
                    f"{cure}, or use another key if it is no citation.",
                    "error",
                )


def _written_fault(mapper: Mapper | None) -> str:
    if isinstance(mapper, Fields):
        identity = mapper.fields.get("id")
        is_number = isinstance(identity, Expression) and (
            isinstance(identity.tree, Number)
            or (isinstance(identity.tree, Call) and identity.tree.function == "INTEGER")
        )
        return "it has no `id`" if identity is None else "its `id` is a number" if is_number else ""
    if isinstance(mapper, Items):
        return next(filter(None, map(_written_fault, mapper.items)), "")
    if isinstance(mapper, Operator) and mapper.name == "MAP":
        return _written_fault(mapper.get("converter"))
    is_text = mapper is not None and (
        literal_text(mapper) is not None or getattr(mapper, "name", "") in _MAKE_TEXT
    )
    return "it is text" if is_text else ""


def _sampled_fault(site: Site, mapper: Mapper) -> str:
    has_sample = any(reply.sample for reply in site.replies)
    value = site.sampled(mapper) if has_sample else None
    if value is None or value[0] is None:
        return ""
    records = value[0] if isinstance(value[0], list) else value
    return next(
        filter(None, (_record_fault(each, is_raw=isinstance(mapper, Expression)) for each in records)), ""
    )


def _record_fault(record: Value, is_raw: bool) -> str:
    if not isinstance(record, dict):
        return "" if record is None else f"in the sample it holds a plain {type_name(record)}"
    if record.get("id") is None:
        # A mapped `id` that the sample lacks may come from elsewhere.
        return "in the sample it has no `id`" if is_raw else ""
    return (
        ""
        if isinstance(record["id"], str)
        else f"in the sample its `id` is of type {type_name(record['id'])}"
    )


RULE = Rule("citation-shape", check, can_fix=False, finds_errors=True, finds_only_errors=True)
