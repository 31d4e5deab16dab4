"""`unmapped-response`: a raw reply, or a raw part of one, reaches the model.

With a `keep` or a `hide`, the fix writes the mapper that it asks for. Otherwise it keeps
[the answer's fields](../replies.md), under `hides-fields`. The finding names the largest fields. It is a warning
from 200 tokens, and advice below that or without a sample.

A `keep` also brings back a field that the activity's mapper has left out. If a compound action's `return` leaves
it out, and nothing else calls that action, the field is added there too. A `keep` that cannot be met is reported.

## Example

```yaml
# refactor: keep rooms[].name, total
- action_activity:
    action_name: list_rooms
```

becomes:

```yaml
- action_activity:
    action_name: list_rooms
    output_mapper:
      total: response.total
      rooms:
        MAP():
          items: IF response.rooms == NULL THEN [] ELSE response.rooms
          converter:
            name: item.name
```

## Fix safety

Safe with a `keep` or a `hide`. Fields that later expressions or callers read stay where they were, and citations keep their key and `id`.
`hides-fields` before an `always_infer` slot. `unproven` if a caller cannot be read, or if a reply with no sample
may hold citations. A reply's own `result`, which the platform would drop for having no `id`, is renamed `record`.

With no `keep`, the fix is `hides-fields`, and also `unread-text` if only the first words of a phrase were matched.
A raw reply that expressions read, and that no text mentions, is cut down to what they read. So is a list that a
`return` only echoes.
"""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Fix, Rule
from refactorer.expr.rewriting import CannotRewrite
from refactorer.model.process import Activity
from refactorer.outputs.sites import Site, sites
from refactorer.verify.claims import Projection

from .advice import advice_on, advice_on_loops, with_a_fix
from .fix import keep_fix
from .parts import raw_parts
from .trimming import trimming_fix
from .widening import settings_fix


def check(context: Context) -> Iterator[Finding]:
    chained = {
        activity
        for process in context.file.processes
        if sum(1 for _ in process.activities()) > 1
        for chain in context.flow(process).chains()
        for activity in chain
    }
    for site in sites(context):
        # Advice on a chain is `chained-actions`'s to give, unless the builder has said what to keep.
        yield from _check_site(site, is_chained=isinstance(site.owner, Activity) and site.owner in chained)


def _check_site(site: Site, is_chained: bool) -> Iterator[Finding]:
    message = (
        f"The model gets more of `{site.name}` than its {'`hide` allows' if site.hidden else '`keep` names'}."
    )
    lacks = f"The model gets less of `{site.name}` than a `keep` names."
    try:
        if site.keep or site.hidden:
            if fix := keep_fix(site):
                yield Finding(site.node, message if _trims(fix) else lacks, fix=fix)
            if fix or isinstance(site.owner, Activity):
                return
        has_its_own = (
            site.keep_directives or site.context.settings.action(site.name).keep or site.hidden == [()]
        )
        if not has_its_own and (fix := settings_fix(site)):
            yield Finding(site.node, lacks, fix=fix)
            return
    except CannotRewrite as reason:
        is_missing = "`keep` names" in str(reason) and not raw_parts(site)
        yield Finding(
            site.node, f"{lacks} Not added: {reason}." if is_missing else f"{message} Not trimmed: {reason}."
        )
        return
    if fix := trimming_fix(site):
        yield with_a_fix(site, fix)
    elif not (site.keep or site.hidden):
        yield from filter(None, (advice_on(site, part, is_chained) for part in raw_parts(site)))
    yield from advice_on_loops(site)


def _trims(fix: Fix) -> bool:
    return any(isinstance(each, Projection) and each.trims for each in fix.claims)


RULE = Rule("unmapped-response", check, reports_on_new_files=False)
