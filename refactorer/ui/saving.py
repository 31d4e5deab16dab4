"""Turns a form back into a file. Only what differs from the form as it was loaded is edited, so other bytes stay."""

import re
import textwrap
from collections import abc
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from refactorer.errors import InputError
from refactorer.model.actions import writes
from refactorer.model.process import OPEN_QUESTION, Block, Decision, Process, walk_blocks
from refactorer.model.slots import OPTION_LABELS
from refactorer.source.document import Document
from refactorer.source.edits import (
    Bare,
    Draft,
    Edit,
    EditError,
    Inline,
    Insert,
    Moved,
    Remove,
    RemoveComment,
    Set,
    Verbatim,
)
from refactorer.source.nodes import Collection, Mapping, Node, Scalar
from refactorer.source.rewrite import prepare, rewrite
from refactorer.source.splicer import emitter_for, travelling_comments
from refactorer.source.style import Style
from refactorer.ui.forms import (
    ACTION_FIELDS,
    MAPPER_FIELDS,
    PROCESS_FIELDS,
    SLOT_FIELDS,
    Form,
    body_of,
    form_of,
    node_at,
    options_node,
)
from refactorer.workspace.settings import Settings

_Keys = tuple[str, ...]
_Values: TypeAlias = "dict[_Keys, Draft | None]"  # None for a key that is to be absent
_REQUIRED = {
    "action_name": "Give the action's name.",
    "condition": "Give the condition.",
    "name": "Give the slot's name.",
}


class FormWriter:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.problems: dict[str, str] = {}  # by place in the form. With any, the result is not to be saved.

    def new_file(self, form: Form) -> bytes:
        values = {
            **self._texts(form, PROCESS_FIELDS, ""),
            ("slots",): self._slots(form) or None,
            ("activities",): self._blocks(form["blocks"], "blocks"),
        }
        return "\n".join([*emitter_for(Style()).block(_nested(values)), ""]).encode(errors="replace")

    def edited(self, document: Document, process: Process, form: Form) -> bytes:
        """For a form in which `new_file` found no problem. Raises `EditError`."""
        self.document, old = document, form_of(document, process)
        self.blocks = {each.node.lead: each for each in walk_blocks(process.blocks)}
        self.slots = {each.node.lead: each for each in process.slots.values()}
        root = process.node
        if process.is_fragment or not isinstance(root, Mapping):
            raise EditError("this file is only a part of a plugin, so edit it as text")
        edits = [
            *self._changed(
                root, self._texts(old, PROCESS_FIELDS, None), self._texts(form, PROCESS_FIELDS, None)
            ),
            *self._list(root, ("slots",), old["slots"], form["slots"], self._slot, self._slot_edits),
            *self._block_list(root, ("activities",), old["blocks"], form["blocks"]),
        ]
        return rewrite(document, [prepare(document, edits)]).document.to_bytes()

    # New text

    def _texts(self, item: Form, fields: dict[str, _Keys], place: str | None) -> _Values:
        """With no `place`, problems are not noted."""
        found: _Values = {}
        for name, keys in fields.items():
            text = str(item.get(name, "")).replace("\r\n", "\n")
            try:
                found[keys] = (
                    None if not text.strip() else _pasted(text) if name in MAPPER_FIELDS else text.strip()
                )
            except InputError as error:
                found[keys] = None
                self._note(place, name, f"Line {error.line}, column {error.column}: {error.message}.")
            if place and name in _REQUIRED and not text.strip():
                self._note(place, name, _REQUIRED[name])
                found[keys] = f"unnamed_{place.replace('.', '_')}"
        return found

    def _note(self, place: str | None, name: str, message: str) -> None:
        if place is not None:
            self.problems[f"{place}.{name}"] = message

    def _slots(self, form: Form) -> list[Draft]:
        first: dict[str, int] = {}
        for at, slot in enumerate(form["slots"]):
            if first.setdefault(slot["name"].strip(), at) != at:
                self._note(f"slots.{at}", "name", "Another slot has this name.")
        return [self._slot(each, f"slots.{at}") for at, each in enumerate(form["slots"])]

    def _slot(self, slot: Form, place: str | None = None) -> Draft:
        options = [self._option(each) for each in slot["options"]]
        return _nested({**self._texts(slot, SLOT_FIELDS, place), ("resolver", "options"): options or None})

    def _option(self, option: Form, label_key: str = OPTION_LABELS[0]) -> dict[str, Draft]:
        return {label_key: option["label"], "value": option["value"]}

    def _blocks(self, blocks: Sequence[Form], place: str | None) -> list[Draft]:
        return [self._block(each, place and f"{place}.{at}") for at, each in enumerate(blocks)]

    def _own(self, block: Form, place: str | None) -> _Values:
        """Its fields, but for the blocks inside it."""
        required: _Values = {
            ("required_slots",): Inline(tuple(block["required_slots"]))
            if block.get("required_slots")
            else None
        }
        if block["kind"] != "action":
            return {**required, **self._texts(block, {"text": ("text",)}, place)}
        matters = writes(block["action_name"].strip(), self.settings)
        answers = {
            "yes": Bare("true"),
            "no": Bare("false") if matters else None,
            "": OPEN_QUESTION if matters else None,
        }
        texts = self._texts(block, ACTION_FIELDS, place)
        return {
            ("action_name",): texts["action_name",],
            **required,
            **texts,
            ("confirmation_policy",): answers[block["confirmation"]],
            ("wait_execution",): None if block["waits"] else Bare("false"),
        }

    def _block(self, block: Form, place: str | None = None) -> Draft:
        values = self._own(block, place)
        if block["kind"] == "decision":
            values["cases",] = [
                self._case(each, place and f"{place}.cases.{at}") for at, each in enumerate(block["cases"])
            ]
            values["default", "activities"] = (
                self._blocks(block["default"], place and f"{place}.default") or None
            )
        kinds = {"action": "action_activity", "decision": "decision_policy", "content": "content_activity"}
        return {kinds.get(block["kind"], "exit"): _nested(values)}

    def _case(self, case: Form, place: str | None = None) -> Draft:
        return _nested(
            {
                **self._texts(case, {"condition": ("condition",)}, place),
                ("activities",): self._blocks(case["blocks"], place and f"{place}.blocks"),
            }
        )

    # Edits

    def _changed(self, body: Node, old: _Values, new: _Values) -> Iterator[Edit]:
        return self._set(
            body,
            {keys: value for keys, value in new.items() if _comparable(value) != _comparable(old.get(keys))},
        )

    def _set(self, body: Node, values: _Values) -> Iterator[Edit]:
        if not values:
            return
        if not isinstance(body, Mapping) or not body.children:
            yield Set(body, _nested(values))
            return
        for key in dict.fromkeys(keys[0] for keys in values):
            node = node_at(body, (key,))
            inner = {keys[1:]: value for keys, value in values.items() if keys[0] == key and keys[1:]}
            value = _nested(inner) or None if inner else values[key,]
            if node is None:
                yield from [Insert(body.children[-1], value, key)] if value is not None else ()
            elif inner and (
                value or any((each.name,) not in inner for each in getattr(node, "children", ()))
            ):
                yield from self._set(node, inner)
            else:
                if isinstance(node, Collection) and not node.flow and isinstance(value, Verbatim):
                    # The form showed these comments, so they are in the new text if they are still wanted.
                    yield from map(
                        RemoveComment,
                        self.document.comments_between(node.start, self.document.line_end(node.end)),
                    )
                yield Remove(node) if value is None else Set(node, value)

    def _list(
        self,
        owner: Node,
        keys: _Keys,
        old: Sequence[Form],
        new: Sequence[Form],
        draft_of: Callable[[Form], Draft],
        edits_of: Callable[[Node, Form, Form], Iterator[Edit]],
    ) -> Iterator[Edit]:
        listed = node_at(owner, keys)
        if not (isinstance(listed, Collection) and listed.children and new):
            yield from self._set(owner, {keys: list(map(draft_of, new))} if old or new else {})
            return
        nodes = {each["id"]: (node, each) for each, node in zip(old, listed.children, strict=True)}
        staying = [each["id"] for each in new if each["id"] in nodes]
        is_in_order = isinstance(listed, Mapping) or (
            staying == [each for each in nodes if each in staying] and new[0]["id"] in nodes
        )
        # Nothing can be put before a first item, so from the first that is out of place, all are moved.
        steady = (
            len(new)
            if is_in_order
            else next(
                at
                for at, (one, other) in enumerate(
                    zip([*nodes, -1], [*(each["id"] for each in new), -2], strict=False)
                )
                if one != other
            )
        )
        for gone, _ in (each for key, each in nodes.items() if key not in staying):
            # A comment that stayed would seem to be about the next item, and a directive would govern it.
            yield from map(RemoveComment, travelling_comments(self.document, gone))
            yield Remove(gone)
        previous = listed.children[-1]
        for at, item in enumerate(new):
            node, before = nodes.get(item["id"], (None, None))
            anchor = previous if at < steady else listed.children[-1]
            if node is None or before is None:
                draft = draft_of(item)
                is_keyed = isinstance(listed, Mapping) and isinstance(draft, dict)
                yield (
                    Insert(
                        anchor,
                        {key: each for key, each in draft.items() if key != "name"},
                        item["name"].strip(),
                    )
                    if is_keyed and isinstance(draft, dict)
                    else Insert(anchor, draft)
                )
            elif at < steady:
                yield from edits_of(node, before, item)
                previous = node
            else:
                yield Remove(node, moved=True)
                yield Insert(anchor, Moved(self.document, node, tuple(edits_of(node, before, item))))

    def _slot_edits(self, node: Node, old: Form, new: Form) -> Iterator[Edit]:
        was, now = (self._texts(each, SLOT_FIELDS, None) for each in (old, new))
        if node.key and now.pop(("name",)) != was["name",]:
            yield Set(node.key, new["name"].strip())
        listed = options_node(self.slots[old["id"]])
        if listed is None or not new["options"]:
            keys = ("options",) if listed and listed.parent is node else ("resolver", "options")
            was[keys], now[keys] = (
                [self._option(one) for one in each["options"]] or None for each in (old, new)
            )
        elif listed.parent:
            label = next(
                (each.name for each in listed.walk() if each.name in OPTION_LABELS), OPTION_LABELS[0]
            )

            def values_of(option: Form) -> _Values:
                return {(key,): value for key, value in self._option(option, label).items()}

            def option_edits(option: Node, before: Form, after: Form) -> Iterator[Edit]:
                return self._changed(option, values_of(before), values_of(after))

            yield from self._list(
                listed.parent,
                ("options",),
                old["options"],
                new["options"],
                lambda each: self._option(each, label),
                option_edits,
            )
        yield from self._changed(node, was, now)

    def _block_list(
        self, owner: Node, keys: _Keys, old: Sequence[Form], new: Sequence[Form]
    ) -> Iterator[Edit]:
        return self._list(owner, keys, old, new, self._block, self._block_edits)

    def _block_edits(self, node: Node, old: Form, new: Form) -> Iterator[Edit]:
        block: Block = self.blocks[old["id"]]
        if old["kind"] in ("exit", "other"):
            return
        body, was, now = body_of(block), self._own(old, None), self._own(new, None)
        if old.get("confirmation") == new.get("confirmation"):
            now.pop(("confirmation_policy",), None)
        yield from self._changed(body, was, now)
        if isinstance(block, Decision):
            yield from self._list(body, ("cases",), old["cases"], new["cases"], self._case, self._case_edits)
            yield from self._block_list(body, ("default", "activities"), old["default"], new["default"])

    def _case_edits(self, node: Node, old: Form, new: Form) -> Iterator[Edit]:
        yield from self._changed(
            node, *(self._texts(each, {"condition": ("condition",)}, None) for each in (old, new))
        )
        yield from self._block_list(node, ("activities",), old["blocks"], new["blocks"])


def _pasted(text: str) -> "Draft | None":
    """Raises `InputError`."""
    fenced = re.fullmatch(r"\s*```\w*[ \t]*\n(.*)\n[ \t]*```\s*", text, re.DOTALL)
    text = textwrap.dedent(fenced[1] if fenced else text).strip("\n").rstrip()
    roots = Document(Path("pasted.yaml"), text).roots
    if len(roots) > 1 or text.startswith(("---", "%")):
        raise InputError(Path(), "paste the mapper alone, with no `---` line")
    if not roots or isinstance(roots[0], Scalar):
        return next(
            (Bare(each.value) if each.is_typed else each.value for each in roots if isinstance(each, Scalar)),
            None,
        )
    return Verbatim(roots[0], tuple(text.split("\n")))


def _comparable(value: "Draft | None") -> object:
    return value.lines if isinstance(value, Verbatim) else value


def _nested(values: abc.Mapping[_Keys, "Draft | None"]) -> dict[str, Draft]:
    found: dict[str, Draft] = {}
    for key in dict.fromkeys(keys[0] for keys, value in values.items() if value is not None):
        own = values.get((key,))
        found[key] = (
            _nested({keys[1:]: each for keys, each in values.items() if keys[0] == key})
            if own is None
            else own
        )
    return found
