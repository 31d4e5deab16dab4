"""`misplaced-key`: a known key at the wrong depth.

The platform's own error for this does not say where. `on_status_code` belongs under `catch`, and
`output_key` beside `action_name`.

## Example

```yaml
steps:
  - action:
      action_name: list_desks
    output_key: desks
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.model.compound import STEP_KEYS, Step, walk_steps
from refactorer.model.process import ACTIVITY_KEYS, Activity
from refactorer.source.nodes import Mapping, Node


def check(context: Context) -> Iterator[Finding]:
    for action in context.file.compound_actions:
        for step in walk_steps(action.steps):
            yield from _check(step, step.kind, STEP_KEYS.get(step.kind, ()))
    for process in context.file.processes:
        for activity in process.activities():
            yield from _check(activity, activity.body.name, ACTIVITY_KEYS)


def _check(owner: Step | Activity, kind: str, known: tuple[str, ...]) -> Iterator[Finding]:
    for node in (key.node for key in owner.unknown_keys):
        if node.name == "on_status_code":
            yield _finding(node, "Move it under `catch:`, beside that block's `steps:`")
        elif node.parent is owner.node and node.name in known:
            yield _finding(node, f"Indent it under `{kind}:`")
        elif node.parent is owner.node and node.name in STEP_KEYS:
            yield _finding(node, "It starts another step, so put `- ` before it")
    if owner.body and "output_key" in known and "output_key" not in owner.body.entries:
        for child in owner.body.children:
            if (
                isinstance(child, Mapping)
                and child.name != "for"
                and (key := child.entries.get("output_key"))
            ):
                yield _finding(key, f"Take it out of `{child.name}:`, and line it up with that key")


def _finding(node: Node, cure: str) -> Finding:
    return Finding(node, f"`{node.name}` is at the wrong depth. {cure}.", "error")


RULE = Rule("misplaced-key", check, can_fix=False, finds_errors=True, finds_only_errors=True)
