"""`broken-link`: a link in an output that the user may not be able to open.

A link that is written into a mapper needs its `https://`, and no spaces or square brackets.

## Example

```yaml
output_mapper:
  url: '"example.com/desk plan"'
```
"""

import re
from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.english.words import words
from refactorer.expr.mappers import literal_text
from refactorer.fields.mentions import last_key
from refactorer.fields.sources import shown_parts
from refactorer.outputs.sites import sites

_ADDRESS = re.compile(r"(https?://)?[\w-]+(?:\.[\w-]+)+(?:[/?#].*)?")


def check(context: Context) -> Iterator[Finding]:
    for keys, part in (each for site in sites(context) for each in shown_parts(site.output_mapper)):
        is_a_link = words(last_key(keys))[-1:] in (("url",), ("link",))
        found = _ADDRESS.fullmatch(literal_text(part) or "") if is_a_link else None
        if found and part.node:
            cures = ["start it with `https://`"] * (not found[1])
            cures += ["write a space as `%20`, and brackets as `%5B` and `%5D`"] * bool(
                set(found[0]) & set(" []")
            )
            yield from [Finding(part.node, f"This link may not open: {'; '.join(cures)}.")] * bool(cures)


RULE = Rule("broken-link", check, can_fix=False)
