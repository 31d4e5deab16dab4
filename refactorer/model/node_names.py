"""Names a place in a plugin file by what is around it, as in `activities[get_user > user].output_mapper`."""

import hashlib
from bisect import bisect_right

from refactorer.source.document import Document
from refactorer.source.nodes import Collection, Mapping, Node, Scalar

_NAMING_KEYS = ("name", "action_name", "output_key")


def name_at(document: Document, offset: int, depth: int) -> str:
    """Of the node that holds the offset, at most `depth` levels under its root."""
    node = next((root for root in reversed(document.roots) if root.lead <= offset), None)
    steps = [f"[{_label(node)}]"] if node and len(document.roots) > 1 else []
    for _ in range(depth):
        if not isinstance(node, Collection) or (node := _child_at(node, offset)) is None:
            break
        steps.append(f".{node.name}" if node.key else f"[{_label(node)}]")
    return "".join(steps).removeprefix(".") or "."


def part_name(text: str) -> str:
    """For a finding about only a part of its node's text."""
    return "#" + hashlib.blake2b(ascii(text.split()).encode(), digest_size=4).hexdigest()


def _child_at(node: Collection, offset: int) -> Node | None:
    # What a merge key brings in is written elsewhere, and so is out of order.
    children = (
        [each for each in node.children if not each.borrowed] if isinstance(node, Mapping) else node.children
    )
    position = bisect_right(children, offset, key=lambda child: child.lead)
    return children[position - 1] if position else None


def _label(item: Node) -> str:
    """Not its position, which any new item before it would change."""
    kinds = [each for each in item.children if isinstance(each, Mapping)] if isinstance(item, Mapping) else []
    for body in (item, *kinds[:1]):
        names = (body.get(key) for key in _NAMING_KEYS) if isinstance(body, Mapping) else ()
        if found := [each.value for each in names if isinstance(each, Scalar)]:
            return " > ".join(found)
    if any(node.name in ("activities", "steps", "cases", "branches") for node in item.walk()):
        return ""  # a decision or a case is known by the blocks in it
    text = ascii([(each.name, each.value) for each in item.walk() if isinstance(each, Scalar)])
    return hashlib.blake2b(text.encode(), digest_size=4).hexdigest()
