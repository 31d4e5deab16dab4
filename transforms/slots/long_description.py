"""`long-description`: a description that is still long after the other rules have shortened it.

Over 60 tokens, a description usually holds steps, look-ups or things to tell the user. Those belong in
activities, a resolver and content.
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.tokens.counting import count_text

_LONG = 60  # tokens


def check(context: Context) -> Iterator[Finding]:
    for slot in (slot for process in context.file.processes for slot in process.slots.values()):
        text = slot.description.value if slot.description else ""
        if slot.description and len(text) > _LONG and (tokens := count_text(text)) > _LONG:
            yield Finding(
                slot.description,
                f"The description of `{slot.name}` costs about {tokens:,} tokens on every turn. Say only what the value "
                "is: steps belong in activities, look-ups in a resolver, and things to tell the user in a content activity.",
                "info",
            )


RULE = Rule("long-description", check, can_fix=False, is_cured_by_fixes=True)
