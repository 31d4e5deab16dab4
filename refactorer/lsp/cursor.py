"""What stands under the cursor."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from refactorer.expr.references import Reference, references
from refactorer.expr.tree import DataPath
from refactorer.model.files import PluginFile, Unit
from refactorer.rename.uses import declarations, mappers_in, requirements
from refactorer.source.document import Document
from refactorer.source.nodes import Scalar
from refactorer.source.scalars import source_span


@dataclass(frozen=True)
class Symbol:
    kind: Literal["key", "action"]
    name: str
    span: tuple[int, int]
    unit: Unit
    reference: Reference | None = None
    path: DataPath = ()  # within the key, as far as the cursor


def unit_at(file: PluginFile, offset: int) -> Unit | None:
    return next((unit for unit in reversed(file.units) if unit.node.lead <= offset), None)


def text_span(document: Document, scalar: Scalar) -> tuple[int, int]:
    return source_span(document, scalar, 0, len(scalar.value))


def step_span(document: Document, reference: Reference, position: int) -> tuple[int, int]:
    """Where one step's name is written, without its dot, brackets or quotes."""
    node, text, name = reference.leaf.node, reference.leaf.text, str(reference.path[position])
    assert isinstance(node, Scalar)
    start = text.rfind(name, reference.start, reference.ends[position])
    return source_span(
        document,
        node,
        max(start, reference.start),
        start + len(name) if start >= 0 else reference.ends[position],
    )


def references_at(file: PluginFile, unit: Unit, offset: int) -> Iterator[tuple[Reference, int]]:
    """Each with the step that the cursor is on."""
    for mapper in mappers_in(file, unit):
        for reference in (
            references(mapper) if mapper.node and mapper.node.start <= offset <= mapper.node.end else ()
        ):
            node = reference.leaf.node
            if isinstance(node, Scalar) and node.start <= offset <= node.end:
                spans = (
                    step_span(file.document, reference, position) for position in range(len(reference.path))
                )
                yield from (
                    (reference, position)
                    for position, (start, end) in enumerate(spans)
                    if start <= offset <= end
                )


def symbol_at(file: PluginFile, offset: int) -> Symbol | None:
    unit = unit_at(file, offset)
    if unit is None:
        return None
    for reference, position in references_at(file, unit, offset):
        if reference.path[0] == "data" and len(reference.path) > 1:
            span = step_span(file.document, reference, 1)
            return Symbol(
                "key", str(reference.path[1]), span, unit, reference, reference.path[2 : position + 1]
            )
    for node in (part for each in unit.node.walk() for part in (each.key, each)):
        if isinstance(node, Scalar) and node.start <= offset <= node.end and not node.borrowed:
            name = node.value.strip()
            if node.name == "action_name":
                return Symbol("action", name, text_span(file.document, node), unit)
            if node in (*declarations(unit, name), *requirements(unit, name)):
                return Symbol("key", name, text_span(file.document, node), unit)
    return None
