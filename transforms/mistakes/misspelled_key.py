"""`misspelled-key`: an unknown key that is nearly a known one.

Other unknown keys are kept, and not reported.

## Example

```yaml
- action_activity:
    action_name: order_badge
    confirmation_polcy: true
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule


def check(context: Context) -> Iterator[Finding]:
    for key in context.file.unknown_keys:
        if key.meant and not key.node.borrowed:
            message = (
                f"`{key.node.name}` is not a known key, so it has no effect. Did you mean `{key.meant}`?"
            )
            yield Finding(key.node, message)


RULE = Rule("misspelled-key", check, can_fix=False)
