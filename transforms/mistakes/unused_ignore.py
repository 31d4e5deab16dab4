"""`unused-ignore`: a `# refactor: ignore` that hides no finding.

An `ignore` for a rule that is not selected is not reported.

## Example

```yaml
# refactor: ignore[misspelled-key]
- action_activity:
    action_name: get_user
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule, installed_rules


def check(context: Context) -> Iterator[Finding]:
    directives = context.file.directives
    for directive in (each for each in directives.all if each.kind == "ignore" and not each.problem):
        used = {rule for each, rule in directives.used if each == directive}
        # A rule that is not part of this run might have needed it.
        idle = [f"`{rule}`" for rule in directive.rules if rule in context.rules_run and rule not in used]
        if idle or not (directive.rules or used or context.rules_run < installed_rules().keys()):
            message = f"This `ignore` hides no finding{' of ' * bool(idle)}{', '.join(idle)}. Remove it."
            yield Finding(
                context.file.document.roots[0], message, span=(directive.offset, directive.comment.end)
            )


RULE = Rule("unused-ignore", check, can_fix=False)
