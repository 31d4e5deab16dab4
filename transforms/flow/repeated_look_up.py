"""`repeated-look-up`: a look-up is made again, with the same inputs, although nothing was changed in between.

## Example

```yaml
activities:
  - action_activity: {action_name: get_user, output_key: user}
  - action_activity: {action_name: get_user, output_key: same_user}
```
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.expr.determinism import nondeterministic_function
from refactorer.expr.mappers import to_draft
from refactorer.expr.references import references
from refactorer.model.callees import call_writes
from refactorer.model.compound import Step, walk_steps
from refactorer.model.inputs import arguments_of
from refactorer.model.process import Activity, Block, Decision, walk_blocks

if TYPE_CHECKING:
    from refactorer.flow.graph import DataGraph


def check(context: Context) -> Iterator[Finding]:
    for process in (each for each in context.file.processes if _has_a_name_twice(each.blocks)):
        yield from _repeats(context, context.flow(process), process.blocks, {})
    for action in (each for each in context.file.compound_actions if _has_a_name_twice(each.steps)):
        yield from _repeats(context, context.steps_flow(action), action.steps, {})


def _calls(items: Sequence[Block | Step]) -> Iterator[Activity | Step]:
    for item in items:
        inner = walk_steps([item]) if isinstance(item, Step) else walk_blocks([item])
        yield from (each for each in inner if isinstance(each, Activity | Step) and each.action_name)


def _has_a_name_twice(items: Sequence[Block | Step]) -> bool:
    names = [each.action_name for each in _calls(items)]
    return len(set(names)) < len(names)


def _repeats(
    context: Context, flow: "DataGraph", items: Sequence[Block | Step], made: dict[object, Activity | Step]
) -> Iterator[Finding]:
    """`made` holds the look-ups that have surely run, with no write since."""
    for item in items:
        if isinstance(item, Decision):
            yield from (
                each for case in item.cases for each in _repeats(context, flow, case.blocks, dict(made))
            )
        elif isinstance(item, Step):
            # A loop or a retry calls again on purpose.
            for branch in item.branches:
                yield from _repeats(context, flow, branch.steps, dict(made) if item.kind == "switch" else {})
        calls = list(_calls([item]))
        waits = any(isinstance(each, Step) and "delay_config" in each.mappers for each in calls)
        if waits or any(
            call_writes(each.action_name or "", context.file.path, context.catalog) for each in calls
        ):
            made.clear()
        elif calls == [item] and (inputs := _inputs(flow, calls[0])) is not None:
            first = made.setdefault((calls[0].action_name, inputs), calls[0])
            if first is not item:
                message = f"`{first.action_name}` was already called with these inputs on line {context.line_of(first.node)}. Read that output, unless it may have changed since."
                yield Finding(item.node, message, "info")


def _inputs(flow: "DataGraph", call: Activity | Step) -> object:
    """None if they may differ from one time to the next."""
    mapper = arguments_of(call)
    if mapper is None:
        return ()
    writers = tuple(read.writers for each in references(mapper) if (read := flow.read_at(each)))
    return None if nondeterministic_function(mapper) else (repr(to_draft(mapper)), writers)


RULE = Rule("repeated-look-up", check, can_fix=False)
