"""`known-user-data`: a slot asks for what the platform already knows of the user.

`meta_info.user` holds the user's own name, email address, employee id, department and more. Asking costs a turn, and
lets the user give someone else's.

## Example

```yaml
- name: my_email
  description: The address to send it to.
  data_type: string
```
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.english.sentences import split_sentences
from refactorer.english.tokens import words_of
from refactorer.english.vocabulary import first_phrase, meanings, phrase_at
from refactorer.english.words import words
from refactorer.model.slots import Slot
from refactorer.policies.slots import LONGEST_DESCRIPTION


def check(context: Context) -> Iterator[Finding]:
    for slot in (slot for process in context.file.processes for slot in process.slots.values()):
        if slot.fallback is None and not slot.has_resolver and (attribute := _own_attribute(slot)):
            message = f"`{slot.name}` asks for what the platform knows of the user. Remove the slot, and read `meta_info.user.{attribute}`."
            yield Finding(slot.node, message, "info")


def _own_attribute(slot: Slot) -> str | None:
    name = words(slot.name)
    owner = phrase_at("OWN_IN_A_NAME", name).split()
    rest = name[len(owner) or name[:1] == ("user",) :]
    attribute = meanings("OWN_ATTRIBUTE").get(" ".join(rest))
    if attribute is None or owner:
        return attribute
    sentences = split_sentences(slot.description.value[:LONGEST_DESCRIPTION]) if slot.description else ()
    said = [word for each in sentences[:1] for word in words_of(each.tokens)]
    # "The name of the room that the requester wants" is no person's.
    is_of_another = "of" in said and not {"user", "requester", "requestor", "person", "employee"} & set(
        said[said.index("of") :][:4]
    )
    is_own = first_phrase("OWN_IN_A_TEXT", said) and not is_of_another and said.count("'s") < 2
    return (
        attribute
        if is_own and not first_phrase("OUTSIDER", said) and ("manager" in said) == ("manager" in rest)
        else None
    )


RULE = Rule("known-user-data", check, can_fix=False)
