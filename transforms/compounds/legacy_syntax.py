"""`legacy-syntax`: spellings that the platform's reference no longer gives.

`input_mapper` in a step becomes `input_args`, `RENDER:` becomes `RENDER():`, and prose, bare words,
dates and codes get their DSL quotes. `requestor.x` becomes `meta_info.user.x` where that attribute is documented,
and a key that is read bare gets its `data.`.

## Example

```yaml
steps:
  - action:
      action_name: post_message
      input_mapper:
        text: Your order has shipped
      output_key: posted
```

becomes:

```yaml
steps:
  - action:
      action_name: post_message
      input_args:
        text: '"Your order has shipped"'
      output_key: posted
```

## Fix safety

`unproven` for `requestor`, on which the vendor's docs disagree; for text that could be a path or a
calculation; and for an activity's unquoted instruction, which the vendor's own examples use. The rest are
safe.
"""

import re
from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Fix, Rule, Severity
from refactorer.english.instructions import read_instruction
from refactorer.expr.mappers import (
    INSTRUCTION_KEYS,
    Expression,
    Mapper,
    Operator,
    Prose,
    Unparsed,
    expression,
    is_a_bare_word,
    is_unquoted_constant,
    walk_mapper,
)
from refactorer.expr.printer import print_expression
from refactorer.expr.references import PLATFORM_ROOTS, references
from refactorer.expr.rewriting import Redirect, redirect_edits
from refactorer.expr.tree import DataPath, Text, path_expr
from refactorer.model.compound import Step, walk_steps
from refactorer.model.user import USER_ATTRIBUTES
from refactorer.outputs.places import Place, places
from refactorer.source.edits import Edit, Set
from refactorer.source.nodes import Node, Scalar
from refactorer.tokens.savings import NO_SAVING
from refactorer.verify.claims import Respelling
from refactorer.verify.spellings import Spellings
from refactorer.workspace.risks import Reason, Risk

_USER = ("meta_info", "user")
_MOST_WORDS_IN_A_PATH = 3


def check(context: Context) -> Iterator[Finding]:
    for mapper in context.file.mappers:
        yield from _requestor(mapper)
        for part in walk_mapper(mapper):
            yield from _bare_render(part)
            yield from _prose(context, part)
            yield from _constant(part)
    for action in context.file.compound_actions:
        for step in walk_steps(action.steps):
            yield from _input_mapper(step)
    for place in places(context):
        yield from _bare_words(place)


def _finding(
    node: Node,
    message: str,
    title: str,
    edits: list[Edit],
    risk: str = "",
    spellings: Spellings | None = None,
    severity: Severity = "warning",
) -> Finding:
    return Finding(
        node,
        message,
        severity,
        Fix(
            title,
            edits,
            NO_SAVING,
            risks=[Reason(Risk.unproven, risk)] if risk else (),
            claims=[Respelling(node, spellings)] if spellings else (),
        ),
    )


def _requestor(mapper: Mapper) -> Iterator[Finding]:
    reads = [each for each in references(mapper) if each.path[0] == "requestor" and not each.maybe_local]
    for leaf in dict.fromkeys(each.leaf for each in reads if each.leaf.node):
        assert leaf.node is not None
        own = [each for each in reads if each.leaf is leaf]
        known = [
            each
            for each in own
            if len(each.path) > 1 and each.path[1] in USER_ATTRIBUTES and "meta_info" not in each.shadowed
        ]
        message = "`requestor` is the old name for `meta_info.user`."
        if not known:
            name = ".".join(map(str, own[0].path[:2]))
            yield Finding(
                leaf.node, f"{message} Not changed: `{name}` has no documented counterpart there.", "info"
            )
            continue
        edits = redirect_edits(mapper, [Redirect(each, 1, expression(path_expr(_USER))) for each in known])
        paths: dict[DataPath, DataPath] = {each.path[:2]: (*_USER, each.path[1]) for each in known}
        risk = "the vendor's docs disagree on whether a compound action can read `meta_info`"
        yield _finding(leaf.node, message, "Read `meta_info.user`", edits, risk, Spellings(paths=paths))


def _bare_render(part: Mapper) -> Iterator[Finding]:
    if isinstance(part, Operator) and part.lacks_brackets and part.body.node and (key := part.body.node.key):
        message = "`RENDER:` without brackets may be read as a plain key."
        yield _finding(part.body.node, message, "Write `RENDER():`", [Set(key, "RENDER()")])


def _prose(context: Context, part: Mapper) -> Iterator[Finding]:
    node = part.node
    is_prose = isinstance(part, Prose) or (isinstance(part, Unparsed) and part.reads_as_prose)
    if not is_prose or not isinstance(node, Scalar) or node.borrowed:
        return
    text = node.value.strip()
    if (
        "{{" in text
        or re.search(r"\bdata\.\w", text)
        or (node.name in INSTRUCTION_KEYS and read_instruction(text).selections)
    ):
        return
    is_tolerated = node.name in INSTRUCTION_KEYS and not context.file.compound_actions
    risk = "the vendor's own examples leave an activity's instructions unquoted" * is_tolerated
    if len(text.split()) <= _MOST_WORDS_IN_A_PATH and re.split(r"\W", text)[0] in _names_in(context):
        risk = "it could be a path with a dot missing"
    message = "This text has no DSL quotes, so the editor may refuse to save it."
    edits: list[Edit] = [Set(node, print_expression(Text(text)))]
    yield _finding(
        node, message, "Quote it as DSL text", edits, risk, severity="info" if is_tolerated else "warning"
    )


def _names_in(context: Context) -> set[str | None]:
    """Those that a path may start with."""
    steps = [step for action in context.file.compound_actions for step in walk_steps(action.steps)]
    processes = context.file.processes
    return {
        *PLATFORM_ROOTS,
        "item",
        *(name for step in steps for name in (step.output_key, *step.loop_names)),
        *(name for process in processes for name in process.slots),
        *(each.output_key for process in processes for each in process.activities()),
    }


def _constant(part: Mapper) -> Iterator[Finding]:
    """`2024-01-01` reads as a subtraction, and `gpt-4o` does not parse."""
    node = part.node
    if isinstance(part, Expression | Unparsed) and isinstance(node, Scalar) and is_unquoted_constant(part):
        text = part.text.strip()
        message = f"`{text}` has no DSL quotes, so it is read as a calculation, and not as text."
        edits: list[Edit] = [Set(node, print_expression(Text(text)))]
        risk = "it could be meant as a calculation"
        yield _finding(node, message, "Quote it as DSL text", edits, risk, Spellings(words=frozenset({text})))


def _input_mapper(step: Step) -> Iterator[Finding]:
    node = step.body.entries.get("input_mapper") if step.body and step.kind in ("action", "script") else None
    if step.body and node and node.key:
        message = "A step's inputs go under `input_args`; `input_mapper` is an activity's key."
        if "input_args" in step.body.entries:
            yield Finding(node, f"{message} Not changed: this step has both. Merge them by hand.")
        else:
            yield _finding(node, message, "Write `input_args`", [Set(node.key, "input_args")])


def _bare_words(place: Place) -> Iterator[Finding]:
    """`status: open` looks `open` up. Whether the word is text or a key can only be guessed."""
    known_roots = PLATFORM_ROOTS | place.names | {place.slot}
    bare = [
        each for each in references(place.mapper) if each.path[0] not in known_roots and not each.maybe_local
    ]
    keys = place.data_keys() if bare else set()
    for leaf in dict.fromkeys(each.leaf for each in bare):
        if not isinstance(leaf, Expression) or leaf.node is None:
            continue
        own, word = [each for each in bare if each.leaf is leaf], leaf.text.strip()
        if known := [each for each in own if each.path[0] in keys and "data" not in each.shadowed]:
            redirects = [Redirect(each, 1, expression(path_expr(("data", each.path[0])))) for each in known]
            edits = redirect_edits(place.mapper, redirects)
            message = (
                f"`{known[0].path[0]}` is read without `data.`, which the vendor's reference does not allow."
            )
            spellings = Spellings(paths={each.path[:1]: ("data", each.path[0]) for each in known})
            yield _finding(
                leaf.node,
                message,
                "Write `data.` before it",
                edits,
                "it may read nothing now",
                spellings,
                "info",
            )
        elif is_a_bare_word(leaf):
            message = f"`{word}` has no DSL quotes, so it is read as a variable, and not as text."
            edits = [Set(leaf.node, print_expression(Text(word)))]
            risk = f"`{word}` could be an input that is read without `data.`"
            yield _finding(
                leaf.node, message, "Quote it as DSL text", edits, risk, Spellings(words=frozenset({word}))
            )


RULE = Rule("legacy-syntax", check)
