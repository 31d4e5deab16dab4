"""`reserved-key`: an output key that the platform uses for something else.

`result` and `results` hold citations, and the platform drops what is under them if it has another shape. `data` and
`meta_info` are the names with which expressions start.

## Example

```yaml
- action_activity:
    action_name: get_desk
    output_key: result
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.expr.mappers import CITATION_KEYS
from refactorer.model.compound import walk_steps

_USES = {
    **dict.fromkeys(CITATION_KEYS, "holds citations"),
    **dict.fromkeys(("data", "meta_info"), "is a name with which expressions start"),
}


def check(context: Context) -> Iterator[Finding]:
    steps = [step for action in context.file.compound_actions for step in walk_steps(action.steps)]
    activities = [each for process in context.file.processes for each in process.activities()]
    for key, body in [(each.output_key, each.body) for each in steps] + [
        (each.output_key, each.body) for each in activities
    ]:
        if body and key in _USES:
            message = f"`{key}` {_USES[key]}, so it is a risky output key. Name it for what it holds: `refactor rename {key} NAME`."
            yield Finding(body.get("output_key") or body, message)


RULE = Rule("reserved-key", check, can_fix=False)
