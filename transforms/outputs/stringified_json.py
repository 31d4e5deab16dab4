"""`stringified-json`: structure that is wrapped in a string on its way to the model.

JSON inside a string is treated as plain text: it gets no schema, and is cut off if it is long.

## Example

```yaml
output_mapper:
  rooms: $STRINGIFY_JSON(response.rooms)
```

becomes:

```yaml
output_mapper:
  rooms: response.rooms
```

## Fix safety

Safe where the mapper made the string. `unproven` where the API sends it, since another reply's text may not
parse, where the structure has a key that the platform reserves, or where a caller cannot be read. `unread-text` where an instruction names the string.
There is no fix where an expression reads the string.
"""

import json
from collections.abc import Iterator, Sequence

from refactorer.engine.rules import Context, Finding, Fix, Rule
from refactorer.english.words import words
from refactorer.expr.mappers import (
    INSTRUCTION_KEYS,
    RESERVED_KEYS,
    Expression,
    Mapper,
    Operator,
    Template,
    expression,
    to_draft,
)
from refactorer.expr.projection import field_values
from refactorer.expr.replacing import with_parts
from refactorer.expr.rewriting import CannotRewrite, select
from refactorer.expr.templates import Variable
from refactorer.expr.tree import Call, DataPath, path_expr, ungrouped
from refactorer.fields.sources import plain_path, shown_parts
from refactorer.outputs.pricing import replacement_saving
from refactorer.outputs.sites import Site, sites
from refactorer.source.edits import Set
from refactorer.verify.claims import Projection
from refactorer.workspace.risks import Reason, Risk

_MESSAGE = "This structure reaches the model as text, which it cannot query and which is cut off if it grows too long."
_MIGHT_NOT_PARSE = Reason(Risk.unproven, "the sample's text is JSON, but another reply's might not be")


def check(context: Context) -> Iterator[Finding]:
    for site in sites(context):
        for keys, part in shown_parts(site.output_mapper):
            if part.node is None or not set(keys).isdisjoint(INSTRUCTION_KEYS):
                continue
            if structure := _unwrapped(site, part):
                if not _is_one_value(site, keys, structure):
                    yield _finding(site, keys, part, structure)
            elif structure := _parsed(site, part):
                yield _finding(site, keys, part, structure, [_MIGHT_NOT_PARSE])


def _finding(
    site: Site, keys: DataPath, part: Mapper, structure: Mapper, risks: Sequence[Reason] = ()
) -> Finding:
    assert part.node is not None
    try:
        site.refuse_if_read(keys)
    except CannotRewrite as reason:
        return Finding(part.node, f"{_MESSAGE} Not unwrapped: {reason}.")
    fix = Fix(
        title="Give the model the structure itself",
        edits=[Set(part.node, to_draft(structure))],
        saving=replacement_saving(site, with_parts(site.output_mapper, {part: structure})),
        risks=[*risks, *_reserved_keys(site, structure), *site.doubts, *site.doubts_about_text_at(keys)],
        claims=[Projection(site.node, restructures=[keys])],
    )
    return Finding(part.node, _MESSAGE, fix=fix)


def _reserved_keys(site: Site, structure: Mapper) -> Iterator[Reason]:
    """In a text they meant nothing. Whether they do below the top of an output is not documented."""
    path = plain_path(structure)
    found = (each for value in (site.sampled_at(path) if path else ()) for each in field_values(value))
    for key in sorted(RESERVED_KEYS.intersection(step for each in found for step in each)):
        yield Reason(Risk.unproven, f"the structure has a key `{key}`, on which the platform may now act")


def _unwrapped(site: Site, part: Mapper) -> Mapper | None:
    if isinstance(part, Operator) and part.name == "RENDER" and (printed := _only_tag(part)):
        return _unwrapped(site, printed) or (printed if _is_structure(site, printed) else None)
    call = ungrouped(part.tree) if isinstance(part, Expression) else None
    if isinstance(call, Call) and len(call.arguments) == 1:
        inner = expression(ungrouped(call.arguments[0]))
        if call.function == "STRINGIFY_JSON" or (call.function == "TEXT" and _is_structure(site, inner)):
            return inner
    return None


def _is_one_value(site: Site, keys: DataPath, inner: Mapper) -> bool:
    """A number that is made text on purpose, as a citation's `id` must be."""
    path = plain_path(inner) or ()
    values = [each for each in (site.sampled_at(path) if path else ()) if each is not None]
    if values:
        return not _is_structure(site, inner)
    return any(words(str(name))[-1:] == ("id",) for name in (*keys[-1:], *path[-1:]))


def _only_tag(render: Operator) -> Mapper | None:
    template = render.get("template")
    parts = (
        [each for each in template.parts if not isinstance(each, str) or each.strip()]
        if isinstance(template, Template)
        else []
    )
    if len(parts) != 1 or not isinstance(parts[0], Variable) or not parts[0].name.strip("."):
        return None
    root, *steps = parts[0].name.split(".")
    if any(step.isdecimal() for step in steps):
        return None
    argument = render.arguments.get(root)
    return select(argument, tuple(steps)) if argument else expression(path_expr((root, *steps)))


def _is_structure(site: Site, mapper: Mapper) -> bool:
    path = plain_path(mapper)
    return bool(path) and any(isinstance(value, dict | list) for value in site.sampled_at(path or ()))


def _parsed(site: Site, part: Mapper) -> Mapper | None:
    """For a field that the API itself sends as JSON in a string."""
    path = plain_path(part)
    for value in site.sampled_at(path)[:1] if path else ():
        try:
            if (
                path
                and isinstance(value, str)
                and isinstance(parsed := json.loads(value), dict | list)
                and parsed
            ):
                return expression(Call("PARSE_JSON", (path_expr(path),)))
        except (ValueError, RecursionError):
            break
    return None


RULE = Rule("stringified-json", check)
