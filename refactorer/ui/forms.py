"""A process as the form shows it: plain data, with each item's `id` leading back to its place in the file."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from refactorer.model.process import Activity, Block, Content, Decision, Exit, Process
from refactorer.model.slots import Slot
from refactorer.source.document import LINE_BREAK, Document
from refactorer.source.intent import node_data
from refactorer.source.nodes import Collection, Mapping, Node, Scalar
from refactorer.source.splicer import emitter_for
from refactorer.source.style import Style

Form: TypeAlias = dict[str, Any]
_Fields: TypeAlias = dict[str, tuple[str, ...]]

# Each text field of the form, with the keys that lead to it in the file.
PROCESS_FIELDS: _Fields = {"name": ("name",), "description": ("description",)}
SLOT_FIELDS = {
    "name": ("name",),
    "description": ("description",),
    "data_type": ("data_type",),
    "rule": ("validation_policy", "rule"),
    "error_message": ("validation_policy", "error_message"),
    "inference_policy": ("inference_policy",),
    "fallback": ("fallback",),
    "strategy_mapping": ("resolver", "strategy_mapping"),
    "resolver_action": ("resolver", "action_name"),
    "resolver_input": ("resolver", "input_mapper"),
    "resolver_output": ("resolver", "output_mapper"),
}
ACTION_FIELDS: _Fields = {
    key: (key,) for key in ("action_name", "input_mapper", "output_mapper", "output_key")
}
# These are pasted as YAML. Any other is one text.
MAPPER_FIELDS = frozenset(
    {"input_mapper", "output_mapper", "strategy_mapping", "resolver_input", "resolver_output"}
)


def node_at(node: Node | None, keys: Sequence[str]) -> Node | None:
    for key in keys:
        node = (
            (node.entries.get(key) or (node.entries.get("type") if key == "data_type" else None))
            if isinstance(node, Mapping)
            else None
        )
    return node


def body_of(block: Block) -> Node:
    """The mapping that holds its fields."""
    return getattr(block, "body", None) or next(iter(getattr(block.node, "children", ())), block.node)


def options_node(slot: Slot) -> Node | None:
    return node_at(slot.node, ("resolver", "options")) or node_at(slot.node, ("options",))


def form_of(document: Document, process: Process) -> Form:
    return {
        **_texts(document, process.node, PROCESS_FIELDS),
        "slots": [_slot(document, each) for each in process.slots.values()],
        "blocks": [_block(document, each) for each in process.blocks],
    }


def _texts(document: Document, owner: Node, fields: dict[str, tuple[str, ...]]) -> Form:
    return {
        name: _text(document, node_at(owner, keys), name in MAPPER_FIELDS) for name, keys in fields.items()
    }


def _text(document: Document, node: Node | None, is_a_mapper: bool = False) -> str:
    if node is None or (node.is_null and node.name != "fallback"):
        return ""
    if isinstance(node, Scalar) and not (is_a_mapper and node.style and not node.is_block):
        return "NULL" if node.is_null else node.value.rstrip("\n")
    if isinstance(node, Collection) and (
        node.flow or any(each.is_alias or each.borrowed for each in node.walk())
    ):
        return "\n".join(emitter_for(Style()).block(node_data(node)))
    end = node.end if isinstance(node, Scalar) else document.line_end(node.end)
    return textwrap.dedent(
        " " * document.column(node.start) + LINE_BREAK.sub("\n", document.text[node.start : end])
    )


def _slot(document: Document, slot: Slot) -> Form:
    listed = options_node(slot)
    options = [
        {
            "id": each.lead,
            "label": _text(document, node_at(each, ("display_value",)) or node_at(each, ("display_name",))),
            "value": _text(document, node_at(each, ("value",))),
        }
        for each in getattr(listed, "children", ())
    ]
    own = {
        "id": slot.node.lead,
        "name": slot.name,
        "inference_policy": slot.inference_policy or "",
        "options": options,
    }
    return {**_texts(document, slot.node, SLOT_FIELDS), **own}


def _block(document: Document, block: Block) -> Form:
    own = {"id": block.node.lead, "required_slots": list(block.required_slots)}
    if isinstance(block, Activity):
        is_answered = "confirmation_policy" in block.body.entries and not block.open_question
        confirmation = ("yes" if block.confirmed else "no") if is_answered else ""
        return {
            **own,
            "kind": "action",
            **_texts(document, block.body, ACTION_FIELDS),
            "confirmation": confirmation,
            "waits": block.waits,
        }
    if isinstance(block, Decision):
        *cases, default = block.cases
        return {
            **own,
            "kind": "decision",
            "cases": [
                {
                    "id": each.node and each.node.lead,
                    "condition": _text(document, node_at(each.node, ("condition",))),
                    "blocks": [_block(document, one) for one in each.blocks],
                }
                for each in cases
            ],
            "default": [_block(document, each) for each in default.blocks],
        }
    if isinstance(block, Content):
        return {**own, "kind": "content", "text": _text(document, node_at(body_of(block), ("text",)))}
    return {**own, "kind": "exit" if isinstance(block, Exit) else "other"}


def places_in(process: Process) -> Iterator[tuple[str, Node, Slot | Block | None]]:
    """Each item and field, by its place in the form such as `blocks.0.input_mapper`. Outer ones come first."""
    for at, slot in enumerate(process.slots.values()):
        yield from _places(f"slots.{at}", slot, slot.node, SLOT_FIELDS)
    yield from _block_places("blocks", process.blocks)


def _places(
    place: str, owner: Slot | Block, body: Node, fields: dict[str, tuple[str, ...]]
) -> Iterator[tuple[str, Node, Slot | Block | None]]:
    yield place, owner.node, owner
    yield from (
        (f"{place}.{name}", node, None) for name, keys in fields.items() if (node := node_at(body, keys))
    )


def _block_places(place: str, blocks: Sequence[Block]) -> Iterator[tuple[str, Node, Slot | Block | None]]:
    for at, block in enumerate(blocks):
        yield from _places(f"{place}.{at}", block, body_of(block), {**ACTION_FIELDS, "text": ("text",)})
        for number, case in enumerate(block.cases if isinstance(block, Decision) else ()):
            if case.condition and case.condition.node:
                yield f"{place}.{at}.cases.{number}.condition", case.condition.node, None
            yield from _block_places(
                f"{place}.{at}.cases.{number}.blocks" if case.condition else f"{place}.{at}.default",
                case.blocks,
            )
