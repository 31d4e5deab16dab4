"""`prose-result`: an LLM action's text is all that the model gets of structured data.

The model cannot look anything up in a summary, and repeats its mistakes. Return the fields too.

## Example

```yaml
steps:
  - action: {action_name: list_rooms, output_key: rooms}
  - action:
      action_name: mw.generate_text_action
      input_args: {user_input: $STRINGIFY_JSON(data.rooms)}
      output_key: summary
  - return:
      output_mapper: {text: data.summary.generated_output}
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.english.words import listed, words
from refactorer.expr.references import references
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.outputs.sites import sites

_WRITES_PROSE = ({"generate", "text"}, {"summarize", "text"}, {"llm"})


def check(context: Context) -> Iterator[Finding]:
    for site in sites(context):
        if not isinstance(site.unit, CompoundAction) or not any(
            map(_writes_prose, walk_steps(site.unit.steps))
        ):
            continue
        flow = context.steps_flow(site.unit)
        reads = (flow.read_at(reference) for reference in references(site.output_mapper))
        writers = {writer for read in reads if read for writer in read.writers if isinstance(writer, Step)}
        if not writers or not all(map(_writes_prose, writers)):
            continue
        fed = [
            f"`{step.output_key}`"
            for step in walk_steps(site.unit.steps)
            if not _writes_prose(step) and any(read.owner in writers for read in flow.readers(step))
        ]
        if fed:
            yield Finding(
                site.node,
                f"The model gets {listed(fed)} only as an LLM action's text, so it cannot look anything up in it and "
                "repeats any mistake. Return the fields that it needs, beside the text or in its place.",
            )


def _writes_prose(step: Step) -> bool:
    name = set(words(step.action_name or ""))
    return "structured" not in name and any(signs <= name for signs in _WRITES_PROSE)


RULE = Rule("prose-result", check, can_fix=False, is_cured_by_fixes=True)
