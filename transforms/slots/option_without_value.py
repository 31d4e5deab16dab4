"""`option-without-value`: a slot with options is compared as if it were text.

A static resolver makes the slot an object, so `data.size == "M"` is never true. The chosen value is `data.size.value`.

## Example

```yaml
slots:
  - name: size
    description: The size.
    resolver:
      options: [{display_value: Medium, value: M}]
activities:
  - decision_policy:
      required_slots: [size]
      cases:
        - condition: data.size == "M"
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.expr import tree
from refactorer.expr.mappers import Expression, walk_mapper
from refactorer.expr.tree import Expr, as_path, ungrouped, walk

_TAKE_TEXT = (
    "LOWERCASE",
    "UPPERCASE",
    "TITLECASE",
    "TRIM",
    "INTEGER",
    "STARTS_WITH",
    "SPLIT",
    "MATCH",
    "REPLACE",
)


def check(context: Context) -> Iterator[Finding]:
    slots = (slot for process in context.file.processes for slot in process.slots.values())
    names = {slot.name for slot in slots if slot.has_options and not slot.element_type}
    for part in (part for mapper in context.file.mappers if names for part in walk_mapper(mapper)):
        if isinstance(part, Expression) and part.node:
            paths = filter(
                None,
                (as_path(ungrouped(each)) for expr in walk(part.tree) for each in _taken_as_a_value(expr)),
            )
            for name in dict.fromkeys(
                path[1] for path, _ in paths if len(path) == 2 and path[0] == "data" and path[1] in names
            ):
                yield Finding(
                    part.node,
                    f"`{name}` has options, so `data.{name}` is an object, and not a plain value. Write `data.{name}.value`.",
                )


def _taken_as_a_value(expr: Expr) -> Iterator[Expr]:
    match expr:
        case tree.Call(function, arguments) if function in _TAKE_TEXT:
            yield from arguments[:1]
        case tree.Binary("==" | "!=" | "IN" | "NOT IN", left, right):
            yield from (one for one, other in ((left, right), (right, left)) if _is_plain(ungrouped(other)))
        case tree.Binary("<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/", left, right):
            yield from (left, right)


def _is_plain(expr: Expr) -> bool:
    items = expr.items if isinstance(expr, tree.ListOf) else (expr,)
    return all(isinstance(each, tree.Text | tree.Number | tree.Boolean) for each in items)


RULE = Rule("option-without-value", check, can_fix=False)
