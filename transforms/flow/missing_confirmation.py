"""`missing-confirmation`: an action that changes something runs without the user's confirmation.

An action counts if its name has a verb such as `create` or `delete`, if the settings say `writes = true`, or if it is a
compound action with such a step at any depth. An earlier confirmation covers it if no question lies between. An explicit
`confirmation_policy: false` says that you have decided, and ends the finding. There is no fix, since a confirmation
changes the dialogue.

## Example

```yaml
activities:
  - action_activity:
      action_name: delete_account
```
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.model.actions import plainly_writes
from refactorer.model.compound import walk_steps
from refactorer.model.process import Activity, Block, Decision, Process


def check(context: Context) -> Iterator[Finding]:
    for process in context.file.processes:
        unconfirmed: list[Activity] = []
        _follow(context, process, process.blocks, False, unconfirmed)
        for activity in unconfirmed:
            name = activity.action_name
            if write := _first_write(context, name, context.file.path, set()):
                what = (
                    f"`{name}` changes something"
                    if write == name
                    else f"`{name}` calls `{write}`, which changes something"
                )
                yield Finding(
                    activity.node,
                    f"{what}, and the user is not asked to confirm. Set `confirmation_policy` to `true`, or to `false` if that is meant.",
                )


def _follow(
    context: Context, process: Process, blocks: Sequence[Block], is_covered: bool, found: list[Activity]
) -> bool:
    for block in blocks:
        is_covered = is_covered and not context.flow(process).new_slots[block]
        if isinstance(block, Decision):
            ends = [_follow(context, process, case.blocks, is_covered, found) for case in block.cases]
            is_covered = all(ends)
        elif isinstance(block, Activity):
            is_covered = is_covered or block.confirmed
            # `misspelled-key` and `open-question` report one that is meant and has no effect.
            is_decided = "confirmation_policy" in (
                *block.body.entries,
                *(each.meant for each in block.unknown_keys),
            )
            found += [block] * (not (is_covered or is_decided))
    return is_covered


def _first_write(context: Context, action: str, caller: Path, seen: set[str]) -> str | None:
    callee = context.catalog.compound_action(action, caller)
    if callee is None or context.settings.action(action).writes is not None:
        return action if plainly_writes(action, context.settings) else None
    seen.add(action)
    names = (step.action_name for step in walk_steps(callee.steps))
    return next(
        filter(
            None,
            (
                _first_write(context, name, callee.document.path, seen)
                for name in names
                if name and name not in seen
            ),
        ),
        None,
    )


RULE = Rule("missing-confirmation", check, can_fix=False)
