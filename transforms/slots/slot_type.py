"""`slot-type`: people or numbers collected as `string`.

The `User` type finds people in the directory, and a number's type converts it and lets a policy limit it.
There is no fix, since every expression that reads the slot would change. A type that is nearly a built-in one is reported too, and so is
`date`, which does not exist.

## Example

```yaml
- name: approver
  description: Who signs it off.
  data_type: string
```
"""

from collections.abc import Iterator
from unicodedata import normalize

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.english.vocabulary import first_phrase, phrase_at, phrases
from refactorer.english.words import nouns
from refactorer.errors import nearest

_TYPES = ("string", "integer", "number", "boolean")


def check(context: Context) -> Iterator[Finding]:
    for slot in (slot for process in context.file.processes for slot in process.slots.values()):
        written = (slot.element_type or slot.data_type or "").lower()
        meant = written not in _TYPES and nearest(normalize("NFKC", written), _TYPES, 0.8)
        if written in ("date", "datetime", "time", "timestamp") and not slot.has_resolver:
            message = f"The platform has no `{written}` type. Make `{slot.name}` a `string`, and give the format in its description."
            yield Finding(slot.node, message)
        elif meant and not slot.has_resolver:
            yield Finding(
                slot.node,
                f"The type of `{slot.name}` is read as a custom type. Did you mean `{meant}`?",
                "info",
            )
        if written != "string" or slot.has_resolver:
            continue
        name, text = nouns(slot.name) or ("",), nouns(slot.description.value if slot.description else "")
        head = name[-2] if len(name) > 1 and name[-1] in ("name", "email") else name[-1]
        if head in phrases("COLLEAGUE") and not first_phrase("OUTSIDER", text):
            cure = (
                "The `User` type finds them in the directory; expressions then need `.email_addr` or the like"
            )
            yield Finding(slot.node, f"`{slot.name}` collects people as text. {cure}.", "info")
        elif not slot.element_type and (name[-1] in phrases("QUANTITY") or phrase_at("HOW_MANY", text)):
            cure = "As an `integer` or a `number` it is converted for you, and a policy can limit it"
            yield Finding(slot.node, f"`{slot.name}` collects a number as text. {cure}.", "info")


RULE = Rule("slot-type", check, can_fix=False, is_cured_by_fixes=True)
