"""`open-question`: a `confirmation_policy` that is empty, or still says `TODO`.

`refactor init` leaves this question on each action that writes. A fold would be wrong if the live activity
asks for a confirmation that the file does not show, so the activity is not folded until it is answered.

## Example

```yaml
- action_activity:
    action_name: order_badge
    confirmation_policy: TODO
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule


def check(context: Context) -> Iterator[Finding]:
    for process in context.file.processes:
        for activity in process.activities():
            if activity.open_question:
                yield Finding(
                    activity.open_question,
                    f"Is the user asked to confirm `{activity.action_name}`? Look at its Confirmation Policy in the editor, "
                    "and write `true` or `false`.",
                )


RULE = Rule("open-question", check, can_fix=False)
