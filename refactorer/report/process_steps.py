"""The checklist's steps for one process, found by setting its two versions side by side."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from refactorer.english.words import listed
from refactorer.model.catalog import Catalog
from refactorer.model.process import Activity, Block, Content, Decision, Process, walk_blocks
from refactorer.model.slots import Slot
from refactorer.report.markup import block, code
from refactorer.source.intent import node_data
from refactorer.source.nodes import Mapping, Node, Scalar
from refactorer.source.splicer import emitter_for
from refactorer.source.style import Style

_SLOT_FIELDS = (
    ("description", ("description",)),
    ("validation rule", ("validation_policy", "rule")),
    ("validation message", ("validation_policy", "error_message")),
    ("fallback", ("fallback",)),
    ("inference policy", ("inference_policy",)),
    ("strategy mapping", ("resolver", "strategy_mapping")),
    ("resolver's input mapping", ("resolver", "input_mapper")),
    ("resolver's output mapping", ("resolver", "output_mapper")),
    ("resolver's methods", ("resolver", "methods")),
    ("static resolver's options", ("resolver", "options")),
)


def to_paste(node: Node | None) -> list[str]:
    """As the editor's field takes it: a text bare, and anything else as YAML."""
    if isinstance(node, Scalar):
        return block(node.value.strip().split("\n"), "text", "  ")
    return block(emitter_for(Style()).block(node_data(node)), "yaml", "  ") if node else ["  (nothing)"]


def task(text: str, *bodies: Sequence[str]) -> list[str]:
    return [f"- [ ] {text}", "", *(line for body in bodies for line in (*body, ""))]


def replaced(text: str, old: Node | None, new: Node | None) -> list[str]:
    if (node_data(old) if old else None) == (node_data(new) if new else None):
        return []
    return task(
        f"{text}:",
        to_paste(new),
        ["  To go back:", "", *to_paste(old)] if old else ["  To go back, clear it."],
    )


def _is_added(after: Block, before: Block) -> bool:
    """A new decision only says why it stops, and no fix changes the text of a message without a placeholder."""
    if not isinstance(after, Decision):
        return False
    return not isinstance(before, Decision) or (
        bool(_fixed_messages(after)) and _fixed_messages(after) != _fixed_messages(before)
    )


def _fixed_messages(decision: Decision) -> list[str]:
    texts = (
        str(node_data(each.text.node))
        for case in decision.cases
        for each in case.blocks[:1]
        if isinstance(each, Content) and each.text and each.text.node
    )
    return [each for each in texts if "{{" not in each]


class ProcessSteps:
    def __init__(self, old: Process, new: Process, path: Path, catalog: Catalog) -> None:
        self.path = path
        self.catalog = catalog
        self.name = code(new.name or path.stem)
        self.confirmations: list[str] = []
        self._folds: list[str] = []
        self._readers: list[str] = []
        self._branches: list[str] = []  # those around the block at hand
        self._blocks(old.blocks, new.blocks)
        slots = [line for name, slot in new.slots.items() for line in _slot(old.slots[name], slot)]
        steps = [*self._folds, *self._readers, *slots]
        self.lines = (
            [f"### {self.name}", "", *steps, *task(f"Save and publish {self.name}.")] if steps else []
        )

    def _blocks(self, old: Sequence[Block], new: Sequence[Block]) -> None:
        remaining = list(reversed(old))
        for at, after in enumerate(new):
            if _is_added(after, remaining[-1]):
                self._add(after, new[at + 1])
            elif isinstance(after, Activity) and after.action_name != getattr(
                remaining[-1], "action_name", None
            ):
                self._fold(list(self._folded(after.action_name, remaining)), after)
            else:
                self._compare(remaining.pop(), after)

    def _add(self, decision: Block, following: Block) -> None:
        place = (
            code(following.action_name)
            if isinstance(following, Activity)
            else "the activity that first requires these slots"
        )
        self._readers += task(
            f"Before {place}{self._where}, add this decision policy:",
            to_paste(decision.node),
            ["  To go back, delete it."],
        )

    @property
    def _where(self) -> str:
        return f" ({', then '.join(self._branches)})" * bool(self._branches)

    def _folded(self, action: str, remaining: list[Block]) -> Iterator[Block]:
        """Takes the blocks that the action stands for."""
        if getattr(remaining[-1], "action_name", None) == action:
            yield remaining.pop()
        elif callee := self.catalog.compound_action(action, self.path):
            for step in callee.steps:
                if step.action_name:
                    yield from self._folded(step.action_name, remaining)
                elif step.kind == "switch":
                    yield remaining.pop()

    def _fold(self, old: Sequence[Block], new: Activity) -> None:
        names = [
            code(each.action_name) if isinstance(each, Activity) else "the decision policy" for each in old
        ]
        blocks = list(walk_blocks(list(old)))
        confirmed = [
            code(each.action_name) for each in blocks if isinstance(each, Activity) and each.confirmed
        ]
        slots = listed([code(slot) for slot in new.required_slots])
        self.confirmations += task(
            f"In {self.name}{self._where}, {listed(names)} follow each other directly. "
            + (
                f"Only {listed(confirmed)} asks"
                if len(confirmed) == 1
                else f"Only {listed(confirmed)} ask"
                if confirmed
                else "None asks"
            )
            + " for a confirmation, and they require no new slot"
            + (f" but {slots}." if slots else ".")
        )
        settings = [
            f"  - Required slots: {slots or 'none'}",
            f"  - Output key: {code(new.output_key or '')}",
            "  - Wait for it to finish: on",
            f"  - Confirmation: {'on' if new.confirmed else 'off'}",
            "  - Input mapping:",
        ]
        former = block(emitter_for(Style()).block([node_data(each.node) for each in old]), "yaml", "  ")
        self._folds += task(
            f"Replace {listed(names)}{self._where} with one activity that calls {code(new.action_name)}:",
            settings,
            to_paste(new.body.get("input_mapper")),
            ["  To go back:", "", *former],
        )
        self._readers += replaced(
            f"In {code(new.action_name)}, set the output mapping", None, new.body.get("output_mapper")
        )

    def _compare(self, old: Block, new: Block) -> None:
        if isinstance(old, Activity) and isinstance(new, Activity):
            for key in ("input_mapper", "output_mapper"):
                text = f"In {code(new.action_name)}{self._where}, set the {key.split('_')[0]} mapping"
                self._readers += replaced(text, old.body.get(key), new.body.get(key))
        elif isinstance(old, Content) and isinstance(new, Content) and old.text and new.text:
            self._readers += replaced(
                f"In the content activity{self._where}, set the text", old.text.node, new.text.node
            )
        elif isinstance(old, Decision) and isinstance(new, Decision):
            for number, (before, after) in enumerate(zip(old.cases, new.cases, strict=True), start=1):
                if before.condition and after.condition:
                    self._readers += replaced(
                        f"In the decision policy{self._where}, set the condition of case {number}",
                        before.condition.node,
                        after.condition.node,
                    )
                condition = " ".join(getattr(before.condition, "text", "").split())
                self._branches.append(f"under {code(condition)}" if condition else "under the default")
                self._blocks(before.blocks, after.blocks)
                self._branches.pop()


def _slot(old: Slot, new: Slot) -> Iterator[str]:
    for label, keys in _SLOT_FIELDS:
        yield from replaced(
            f"In the slot {code(new.name)}, set the {label}", _at(old.node, keys), _at(new.node, keys)
        )


def _at(node: Node | None, keys: Sequence[str]) -> Node | None:
    for key in keys:
        node = node.entries.get(key) if isinstance(node, Mapping) else None
    return node
