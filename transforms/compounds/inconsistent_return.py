"""`inconsistent-return`: branches of a compound action that return different keys, or nothing.

A path with no `return` is a warning, and different keys are advice.

## Example

```yaml
- switch:
    cases:
      - condition: data.count > 0
        steps:
          - return: {output_mapper: {count: data.count}}
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.english.words import listed
from refactorer.expr.mappers import INSTRUCTION_KEYS, Fields
from refactorer.model.compound import Step, walk_steps


def check(context: Context) -> Iterator[Finding]:
    for action in context.file.compound_actions:
        returns = [step for step in walk_steps(action.steps) if step.kind == "return"]
        if returns and context.steps_flow(action).runs_off_the_end:
            message = (
                f"`{action.name}` returns here, but on another path it ends with no `return`. Add one there."
            )
            yield Finding(returns[-1].node, message)
        shapes = [(step, keys) for step in returns if (keys := _keys(step)) is not None]
        for step, keys in shapes[1:]:
            first, expected = shapes[0]
            if keys != expected:
                differences = [
                    f"{verb} {listed([f'`{key}`' for key in sorted(each)])}"
                    for verb, each in (("lacks", expected - keys), ("adds", keys - expected))
                    if each
                ]
                yield Finding(
                    step.node,
                    f"Beside the `return` on line {context.line_of(first.node)}, this one {listed(differences)}. Give both "
                    "the same keys, with `NULL` for what is missing, so that expressions and the model can rely on them.",
                    "info",
                )


def _keys(step: Step) -> frozenset[str] | None:
    mapper = step.mappers.get("output_mapper")
    return frozenset(mapper.fields).difference(INSTRUCTION_KEYS) if isinstance(mapper, Fields) else None


RULE = Rule("inconsistent-return", check, can_fix=False, is_cured_by_fixes=True)
