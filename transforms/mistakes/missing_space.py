"""`missing-space`: `key:value`, which YAML reads as one piece of text.

Where that leaves the file unreadable, it is an error of the run, with the same advice.

## Example

```yaml
- action:
    action_name: get_user
    input_args:
      id:data.user_id
    output_key: user
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.expr.mappers import Unparsed, walk_mapper
from refactorer.source.nodes import Node, Scalar, glued_key


def check(context: Context) -> Iterator[Finding]:
    parts = (part for mapper in context.file.mappers for part in walk_mapper(mapper))
    nodes: list[Node | None] = [key.node.key for key in context.file.unknown_keys]
    for part in parts:
        nodes.append(part.node if isinstance(part, Unparsed) else part.node and part.node.key)
    for node in dict.fromkeys(nodes):
        if isinstance(node, Scalar) and (
            key := glued_key(node, context.file.document.starts_line(node.start))
        ):
            message = (
                f"`{key}:` has no space after it, so YAML does not read it as a key. Write `{key}: ...`."
            )
            yield Finding(node, message, "error", span=(node.start, node.start + len(key) + 1))


RULE = Rule("missing-space", check, can_fix=False, finds_errors=True, finds_only_errors=True)
