"""`rendered-list`: a template that loops becomes `MAP()`, with the fields that it printed.

The model cannot filter or count text, and text that grows too long is cut off, where data is kept whole.
Mustache sections and Handlebars `{{#each}}` are both read. Units and wording that the keys do not carry
are kept as text fields, and a link is still built in the mapper. On a short list the data may cost more tokens than the text did.

## Example

```yaml
output_mapper:
  RENDER():
    template: "{{#rooms}}{{name}} ({{seats}}) {{/rooms}}"
    args:
      rooms: response.rooms
```

becomes:

```yaml
output_mapper:
  rooms:
    MAP():
      items: IF response.rooms == NULL THEN [] ELSE response.rooms
      converter:
        name: item.name
        seats: item.seats
```

## Fix safety

Safe, or `unproven` if a caller cannot be read, or `unread-text` if an instruction names the text. There is no fix where an expression reads the old text, or where a value is shown only on a condition.
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Fix, Rule
from refactorer.expr.mappers import INSTRUCTION_KEYS, Operator, Template, to_draft
from refactorer.expr.replacing import with_parts
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath
from refactorer.fields.sources import shown_parts
from refactorer.outputs.pricing import replacement_saving
from refactorer.outputs.sites import Site, sites
from refactorer.source.edits import Set
from refactorer.tokens.savings import Cost, Saving
from refactorer.verify.claims import Projection

from .structure import TemplateReader

_MESSAGE = "This template prints a list as text, which the model cannot query and which is cut off if it grows too long."
_GAIN = "JSON usually costs more than such a text, but the model can filter and count it, and a long list is kept whole."


def check(context: Context) -> Iterator[Finding]:
    for site in sites(context):
        for keys, part in shown_parts(site.output_mapper):
            template = part.get("template") if isinstance(part, Operator) and part.name == "RENDER" else None
            if isinstance(part, Operator) and isinstance(template, Template) and part.node:
                reader = TemplateReader(site, part)
                if reader.has_loop(template.parts) and set(keys).isdisjoint(INSTRUCTION_KEYS):
                    try:
                        yield Finding(part.node, _MESSAGE, fix=_fix(site, keys, part, reader, template))
                    except CannotRewrite as reason:
                        yield Finding(part.node, f"{_MESSAGE} Not rewritten: {reason}.")


def _fix(site: Site, keys: DataPath, render: Operator, reader: TemplateReader, template: Template) -> Fix:
    assert render.node is not None
    site.refuse_if_read(keys)
    structure = reader.structure(template.parts)
    saving = replacement_saving(site, with_parts(site.output_mapper, {render: structure}))
    if saving.basis == "assumed":  # the model gets the same values, so without a sample no saving is claimed
        saving = Saving(Cost.exactly(saving.after.middle), Cost.exactly(saving.after.middle), "assumed")
    return Fix(
        title="Give the model the list as data, with `MAP()`",
        edits=[Set(render.node, to_draft(structure))],
        saving=saving,
        notes=[_GAIN] * (saving.saved <= 0)
        + [site.assumption] * bool(site.assumption and saving.basis == "sampled"),
        risks=[*site.doubts, *site.doubts_about_text_at(keys)],
        claims=[Projection(site.node, restructures=[keys])],
    )


RULE = Rule("rendered-list", check)
