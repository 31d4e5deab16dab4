"""`not-in-sample`: a field that the sample lacks, where it has one that is nearly the same.

It finds a mistyped key, and a key that stands one level deeper or higher. A sample never shows that a field cannot
exist, so any other path is left alone. If the field is right, save a reply that has it in `samples/<action_name>/`.

## Example

With `samples/get_desk.json`:

```json
{"desk": {"label": "N-12"}}
```

```yaml
- action_activity:
    action_name: get_desk
    output_mapper: {label: response.desk.lable}
```
"""

from collections.abc import Iterator
from functools import lru_cache

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.english.synonyms import terms
from refactorer.english.vocabulary import phrases
from refactorer.english.words import words
from refactorer.errors import one_slip_from
from refactorer.expr.mappers import Mapper
from refactorer.expr.projection import EACH, print_field_path, values_at
from refactorer.expr.references import Reference
from refactorer.expr.tree import DataPath
from refactorer.expr.uses import uses_in
from refactorer.expr.values import Value
from refactorer.model.process import Activity
from refactorer.outputs.sites import sites
from refactorer.outputs.types import part_of_the_reply

_uses_in = lru_cache(maxsize=8)(uses_in)
_SHORTEST_SLIP = 4  # letters
_MOST_LOOKED_AT = 50  # records, and keys of one


def check(context: Context) -> Iterator[Finding]:
    for site in (site for site in sites(context) if isinstance(site.owner, Activity) and site.mapper):
        for reference in (each for each in _uses_in(site.output_mapper) if each.path[0] == "response"):
            yield from _findings(context, site.name, site.output_mapper, reference, 1, ())
    flows = [
        *map(context.flow, context.file.processes),
        *map(context.steps_flow, context.file.compound_actions),
    ]
    for read in (read for flow in flows for read in flow.reads if len(read.writers) == 1):
        (writer,) = read.writers
        if writer.action_name and (start := part_of_the_reply(writer)) is not None:
            yield from _findings(context, writer.action_name, read.mapper, read.reference, 2, start)


def _findings(
    context: Context, action: str, mapper: Mapper, reference: Reference, skipped: int, start: DataPath
) -> Iterator[Finding]:
    path = context.file.path
    sample = None if context.catalog.compound_action(action, path) else context.samples.find(action, path)
    if sample is None or reference.leaf.node is None:
        return
    uses = _uses_in(mapper)
    replies = [each for reply in (sample.merged, *sample.failures) for each in values_at(reply, start)]
    paths = ((*reference.path[skipped:], *use.path) for use in uses.get(reference, ()))
    for problem in dict.fromkeys(filter(None, (_problem(replies, each) for each in paths))):
        yield Finding(
            reference.leaf.node,
            f"The sample of `{action}` {problem}. Correct the path, or save a reply that has it.",
        )


def _problem(values: list[Value], path: DataPath) -> str:
    for at, step in enumerate(path):
        found = values_at(values, (EACH, EACH if isinstance(step, int) else step))
        if not found:
            return (
                _near(str(step), values[:_MOST_LOOKED_AT], path[:at])
                if isinstance(step, str) and step != EACH
                else ""
            )
        values = found
    return ""


def _near(key: str, values: list[Value], holder: DataPath) -> str:
    records = [each for each in values if isinstance(each, dict)]
    keys = {name for each in records for name in each}
    by_words = {"".join(words(name)): name for name in keys}
    # `address2` is no slip for `address1`.
    others = (name for name in keys if name.strip("0123456789") != key.strip("0123456789"))
    if meant := by_words.get("".join(words(key))) or (
        len(key) >= _SHORTEST_SLIP and one_slip_from(key, others)
    ):
        return f"has no `{key}` (did you mean `{meant}`?)"
    # A failure may have its own message or status, wherever a success has one.
    if not phrases("TELLS_OF_FAILURE").isdisjoint(words(key)) or key in ("message", "status", "code"):
        return ""
    deeper = {
        name for each in records for name, inner in each.items() if isinstance(inner, dict) and key in inner
    }
    if len(deeper) == 1 and len(keys) <= _MOST_LOOKED_AT and _is_an_envelope(min(deeper), keys):
        return f"has `{key}` one level down, at `{print_field_path((*holder, *deeper, key))}`"
    if (
        holder
        and not records
        and any(
            isinstance(each, list) and each and isinstance(each[0], dict) and key in each[0]
            for each in values
        )
    ):
        return (
            f"has a list at `{print_field_path(holder)}`, so `{key}` needs an index such as `[0]` before it"
        )
    if not holder and key in phrases("ENVELOPE") | {"response", "body"} and keys:
        return f"has nothing around its fields, so there is no `{key}`"
    return ""


def _is_an_envelope(name: str, keys: set[str]) -> bool:
    """A record's own `name` may be missing today, although its owner has one."""
    return len(keys) <= 3 or phrases("WRAPPER", "ENVELOPE").issuperset(terms(name))


RULE = Rule("not-in-sample", check, can_fix=False)
