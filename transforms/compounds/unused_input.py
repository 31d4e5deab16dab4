"""`unused-input`: an input that a compound action or a script never reads.

A compound action's inputs come from the settings, its header comment or its callers.

## Example

```yaml
# Input arguments:
#   site: string, required
steps:
  - action: {action_name: list_desks, output_key: desks}
```
"""

import re
from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.expr.mappers import Fields
from refactorer.expr.references import references
from refactorer.flow.script_steps import has_joined_lines, script_of, script_steps
from refactorer.model.compound import CompoundAction
from refactorer.model.inputs import inputs_of
from refactorer.source.nodes import Scalar


def check(context: Context) -> Iterator[Finding]:
    for action in context.file.compound_actions:
        inputs = inputs_of(action, context.catalog, context.settings)
        for name in sorted(inputs.names if inputs else ()):
            if inputs and not _might_read(context, action, name):
                message = f"`{action.name}` never reads `{name}`, an input by {inputs.source}. Remove it there and in each call."
                yield Finding(action.node, message)
    for _, step, code in script_steps(context.file):
        if has_joined_lines(context.file.document, code):
            continue
        arguments, script = step.mappers.get("input_args"), script_of(step)
        used = {read.path[0] for read in script.reads} if script else set()
        for name, mapper in arguments.fields.items() if script and isinstance(arguments, Fields) else ():
            if (
                name not in used
                and used.isdisjoint({"locals", "globals", "vars", "input_args"})
                and mapper.node
            ):
                yield Finding(mapper.node, f"The script never reads its input `{name}`. Remove it.")


def _might_read(context: Context, action: CompoundAction, name: str) -> bool:
    """Any spelling counts, in text that cannot be parsed too."""
    mention = re.compile(
        rf"""data\W{{1,3}}{re.escape(name)}(?!\w)|^{re.escape(name)}(?!\w)|\{{\{{\W*{re.escape(name)}(?!\w)"""
    )
    roots = [each.path for mapper in context.file.mappers for each in references(mapper)]
    values = (
        node.value
        for node in action.node.walk()
        if isinstance(node, Scalar) and node.name not in ("output_key", "action_name")
    )
    return any(path == ("data",) or path[0] == name for path in roots) or any(map(mention.search, values))


RULE = Rule("unused-input", check, can_fix=False, is_cured_by_fixes=True)
