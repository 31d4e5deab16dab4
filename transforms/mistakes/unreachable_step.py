"""`unreachable-step`: a step, an activity or a case that can never run.

Nothing runs after a `return`, a `raise` or an `exit`, or after a `switch` or a decision in which every branch ends that way.
A `switch` takes its first true case, so a case also never runs after one that is always true or has the same condition.

## Example

```yaml
steps:
  - return:
      output_mapper: {done: 'true'}
  - action: {action_name: close_ticket, output_key: closed}
```
"""

from collections.abc import Iterator, Sequence

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.expr.determinism import nondeterministic_function
from refactorer.expr.mappers import Expression
from refactorer.expr.tree import Boolean, Expr, ungrouped
from refactorer.model.compound import Step, walk_steps
from refactorer.model.process import Block, Decision, Exit, walk_blocks


def check(context: Context) -> Iterator[Finding]:
    for action in context.file.compound_actions:
        steps = list(walk_steps(action.steps))
        for each in (action.steps, *(branch.steps for step in steps for branch in step.branches)):
            yield from _after_the_end(context, each, "step")
        yield from (
            finding for step in steps if step.kind == "switch" for finding in _of_cases(context, step)
        )
    for process in context.file.processes:
        decisions = (each for each in walk_blocks(process.blocks) if isinstance(each, Decision))
        for blocks in (process.blocks, *(case.blocks for each in decisions for case in each.cases)):
            yield from _after_the_end(context, blocks, "activity")


def _after_the_end(context: Context, items: Sequence[Step | Block], noun: str) -> Iterator[Finding]:
    at = next((at for at, each in enumerate(items[:-1]) if _ends(each)), None)
    if at is not None:
        line = context.line_of(items[at].node)
        message = f"This {noun} never runs, since the run always ends on line {line}. Move it before that, or remove it."
        yield Finding(items[at + 1].node, message, "error")


def _ends(item: Step | Block) -> bool:
    if isinstance(item, Block):
        cases = item.cases if isinstance(item, Decision) else []
        return isinstance(item, Exit) or (bool(cases) and all(any(map(_ends, each.blocks)) for each in cases))
    if item.kind in ("switch", "try_catch"):
        return bool(item.branches) and all(any(map(_ends, each.steps)) for each in item.branches)
    return item.kind in ("return", "raise")


def _of_cases(context: Context, switch: Step) -> Iterator[Finding]:
    lines: dict[Expr, int] = {}  # of the conditions so far
    for branch in switch.branches:
        condition = branch.condition
        tree = ungrouped(condition.tree) if isinstance(condition, Expression) else None
        line = lines.get(Boolean(True)) or (lines.get(tree) if tree else None)
        if line and branch.steps:
            message = f"This branch never runs, since the case on line {line} is always taken first. Change one of the two."
            yield Finding(
                condition.node if condition and condition.node else branch.steps[0].node, message, "error"
            )
        elif tree and condition and condition.node and not nondeterministic_function(condition):
            lines.setdefault(tree, context.line_of(condition.node))


RULE = Rule("unreachable-step", check, can_fix=False, finds_errors=True, finds_only_errors=True)
