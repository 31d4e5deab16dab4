"""`options-in-description`: a closed list becomes a static resolver, and expressions then read `.value`.

A resolver offers the values to pick from, and makes the slot an object. A policy that only checked the list is removed.

## Example

```yaml
- name: size
  description: The shirt size. Must be small, medium or large.
  data_type: string
```

becomes:

```yaml
- name: size
  description: The shirt size.
  data_type: string
  resolver:
    options:
      - display_value: small
        value: small
      - display_value: medium
        value: medium
      - display_value: large
        value: large
```

## Fix safety

`changes-dialogue`: the user may be shown the options. Also `unread-text`, if a sentence of the description is not understood.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from refactorer.engine.rules import Context, Finding, Fix, Rule
from refactorer.english.constraints import OneOf
from refactorer.expr.mappers import Mapper, Prose, Unparsed, expression, walk_mapper
from refactorer.expr.printer import print_expression
from refactorer.expr.references import references
from refactorer.expr.rewriting import CannotRewrite, Redirect, redirect_edits
from refactorer.expr.tree import path_expr
from refactorer.model.process import Process
from refactorer.model.slots import OPTION_LABELS, Slot
from refactorer.policies.claims import rewording_claim
from refactorer.policies.defaults import whole_option
from refactorer.policies.doubts import doubts_about
from refactorer.policies.extraction import Extraction, existing_rule, extract
from refactorer.policies.residue import trimmed
from refactorer.policies.slots import described_slots, moved_out
from refactorer.policies.witnesses import constant_of
from refactorer.policies.writer import conjuncts
from refactorer.source.edits import Bare, Draft, Edit, Remove
from refactorer.tokens.counting import count_output
from refactorer.tokens.savings import Cost
from refactorer.verify.claims import Setting
from refactorer.workspace.risks import Reason, Risk

_RISK = Reason(
    Risk.changes_dialogue,
    "the user may be shown the options to pick from, and the slot's value becomes an object",
)


def check(context: Context) -> Iterator[Finding]:
    for process, slot, _ in described_slots(context.file):
        if slot.element_type:
            continue
        extraction = extract(slot, context.file.mappers, context.settings.utc_offsets)
        choice = next(iter(extraction.enforced)) if len(extraction.enforced) == 1 else None
        if (
            isinstance(choice, OneOf)
            and len(choice.values) > 1
            and not extraction.exceptions
            and slot.description
        ):
            message = f"The description of `{slot.name}` lists its values, where a static resolver would offer them."
            try:
                yield Finding(slot.description, message, "info", _fix(context, process, extraction, choice))
            except CannotRewrite as reason:
                yield Finding(slot.description, f"{message} Not moved: {reason}.", "info")


def _fix(context: Context, process: Process, extraction: Extraction, choice: OneOf) -> Fix:
    slot = extraction.slot
    assert slot.description is not None
    companions = context.companions(process)
    for other, _ in companions.found:
        raise CannotRewrite(
            f"the activities that read it are in another file, `{other.path.name}`. Put the slots and the activities together first"
        )
    keys = (node.name for node in process.node.walk())
    label = next((key for key in keys if key in OPTION_LABELS), OPTION_LABELS[0])
    options = [
        {label: str(value), "value": value if isinstance(value, str) else Bare(str(value))}
        for value in choice.values
    ]
    settings: dict[str, Draft] = {"resolver": {"options": options}, **_fallback(slot, label)}
    text = trimmed(slot.description.value, extraction.topic.clauses, extraction.spent(drops_lists=True))
    edits, saving = moved_out(slot, text, settings)
    standing = Cost.exactly(count_output([str(value) for value in choice.values]))
    return Fix(
        title=f"Offer the {len(options)} values of `{slot.name}` through a static resolver",
        edits=[*edits, *_policy_removal(extraction, choice), *_reader_edits(context, process, slot)],
        saving=replace(saving, after=saving.after + standing),
        risks=[_RISK, *doubts_about(extraction), *companions.doubts],
        notes=[f"Outside this file, read `data.{slot.name}.value`."]
        * (process.is_fragment or not process.blocks),
        claims=[
            rewording_claim(extraction),
            Setting(slot.node, "resolver", settings["resolver"]),
            Setting(slot.node, "validation_policy", None),
            *([Setting(slot.node, "fallback", settings["fallback"])] if "fallback" in settings else ()),
        ],
    )


def _fallback(slot: Slot, label: str) -> dict[str, Draft]:
    constant = constant_of(slot.fallback) if slot.fallback else (None,)
    if constant is None:
        raise CannotRewrite(
            "its fallback is an expression, which would have to give a whole option. Rewrite it by hand"
        )
    (value,) = constant
    if value is None:
        return {}
    return {"fallback": print_expression(whole_option(label, str(value), value))}


def _policy_removal(extraction: Extraction, choice: OneOf) -> list[Edit]:
    policy, rule = extraction.slot.policy, existing_rule(extraction.slot)
    if policy is None:
        return []
    if rule is None or len(conjuncts(rule)) > 1 or choice in extraction.new:
        raise CannotRewrite(
            "its policy checks more than the list, and would get an object. Rewrite it by hand"
        )
    return [Remove(policy.node)]


def _reader_edits(context: Context, process: Process, slot: Slot) -> Iterator[Edit]:
    target = expression(path_expr(("data", slot.name, "value")))
    unknown = [key.content for key in context.file.unknown_keys]
    for mapper in (
        each
        for each in (*context.file.mappers, *unknown)
        if each.node and process.node in each.node.lineage()
    ):
        _refuse_if_unclear(context, mapper, slot.name)
        reads = [each for each in references(mapper) if each.path[:2] == ("data", slot.name)]
        yield from redirect_edits(mapper, [Redirect(each, 2, target) for each in reads])


def _refuse_if_unclear(context: Context, mapper: Mapper, name: str) -> None:
    nodes = [each.leaf.node for each in references(mapper) if each.path in (("data",), (name,))]
    nodes += [
        part.node
        for part in walk_mapper(mapper)
        if isinstance(part, Unparsed | Prose) and name in re.findall(r"\w+", part.text)
    ]
    for node in filter(None, nodes):
        raise CannotRewrite(
            f"line {context.line_of(node)} may read it in a way that cannot be rewritten. Change that first"
        )


RULE = Rule("options-in-description", check)
