"""`error-data-read`: a `catch` reads `error_data`, which the current reference no longer gives.

A `catch` can tell failures apart by their status, with `on_status_code`. It gets no message and no body.

## Example

```yaml
steps:
  - try_catch:
      try:
        steps:
          - action: {action_name: get_desk, output_key: desk}
      catch:
        steps:
          - return: {output_mapper: {problem: error_data.desk.message}}
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.expr.references import references
from refactorer.outputs.places import places


def check(context: Context) -> Iterator[Finding]:
    for place in (each for each in places(context) if "error_data" in each.names):
        for node in dict.fromkeys(
            each.leaf.node for each in references(place.mapper) if each.path[0] == "error_data"
        ):
            if node:
                yield Finding(
                    node,
                    "A `catch` gets no message or body of the failure, so `error_data` may be null. Write your own text here.",
                )


RULE = Rule("error-data-read", check, can_fix=False)
