"""`citation-shape`: `result` or `results` in a shape that the platform drops.

These keys are reserved for citations. `result` holds one record and `results` a list of them. Each record needs an `id`
that is unique and is text, and its `friendly_id` must be text too. Otherwise everything under the key is removed with no warning. The rule looks at mappers, at each branch of a `MERGE()` or `CONDITIONAL()`, and at raw replies that have a sample.

## Example

```yaml
output_mapper:
  result:
    title: response.title
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.expr.mappers import (
    CITATION_KEYS,
    Expression,
    Fields,
    Items,
    Mapper,
    Operator,
    is_only_instructions,
    literal_text,
)
from refactorer.expr.tree import Call, Number
from refactorer.expr.values import Value, type_name
from refactorer.model.process import Activity
from refactorer.outputs.sites import Site, sites
from refactorer.source.nodes import Node

_MAKE_TEXT = ("RENDER", "CONCAT", "STRIP_HTML")
_IDS = ("id", "friendly_id")
_GIVE_AN_ID = "Give each record an `id`"
_Fault = tuple[str, str]  # with its cure


def check(context: Context) -> Iterator[Finding]:
    for site in sites(context):
        for part in _at_the_top(site.output_mapper):
            yield from _of_a_mapping(site, part) if isinstance(part, Fields) else _of_a_raw_reply(site, part)


def _at_the_top(mapper: Mapper | None) -> Iterator[Mapper]:
    """The parts whose keys become the output's own."""
    if isinstance(mapper, Operator) and mapper.name == "MERGE" and isinstance(mapper.body, Items):
        yield from (part for each in mapper.body.items for part in _at_the_top(each))
    elif isinstance(mapper, Operator) and mapper.name in ("CONDITIONAL", "EVAL"):
        yield from (
            part for each in ("on_pass", "on_fail", "expression") for part in _at_the_top(mapper.get(each))
        )
    elif isinstance(mapper, Fields | Expression) and not is_only_instructions(mapper):
        yield mapper


def _of_a_mapping(site: Site, mapping: Fields) -> Iterator[Finding]:
    for key, field in mapping.fields.items():
        if key in CITATION_KEYS and field.node:
            fault = _written_fault(field) or _wrong_number(key, _is_a_list(field))
            if fault := fault or _sampled_fault(
                key, _sampled(site, field), is_raw=isinstance(field, Expression)
            ):
                yield _finding(
                    field.node, key, fault[0], f"{fault[1]}, or use another key if it is not a citation"
                )


def _of_a_raw_reply(site: Site, mapper: Mapper) -> Iterator[Finding]:
    """A compound action answers for its own `return`."""
    is_a_callee = isinstance(site.owner, Activity) and site.context.catalog.compound_action(
        site.name, site.context.file.path
    )
    value = None if is_a_callee else _sampled(site, mapper)
    for key in CITATION_KEYS:
        if isinstance(value, dict) and (fault := _sampled_fault(key, value.get(key), is_raw=True)):
            yield _finding(
                mapper.node or site.node,
                key,
                fault[0],
                "Map it under another key, or map each record with an `id`",
                f"In the reply of `{site.name}`, "
                if isinstance(site.owner, Activity)
                else "The reply's own ",
            )


def _finding(node: Node, key: str, fault: str, cure: str, lead: str = "") -> Finding:
    message = f"{lead}`{key}` is reserved for citations, and {fault}, so the platform drops all of it with no warning. {cure}."
    return Finding(node, message, "error")


def _sampled(site: Site, mapper: Mapper) -> Value:
    value = site.sampled(mapper) if any(reply.sample for reply in site.replies) else None
    return value[0] if value else None


def _is_a_list(mapper: Mapper) -> bool | None:
    if isinstance(mapper, Items) or (
        isinstance(mapper, Operator) and mapper.name in ("MAP", "SORT", "FLATTEN")
    ):
        return True
    return False if isinstance(mapper, Fields) else None


def _wrong_number(key: str, is_a_list: bool | None) -> _Fault | None:
    if is_a_list in (None, key == "results"):
        return None
    return ("it is a list", "Name it `results`") if is_a_list else ("it is one record", "Name it `result`")


def _written_fault(mapper: Mapper | None, is_repeated: bool = False) -> _Fault | None:
    if isinstance(mapper, Fields):
        if "id" not in mapper.fields:
            return "it has no `id`", _GIVE_AN_ID
        if is_repeated and literal_text(mapper.fields["id"]) is not None:
            return "every record has the same `id`", "Take the `id` from each record"
        numbers = (key for key in _IDS if _is_a_number(mapper.fields.get(key)))
        return next(((f"its `{key}` is a number", "Wrap it in `$TEXT()`") for key in numbers), None)
    if isinstance(mapper, Items):
        return next(filter(None, map(_written_fault, mapper.items)), None)
    if isinstance(mapper, Operator) and mapper.name == "MAP":
        return _written_fault(mapper.get("converter"), is_repeated=True)
    is_text = mapper is not None and (
        literal_text(mapper) is not None or getattr(mapper, "name", "") in _MAKE_TEXT
    )
    return ("it is text", _GIVE_AN_ID) if is_text else None


def _is_a_number(mapper: Mapper | None) -> bool:
    tree = mapper.tree if isinstance(mapper, Expression) else None
    return isinstance(tree, Number) or (isinstance(tree, Call) and tree.function in ("INTEGER", "LENGTH"))


def _sampled_fault(key: str, value: Value, is_raw: bool) -> _Fault | None:
    records = [each for each in (value if isinstance(value, list) else [value]) if each is not None]
    faults = filter(None, (_record_fault(each, is_raw) for each in records))
    return next(faults, None) or (_wrong_number(key, isinstance(value, list)) if records else None)


def _record_fault(record: Value, is_raw: bool) -> _Fault | None:
    if not isinstance(record, dict):
        return f"in the sample it holds a plain {type_name(record)}", _GIVE_AN_ID
    if record.get("id") is None:
        # A mapped `id` that the sample lacks may come from elsewhere.
        return ("in the sample it has no `id`", _GIVE_AN_ID) if is_raw else None
    wrong = (key for key in _IDS if not isinstance(record.get(key), str | None))
    return next(
        (
            (f"in the sample its `{key}` is of type {type_name(record[key])}", "Wrap it in `$TEXT()`")
            for key in wrong
        ),
        None,
    )


RULE = Rule("citation-shape", check, can_fix=False, finds_errors=True, finds_only_errors=True)
