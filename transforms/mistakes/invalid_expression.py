"""`invalid-expression`: an expression, template or operator that does not parse.

It is kept as it is, and whatever it might read is not folded or trimmed. Any `$FUNCTION()` is accepted,
since the platform's full list is not published.

## Example

```yaml
output_mapper:
  open: response.count >> 0
```
"""

import re
from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.expr.mappers import Unparsed, is_unquoted_constant, walk_mapper
from refactorer.source.nodes import Scalar, glued_key
from refactorer.source.parser import NO_TEMPLATES_HERE
from refactorer.source.scalars import source_span


def check(context: Context) -> Iterator[Finding]:
    for mapper in context.file.mappers:
        for part in walk_mapper(mapper):
            if (
                isinstance(part, Unparsed)
                and part.problem
                and part.node
                and not part.node.borrowed
                and not _is_another_rules(context, part)
            ):
                yield _finding(context, part)


def _finding(context: Context, part: Unparsed) -> Finding:
    node = part.node
    assert node is not None
    if not isinstance(node, Scalar):
        return Finding(node, f"This mapper is malformed: {part.problem}. It is kept as it is.", "error")
    span = source_span(context.file.document, node, part.offset, len(part.text))
    if (
        part.is_dsl
        and re.match(r"[^\W\d_]+[,:!]? +[^\W\d_]+ ", part.text)
        and not part.text.upper().startswith(("IF ", "NOT "))
    ):
        # The vendor's own examples do this, so the platform may accept it.
        advice = "If it is text with values in it, use `RENDER():`."
        return Finding(node, f"This value is not a DSL expression, and is kept as it is. {advice}")
    if part.is_dsl and "{{" in part.text:
        return Finding(node, f"This expression does not parse. {NO_TEMPLATES_HERE}.", "error", span=span)
    kind = "expression" if part.is_dsl else "template"
    message = f"This {kind} does not parse: {part.problem}. It is kept as it is; correct it by hand."
    return Finding(node, message, "error" if part.is_dsl else "warning", span=span)


def _is_another_rules(context: Context, part: Unparsed) -> bool:
    """`legacy-syntax` quotes plain prose, and `missing-space` explains `key:value`."""
    node = part.node
    if not isinstance(node, Scalar):
        return False
    is_glued = glued_key(node, context.file.document.starts_line(node.start))
    return bool(is_glued) or part.reads_as_prose or is_unquoted_constant(part)


RULE = Rule("invalid-expression", check, can_fix=False, is_cured_by_fixes=True, finds_errors=True)
