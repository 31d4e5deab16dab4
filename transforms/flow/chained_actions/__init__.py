"""`chained-actions`: actions that run back to back are folded into a compound action.

Every activity's output stays in the context window, and the model attends least to those in the middle. A
chain is two or more adjacent actions where none after the first needs a slot that may be uncollected. The
fix moves it to `compound_actions/<name>.yaml`, passes in each outside value, returns only what is needed,
and rewrites every later reader. `# refactor: keep` or `hide` says what the model needs of an output, and
`# refactor: name` names the new action. Action, decision, action, and a look-up made twice, get advice only.

## Example

```yaml
activities:
  - action_activity:
      action_name: get_user
      output_key: user
  - action_activity:
      action_name: list_desks
      input_mapper:
        site: data.user.site
      output_key: desks
```

becomes:

```yaml
activities:
  - action_activity:
      action_name: plugin_list
      output_key: plugin_list
      wait_execution: true
```

and `compound_actions/plugin_list.yaml`:

```yaml
# Compound action: plugin_list
# Input arguments: none
steps:
  - action:
      action_name: get_user
      output_key: user
  - action:
      action_name: list_desks
      input_args:
        site: data.user.site
      output_key: desks
  - return:
      output_mapper:
        desks: data.desks
```

## Fix safety

Safe, unless it would extend a confirmation to later steps (`confirms-earlier`), or hide an output before an
`always_infer` slot (`hides-fields`). It is `unread-text` if the plugin's description promises something that
matches no field, or if an instruction would stand beside other outputs. With `hides-fields` allowed, a write in
the middle keeps only its id. An output that may hold the answer stays whole, and a mapper that might fail still
stops the calls after it.
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.expr.rewriting import CannotRewrite
from refactorer.model.process import Activity, Process

from .fold import fold
from .members import Member
from .neighbours import across_decisions, repeated_look_ups
from .segments import RULE_NAME, split_chain


def check(context: Context) -> Iterator[Finding]:
    for process in context.file.processes:
        if sum(1 for _ in process.activities()) > 1:
            yield from _check_process(context, process)


def _check_process(context: Context, process: Process) -> Iterator[Finding]:
    flow = context.flow(process)
    used_keys = flow.known_keys | flow.keys_read
    for chain in flow.chains():
        if context.file.directives.ignores(RULE_NAME, chain[0].node):
            continue
        segments, breaks = split_chain([Member(context, flow, activity) for activity in chain])
        for segment in segments:
            message = _message([member.activity for member in segment])
            node = segment[0].activity.node
            try:
                fix = fold(context, flow, segment, used_keys)
                # A confirmation between two actions is meant, so folding past it is only advice.
                yield Finding(node, message, "info" if segment[0].activity.confirmed else "warning", fix)
            except CannotRewrite as reason:
                yield Finding(node, f"{message} Not folded: {reason}.")
        yield from breaks
    yield from across_decisions(flow)
    yield from repeated_look_ups(context, flow)


def _message(activities: list[Activity]) -> str:
    return (
        f"{len(activities)} actions run back to back, from `{activities[0].action_name}` to "
        f"`{activities[-1].action_name}`, and each one's output stays in the context window."
    )


RULE = Rule(RULE_NAME, check)
