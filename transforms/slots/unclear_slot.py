"""`unclear-slot`: a slot whose name or description does not tell the model what one value to collect.

The model fills a slot from its name and its description. This finds a slot with no description, a name that is only a
numbered word, two slots with the same description, and a slot that collects several values, which no policy can check.

## Example

```yaml
- name: slot1
  data_type: string
```
"""

import re
from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.english.words import nouns, words
from refactorer.model.slots import Slot

_SAYS_NOTHING = re.compile(
    r"(?:new_?)?(?:slot|input|field|var|variable|value|param|parameter|arg|data|item)_?\d+|slot",
    re.IGNORECASE,
)
# "Project, start date and hours are mandatory"; "must include a name, a date and a reason".
_ITEM = r"[\w' -]{1,40}"
_SEVERAL = re.compile(
    rf"(?:, {_ITEM},? and {_ITEM}|\band {_ITEM}) are (?:all )?(?:mandatory|required|needed)\b"
    rf"|\b(?:collect|ask for|gather) {_ITEM}(?:, {_ITEM}){{1,9}},? and ",
    re.IGNORECASE,
)


def check(context: Context) -> Iterator[Finding]:
    for process in context.file.processes:
        first_with: dict[tuple[str, ...], Slot] = {}
        for slot in process.slots.values():
            said = words(slot.description.value) if slot.description else ()
            twin = first_with.setdefault(said, slot)
            if problem := _problem(slot, said, twin):
                yield Finding(slot.node, problem, "info")


def _problem(slot: Slot, said: tuple[str, ...], twin: Slot) -> str:
    if _SAYS_NOTHING.fullmatch(slot.name):
        return f"The model reads a slot's name, and `{slot.name}` tells it nothing. Name it for its value: `refactor rename {slot.name} NAME`."
    if not (said and slot.description):
        return f"`{slot.name}` has no description, so the model has only its name. Say what the value is."
    if twin is not slot:
        return f"`{slot.name}` has the same description as `{twin.name}`, so the model may mix them up. Say how they differ."
    is_text = (slot.data_type or "string").lower() == "string" and not slot.has_resolver
    if is_text and (found := _SEVERAL.search(slot.description.value)) and not _is_of_characters(found[0]):
        return f"`{slot.name}` collects several values as one text, so nothing checks that each is given. Split it into a slot for each."
    return ""


def _is_of_characters(text: str) -> bool:
    """As in a password's "letters and digits are required"."""
    return not {"letter", "digit", "symbol", "character", "space", "dash"}.isdisjoint(nouns(text))


RULE = Rule("unclear-slot", check, can_fix=False)
