"""How a file lays itself out, so that new text can follow it."""

from dataclasses import dataclass
from functools import lru_cache

from refactorer.source.document import LINE_BREAK, Document
from refactorer.source.nodes import Collection, Mapping, Scalar, Sequence


@dataclass(frozen=True)
class Style:
    newline: str = "\n"
    indent: int = 2
    dash_indent: int = 2  # from a key to the dashes under it
    item_indent: int = 2  # from a dash to what follows it
    quote: str = "'"
    json: bool = False


@lru_cache(maxsize=1)
def infer_style(document: Document) -> Style:
    """Takes each habit from its first use."""
    indent = dash_indent = quote = None
    for node in (node for root in document.roots for node in root.walk()):
        if node.key is None or node.borrowed or node.is_alias:
            continue
        if isinstance(node, Collection) and not node.flow:
            step = document.column(node.start) - document.column(node.lead)
            if isinstance(node, Sequence) and dash_indent is None:
                dash_indent = step
            elif isinstance(node, Mapping) and indent is None and step > 0:
                indent = step
        elif isinstance(node, Scalar) and quote is None and node.style in ("'", '"'):
            # Quotes around quotes are forced, so they show no preference.
            quote = None if "'" in node.value or '"' in node.value else node.style
        if indent and quote and dash_indent is not None:
            break
    line_break = LINE_BREAK.search(document.text)
    indent = indent or dash_indent or 2
    return Style(
        newline=line_break[0] if line_break else "\n",
        indent=indent,
        dash_indent=indent if dash_indent is None else dash_indent,
        item_indent=_item_indent(document),
        quote=quote or "'",
    )


def _item_indent(document: Document) -> int:
    nodes = (node for root in document.roots for node in root.walk())
    items = (
        node for node in nodes if isinstance(node.parent, Sequence) and not (node.in_flow or node.borrowed)
    )
    first = next((document.text[each.lead : each.start] for each in items), "")
    return len(first) if first.rstrip(" ") == "-" != first else 2
