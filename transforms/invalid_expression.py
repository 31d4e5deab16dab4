"""`invalid-expression`: an expression, template or operator that does not parse."""

from collections.abc import Iterator

from refactorer.engine.rules import Context, Finding, Rule
from refactorer.expr.mappers import Unparsed, walk_mapper
from refactorer.source.nodes import Scalar
from refactorer.source.scalars import source_span

_PROSE_MARKS = frozenset(" .,!?'’:-")


def check(context: Context) -> Iterator[Finding]:
    for mapper in context.file.mappers:
        for part in walk_mapper(mapper):
            if isinstance(part, Unparsed) and part.problem and part.node and not part.node.borrowed:
                yield _finding(context, part)


def _finding(context: Context, part: Unparsed) -> Finding:
    node = part.node
    assert node is not None
    if not isinstance(node, Scalar):
        return Finding(node, f"This mapper is malformed: {part.problem}. It is kept as it is.", "error")
    if part.is_dsl and _reads_as_prose(part.text):
        # The vendor's own examples do this, so the platform may accept it.
        advice = "If it is meant as text, give it quotes of its own: '\"like this\"'."
        return Finding(
            node, f"This value is not a DSL expression, and is kept as it is. {advice}", offset=node.start
        )
    offset, _ = source_span(context.file.document, node, part.offset, part.offset)
    kind = "expression" if part.is_dsl else "template"
    message = f"This {kind} does not parse: {part.problem}. It is kept as it is; correct it by hand."
    return Finding(node, message, "error" if part.is_dsl else "warning", offset=offset)


def _reads_as_prose(text: str) -> bool:
    return "data." not in text and all(
        each.isalnum() or each.isspace() or each in _PROSE_MARKS for each in text
    )


RULE = Rule("invalid-expression", check, order=90)
