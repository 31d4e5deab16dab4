"""`rules-in-description`: rules that a slot's description states become its validation policy.

The model reads a description on every turn, and nothing enforces what it says. Ranges, lengths, closed
lists, formats, dates relative to today and list sizes become one policy, joined to any that is there. A
format or a list also stays as a hint, since the model has to produce the value. Examples, advice,
conditions and words that were not understood stay word for word, and are reported with where they
belong. `refactor read "TEXT"` shows how a description is read.

A policy may see only its own slot. So a rule across slots, such as "must be after the start date", is offered as a
decision policy with a message, before the first activity that has both values. That is `changes-dialogue`.

## Example

```yaml
- name: seats
  description: How many licences to order. Must be between 2 and 40.
  data_type: integer
```

becomes:

```yaml
- name: seats
  description: How many licences to order.
  data_type: integer
  validation_policy:
    rule: value >= 2 AND value <= 40
    error_message: The number of seats must be from 2 to 40.
```

## Fix safety

Safe if every sentence of the description is understood. Any other sentence may be an exception, so the fix
is then `unread-text`, and quotes it. The same holds if another text of the plugin mentions the slot, and for a
list that may be about something else: in "The ticket. Must be open or closed", those are not the slot's values.
It is also `unread-text` where a unit is guessed, where "Research and Development" may be one value or two, and where a text may
hold several items that each have the format.
It is `unproven` if the slot has an unknown key, or a fallback that is only known at run time.

No rule is made that would refuse the slot's own examples, its fallback, or a value that the process tests for.
A list is enforced in its exact spelling if an expression reads the slot. An optional text may be empty. A date
counts as today if it is today anywhere in `utc_offsets`; where that accepts more than the sentence did, a short
hint stays.
"""

from collections.abc import Iterator
from itertools import chain

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.model.process import Process
from refactorer.model.slots import Slot
from refactorer.policies.doubts import doubts_from_other_texts, doubts_from_readers
from refactorer.policies.extraction import extract
from refactorer.policies.slots import LONGEST_DESCRIPTION, mappers_around
from refactorer.source.scalars import source_span

from .across_slots import across_slots
from .fix import policy_fix
from .leftovers import leftovers


def check(context: Context) -> Iterator[Finding]:
    for process in context.file.processes:
        for slot in process.slots.values():
            yield from _check_slot(context, process, slot)


def _check_slot(context: Context, process: Process, slot: Slot) -> Iterator[Finding]:
    description = slot.description
    if description is None or len(description.value) > LONGEST_DESCRIPTION:
        return
    companions = context.companions(process)
    mappers = mappers_around(context.file, companions)
    extraction = extract(slot, mappers, context.settings.utc_offsets)
    doubts = chain(
        companions.doubts, doubts_from_other_texts(slot, process), doubts_from_readers(extraction, mappers)
    )
    if extraction.enforced and (fix := policy_fix(extraction, list(doubts))):
        fault = "that nothing enforces" if extraction.new else "that its policy already enforces"
        message = (
            f"The description of `{slot.name}` states rules {fault}, and the model reads them on every turn."
        )
        yield Finding(description, message, fix=fix)
    yield from across_slots(context, process, extraction)
    for clause, message in leftovers(extraction):
        span = source_span(context.file.document, description, clause.sentence.start, clause.sentence.end)
        yield Finding(description, message, "info", span=span)


RULE = Rule("rules-in-description", check)
