"""`async-output-read`: the output of an activity that is not waited for is empty.

The rule reports each expression that reads it, and an output mapper on that activity.

## Example

```yaml
activities:
  - action_activity: {action_name: order_badge, wait_execution: false, output_key: badge}
  - content_activity: {text: "Your badge is {{data.badge.id}}."}
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule


def check(context: Context) -> Iterator[Finding]:
    for process in context.file.processes:
        for activity in (each for each in process.activities() if not each.waits):
            if not activity.passes_reply_on and activity.output_mapper and activity.output_mapper.node:
                message = "This activity is not waited for, so its output mapper has no reply to map. Remove it, or set `wait_execution: true`."
                yield Finding(activity.output_mapper.node, message)
            for read in context.flow(process).readers(activity):
                yield Finding(
                    read.reference.leaf.node or activity.node,
                    f"`data.{read.key}` is empty here, since the activity on line {context.line_of(activity.node)} is not "
                    "waited for. Set `wait_execution: true` there, or do not read it.",
                    "error" if len(read.writers) == 1 else "warning",
                )


RULE = Rule("async-output-read", check, can_fix=False, finds_errors=True)
