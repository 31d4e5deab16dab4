"""`script-as-mapper`: a script that only picks, renames or maps fields becomes a mapping in the steps that read it.

Every script adds a delay, and has size limits that a mapping lacks. Scripts are read, never run.

## Example

```yaml
steps:
  - action: {action_name: list_rooms, output_key: found}
  - script:
      input_args: {rooms: data.found.rooms}
      code: '[{"name": room["name"]} for room in rooms]'
      output_key: names
  - return:
      output_mapper:
        rooms: data.names
```

becomes:

```yaml
steps:
  - action: {action_name: list_rooms, output_key: found}
  - return:
      output_mapper:
        rooms:
          MAP():
            items: data.found.rooms
            converter:
              name: item.name
```

## Fix safety

`unproven`: a missing field stops a script but is null in a mapping, and the verifier cannot run scripts.
"""

from collections import defaultdict
from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Fix, Rule
from refactorer.expr.determinism import nondeterministic_function
from refactorer.expr.mappers import Fields, Mapper
from refactorer.expr.references import references
from refactorer.expr.rewriting import CannotRewrite, Redirect, narrow, redirect_edits
from refactorer.flow.script_steps import script_of, script_steps
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.source.edits import Edit, Remove
from refactorer.tokens.savings import NO_SAVING
from refactorer.verify.claims import ScriptAsMapper
from refactorer.workspace.risks import Reason, Risk

_MESSAGE = "This script only picks fields, which a mapping does without a script's delay and size limits."
_RISK = Reason(Risk.unproven, "a missing field stops a script, but is null in a mapping")


def check(context: Context) -> Iterator[Finding]:
    for action, step, _ in script_steps(context.file):
        from .translation import as_mapper

        script, inputs = script_of(step), step.mappers.get("input_args")
        mapper = as_mapper(script, inputs.fields) if script and isinstance(inputs, Fields) else None
        if mapper is None or step.unknown_keys or not step.output_key:
            continue
        try:
            if script and script.has_comments:
                raise CannotRewrite("the comments in its code would be lost. Move them out of it first")
            edits = _edits(context, action, step, mapper)
        except CannotRewrite as reason:
            yield Finding(step.node, f"{_MESSAGE} Not replaced: {reason}.", "info")
            continue
        yield Finding(
            step.node,
            _MESSAGE,
            "info",
            Fix(
                "Replace the script with a mapping",
                edits,
                NO_SAVING,
                risks=[_RISK],
                claims=[ScriptAsMapper(step.node, mapper)],
            ),
        )
        if context.allows(Risk.unproven):
            return  # the next script may read this one


def _edits(context: Context, action: CompoundAction, step: Step, mapper: Mapper) -> list[Edit]:
    flow = context.steps_flow(action)
    if any(loop.is_loop and step in walk_steps([loop]) for loop in walk_steps(action.steps)):
        raise CannotRewrite("its loop gathers its output. Use `MAP()` in place of the loop, by hand")
    if flow.blind_readers(step) or not flow.readers(step) or nondeterministic_function(mapper):
        raise CannotRewrite(
            "not all that reads its output can be rewritten. Write the mapping there, by hand"
        )
    keys = {each.path[1] for each in references(mapper) if each.path[0] == "data" and len(each.path) > 1}
    redirects: dict[Mapper, list[Redirect]] = defaultdict(list)
    for read in flow.readers(step):
        assert isinstance(read.owner, Step)
        here, there = flow.scopes[step].reaching, flow.scopes[read.owner].reaching
        if len(read.writers) > 1 or any(here.get(str(key)) != there.get(str(key)) for key in keys):
            raise CannotRewrite(
                "a key is written again before its output is read. Give each step a key of its own"
            )
        if read.owner.is_loop:
            raise CannotRewrite("a loop runs over its output, and needs a key for that")
        target, taken = narrow(mapper, read.path)
        redirects[read.mapper].append(Redirect(read.reference, 2 + taken, target))
    return [
        Remove(step.node),
        *(edit for each, found in redirects.items() for edit in redirect_edits(each, found)),
    ]


RULE = Rule("script-as-mapper", check)
