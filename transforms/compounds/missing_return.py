"""`missing-return`: a compound action that neither returns nor notifies.

What the model gets from one without a `return` is not documented.

## Example

```yaml
steps:
  - action: {action_name: list_desks, output_key: desks}
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.model.compound import walk_steps


def check(context: Context) -> Iterator[Finding]:
    for action in context.file.compound_actions:
        steps = list(walk_steps(action.steps))
        is_understood = bool(steps) and all(step.kind for step in steps)
        if is_understood and not any(step.kind == "return" or step.notifies for step in steps):
            yield Finding(
                action.node,
                f"`{action.name}` has no `return`, so nothing says what the model gets from it. End it with a "
                "`return` whose `output_mapper` holds what the user should be told.",
            )


RULE = Rule("missing-return", check, can_fix=False)
