"""`placeholder-progress`: the editor's placeholder progress messages, which users would be shown.

## Example

```yaml
steps:
  - action:
      action_name: get_user
      output_key: user
      progress_updates:
        on_pending: Looking you up
        on_complete: ON_COMPLETE_MESSAGE
```

becomes:

```yaml
steps:
  - action:
      action_name: get_user
      output_key: user
      progress_updates:
        on_pending: Looking you up
```

## Fix safety

Safe.
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Fix, Rule
from refactorer.english.words import listed
from refactorer.model.compound import placeholder_in, walk_steps
from refactorer.source.edits import Edit, Remove
from refactorer.source.nodes import Mapping
from refactorer.tokens.savings import NO_SAVING


def check(context: Context) -> Iterator[Finding]:
    for step in (step for action in context.file.compound_actions for step in walk_steps(action.steps)):
        # It is found at the wrong depth too.
        holders = (each for each in (step.body, step.node) if isinstance(each, Mapping))
        for updates in (each.get("progress_updates") for each in holders):
            texts = updates.children if isinstance(updates, Mapping) else []
            found = [
                each
                for each in texts
                if placeholder_in(each) and not context.file.directives.ignores(RULE.name, each)
            ]
            if found and isinstance(updates, Mapping):
                edits: list[Edit] = [
                    Remove(each) for each in ([updates] if found == updates.children else found)
                ]
                fix = Fix("Remove the placeholder text", edits, NO_SAVING)
                shown = listed([f"`{placeholder_in(each)}`" for each in found])
                yield Finding(
                    found[0], f"Users are shown the placeholder {shown} while this step runs.", fix=fix
                )


RULE = Rule("placeholder-progress", check)
