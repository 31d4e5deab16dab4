"""`invalid-directive`: a `# refactor:` comment that cannot be followed.

## Example

```yaml
# refactor: kep id
- action_activity:
    action_name: get_user
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule, installed_rules
from refactorer.errors import did_you_mean


def check(context: Context) -> Iterator[Finding]:
    known = installed_rules()
    for directive in context.file.directives.all:
        unknown = (
            f"no rule is named `{rule}`{did_you_mean(rule, known)}"
            for rule in directive.rules
            if rule not in known
        )
        if problem := directive.problem or next(unknown, ""):
            root = context.file.document.roots[0]
            yield Finding(
                root,
                f"This directive cannot be followed: {problem}.",
                span=(directive.offset, directive.comment.end),
            )


RULE = Rule("invalid-directive", check, can_fix=False)
