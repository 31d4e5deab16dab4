"""`instructions-select-fields`: fields that an instruction asks the model to pick are mapped directly.

To follow "show only ...", the model must read the whole reply, and it picks differently each time. The
fields are found in the action's sample or JSON Schema. They may be given as a sentence, a list, a table's
header or a template. Words on tone, format, order and filters stay, and keep the fields that they mention. If a
field is missing or ambiguous, nothing is rewritten: choose it with `# refactor: keep`, or in `apply --interactive`.
`refactor read --as instruction "TEXT"` shows how an instruction is read.

## Example

With `samples/get_ticket.json`:

```json
{"status": "open", "queue": "IT", "assignee": {"id": "u-9", "name": "Agent One"}}
```

```yaml
- action_activity:
    action_name: get_ticket
    output_mapper:
      system_instructions: Show only the status and who it's assigned to. Be brief.
```

becomes:

```yaml
- action_activity:
    action_name: get_ticket
    output_mapper:
      status: response.status
      assignee_name: response.assignee.name
      system_instructions: '"Be brief."'
```

## Fix safety

Safe if each sentence that stays is plainly about tone or layout, no field was matched by a guess, and no word
of the instruction, the plugin's description or a later slot may narrow the records ("each unpaid invoice");
otherwise `unread-text`. So is "everything except", since other replies may have more fields, and a selection
that leaves out an amount's currency, a time's zone, a bare number's label, or the sign that a list goes on.
It is `hides-fields` before an `always_infer`
slot, and `unproven` if a caller cannot be read.

A field that the mapper left out is never mapped, unless a `keep` names it. Fields stay that later expressions
read, that the plugin's description, a later slot or another instruction mentions, or that tell of a failure or
another outcome in a saved reply. If the model then still gets more than the selection and ids, the instruction stays as it is.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, product

from refactorer.engine.rules import Context, Finding, Fix, Rule
from refactorer.english.instructions import read_instruction
from refactorer.english.words import listed
from refactorer.expr.mappers import INSTRUCTION_KEYS, Fields, literal_text
from refactorer.expr.projection import EACH, print_field_path
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath
from refactorer.fields.resolution import Match
from refactorer.fields.sources import shown_parts
from refactorer.outputs.sites import Site, sites

from .choice import NotASelection, Unsettled, choose
from .fix import selection_fix

_MESSAGE = "This instruction has the model pick the fields, so it reads the whole reply and may pick differently each time."
_MOST_ALTERNATIVES = 16
_LONGEST_INSTRUCTION = 5_000


def check(context: Context) -> Iterator[Finding]:
    for site in sites(context):
        # One fix may cut down what another's instruction is about, so they go one to a pass.
        for finding in _check_site(site):
            yield finding
            if finding.fix:
                break


def _check_site(site: Site) -> Iterator[Finding]:
    for keys, holder in shown_parts(site.output_mapper):
        if not isinstance(holder, Fields) or EACH in keys:
            continue
        for key, field in holder.fields.items():
            text = literal_text(field) if key in INSTRUCTION_KEYS else None
            if not text or len(text) > _LONGEST_INSTRUCTION or field.node is None:
                continue
            try:
                if fix := _fix(site, (*keys, key), holder, text, {}):
                    yield Finding(field.node, _MESSAGE, fix=fix)
            except CannotRewrite as reason:
                questions = reason.questions if isinstance(reason, Unsettled) else ()
                alternatives = partial(
                    _one_for_each_answer, partial(_fix, site, (*keys, key), holder, text), questions
                )
                yield Finding(field.node, f"{_MESSAGE} Not mapped: {reason}.", alternatives=alternatives)


def _fix(site: Site, keys: DataPath, holder: Fields, text: str, picks: Mapping[str, DataPath]) -> Fix | None:
    siblings = {name: each for name, each in holder.fields.items() if name not in INSTRUCTION_KEYS}
    wrong_guesses: set[int] = set()
    while (instruction := read_instruction(text, wrong_guesses)).selections:
        try:
            choices = choose(
                site, holder.fields[str(keys[-1])].node or site.node, instruction, siblings, picks
            )
        except NotASelection as guess:
            wrong_guesses.add(guess.origin)
            continue
        return selection_fix(site, keys, holder, instruction, choices)
    return None


def _one_for_each_answer(
    fix_with: Callable[[Mapping[str, DataPath]], Fix | None], questions: Sequence[Match]
) -> list[Fix]:
    fixes = []
    for answers in (
        islice(product(*(each.candidates for each in questions)), _MOST_ALTERNATIVES) if questions else ()
    ):
        pairs = list(zip(questions, answers, strict=True))
        try:
            fix = fix_with({question.words: answer.path for question, answer in pairs})
        except CannotRewrite:
            continue
        taken = listed(
            [f"“{question.words}” as `{print_field_path(answer.path)}`" for question, answer in pairs]
        )
        fixes += [replace(fix, title=f"{fix.title}, with {taken}")] if fix else []
    return fixes


RULE = Rule("instructions-select-fields", check)
