"""The tasks for one process, found by setting its two versions side by side."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from refactorer.diff.tasks import Task, Text, replaced, text_of
from refactorer.english.words import listed
from refactorer.expr.mappers import Mapper
from refactorer.model.catalog import Catalog
from refactorer.model.process import Activity, Block, Case, Content, Decision, Exit, Process, walk_blocks
from refactorer.model.slots import Slot
from refactorer.source.intent import node_data
from refactorer.source.nodes import Mapping, Node

_SLOT_FIELDS = (
    ("data type", ("data_type",)),
    ("data type", ("type",)),
    ("description", ("description",)),
    ("validation rule", ("validation_policy", "rule")),
    ("validation message", ("validation_policy", "error_message")),
    ("fallback", ("fallback",)),
    ("inference policy", ("inference_policy",)),
    ("strategy mapping", ("resolver", "strategy_mapping")),
    ("resolver's action", ("resolver", "action_name")),
    ("resolver's input mapping", ("resolver", "input_mapper")),
    ("resolver's output mapping", ("resolver", "output_mapper")),
    ("resolver's methods", ("resolver", "methods")),
    ("static resolver's options", ("resolver", "options")),
    ("static resolver's options", ("options",)),
)


def _fixed_messages(decision: Decision) -> tuple[str, ...]:
    """No fix changes the text of a message that has no placeholder."""
    firsts = (each for case in decision.cases for each in case.blocks[:1])
    texts = (
        str(node_data(each.text.node))
        for each in firsts
        if isinstance(each, Content) and each.text and each.text.node
    )
    return tuple(each for each in texts if "{{" not in each)


def _signature(block: Block) -> object:
    if isinstance(block, Decision):
        return len(block.cases), _fixed_messages(block)
    return block.action_name if isinstance(block, Activity) else type(block)


def _name(block: Block) -> str:
    kinds = {Decision: "the decision policy", Content: "the content activity", Exit: "the exit"}
    return f"`{block.action_name}`" if isinstance(block, Activity) else kinds.get(type(block), "the activity")


def _slots(names: Sequence[str]) -> str:
    return listed([f"`{each}`" for each in names]) or "none"


def _on(is_on: bool) -> str:
    return "on" if is_on else "off"


class ProcessTasks:
    def __init__(self, old: Process | None, new: Process, path: Path, catalog: Catalog) -> None:
        self.path, self.catalog = path, catalog
        self.name = new.name or path.stem
        self.home = ("Conversational Processes", self.name)
        self.confirmations: list[Task] = []
        self._tasks: list[Task] = []
        self._branches: list[str] = []  # those around the block at hand
        slots = old.slots if old else {}
        self._blocks(old.blocks if old else [], new.blocks)
        tasks = [
            *[Task(self.home[:1], f"Create the process `{self.name}`")] * (old is None),
            *self._description(old, new),
            *(
                task
                for name, slot in new.slots.items()
                if name not in slots
                for task in self._slot(None, slot)
            ),
            *self._tasks,
            *(
                task
                for name, slot in new.slots.items()
                if name in slots
                for task in self._slot(slots[name], slot)
            ),
            *(
                Task((*self.home, "Slots"), f"Delete the slot `{name}`", old=text_of(slot.node))
                for name, slot in slots.items()
                if name not in new.slots
            ),
        ]
        self.tasks = [*tasks, Task(self.home, f"Save and publish `{self.name}`")] if tasks else []

    def _description(self, old: Process | None, new: Process) -> Iterator[Task]:
        for key in ("name", "description")[old is None :]:
            yield from replaced(
                ("Plugins", self.name),
                "In the plugin, ",
                key,
                _at(_node(old), (key,)),
                _at(new.node, (key,)),
            )

    def _slot(self, old: Slot | None, new: Slot) -> Iterator[Task]:
        where = (*self.home, "Slots", new.name)
        yield from [Task(where[:-1], f"Create the slot `{new.name}`")] * (old is None)
        for label, keys in _SLOT_FIELDS:
            yield from replaced(
                where, f"In the slot `{new.name}`, ", label, _at(_node(old), keys), _at(new.node, keys)
            )

    @property
    def _where(self) -> str:
        return f" ({', then '.join(self._branches)})" * bool(self._branches)

    def _blocks(self, old: Sequence[Block], new: Sequence[Block]) -> None:
        matcher = SequenceMatcher(
            None, list(map(_signature, old)), list(map(_signature, new)), autojunk=False
        )
        for kind, old_start, old_end, start, end in matcher.get_opcodes():
            remaining = list(reversed(old[old_start:old_end]))
            for at in range(start, end):
                block = new[at]
                folded = (
                    list(self._folded(block.action_name, remaining))
                    if kind != "equal" and isinstance(block, Activity)
                    else []
                )
                if folded and isinstance(block, Activity):
                    self._fold(folded, block)
                elif kind == "equal" or (remaining and _is_the_same_decision(remaining[-1], block)):
                    self._compare(remaining.pop(), block)
                else:
                    self._add(
                        block,
                        new[at - 1] if at else None,
                        old[old_end] if old_end < len(old) and at == end - 1 else None,
                    )
            self._tasks += (
                Task(self.home, f"Delete {_name(each)}{self._where}", old=text_of(each.node))
                for each in reversed(remaining)
            )

    def _folded(self, action: str, remaining: list[Block]) -> Iterator[Block]:
        """Takes the blocks that the action stands for."""
        if remaining and getattr(remaining[-1], "action_name", None) == action:
            yield remaining.pop()
        elif remaining and (callee := self.catalog.compound_action(action, self.path)):
            for step in callee.steps:
                if step.action_name and step.action_name != action:
                    yield from self._folded(step.action_name, remaining)
                elif step.kind == "switch" and remaining and isinstance(remaining[-1], Decision):
                    yield remaining.pop()

    def _add(self, block: Block, previous: Block | None, following: Block | None) -> None:
        place = (
            f"Before {_name(following)}"
            if following
            else f"After {_name(previous)}"
            if previous
            else "At the start"
        )
        lead = f"{place}{self._where}, add"
        if isinstance(block, Activity):
            self._activity(f"{lead} an activity that calls `{block.action_name}`", block, [])
        elif isinstance(block, Content):
            settings = [f"Required slots: {_slots(block.required_slots)}"] * bool(block.required_slots)
            self._tasks.append(
                Task(self.home, f"{lead} a content activity", settings, text_of(_node(block.text)))
            )
        elif isinstance(block, Decision):
            self._tasks.append(
                Task(
                    self.home,
                    f"{lead} a decision policy",
                    [f"Required slots: {_slots(block.required_slots)}"],
                )
            )
            for case in block.cases:
                if case.condition:
                    self._tasks.append(
                        Task(
                            (*self.home, "Decision policy"),
                            "Give it a case with this condition",
                            paste=text_of(case.condition.node),
                        )
                    )
                self._case([], case)
        else:
            self._tasks.append(
                Task(self.home, f"{lead} an exit")
                if isinstance(block, Exit)
                else Task(self.home, f"{lead} this", paste=text_of(block.node))
            )

    def _activity(self, do: str, new: Activity, old: Sequence[Block]) -> None:
        settings = [
            f"Required slots: {_slots(new.required_slots)}",
            *[f"Output key: `{new.output_key}`"] * bool(new.output_key),
            f"Confirmation: {_on(new.confirmed)}",
            f"Wait for it to finish: {_on(new.waits)}",
            f"Input mapping:{' none' * (new.input_mapper is None)}",
        ]
        self._tasks.append(
            Task(
                self.home,
                do,
                settings,
                text_of(new.body.get("input_mapper")),
                text_of(*(each.node for each in old)),
            )
        )
        self._tasks += replaced(
            (*self.home, new.action_name),
            f"In `{new.action_name}`, ",
            "output mapping",
            None,
            new.body.get("output_mapper"),
        )

    def _fold(self, old: Sequence[Block], new: Activity) -> None:
        names = listed(list(map(_name, old)))
        confirmed = [
            _name(each) for each in walk_blocks(list(old)) if isinstance(each, Activity) and each.confirmed
        ]
        asking = f"Only {listed(confirmed)} ask{'s' * (len(confirmed) == 1)}" if confirmed else "None asks"
        slots = f" but {_slots(new.required_slots)}" * bool(new.required_slots)
        text = f"In `{self.name}`{self._where}, check that {names} follow each other directly. {asking} for a confirmation, and they require no new slot{slots}"
        self.confirmations += [Task(self.home, text)] * (len(old) > 1)
        self._activity(
            f"Replace {names}{self._where} with one activity that calls `{new.action_name}`", new, old
        )

    def _compare(self, old: Block, new: Block) -> None:
        where, lead = (
            (*self.home, _name(new).removeprefix("the ").strip("`")),
            f"In {_name(new)}{self._where}, ",
        )
        settings: list[tuple[str, str, str]] = [
            ("required slots", _slots(old.required_slots), _slots(new.required_slots))
        ]
        if isinstance(old, Activity) and isinstance(new, Activity):
            settings += [
                ("output key", f"`{old.output_key or ''}`", f"`{new.output_key or ''}`"),
                ("confirmation", _on(old.confirmed), _on(new.confirmed)),
                ("waiting", _on(old.waits), _on(new.waits)),
            ]
            for key in ("input", "output"):
                self._tasks += replaced(
                    where,
                    lead,
                    f"{key} mapping",
                    old.body.get(f"{key}_mapper"),
                    new.body.get(f"{key}_mapper"),
                )
        elif isinstance(old, Content) and isinstance(new, Content):
            self._tasks += replaced(where, lead, "text", _node(old.text), _node(new.text))
        elif not isinstance(new, Decision | Exit):
            self._tasks += replaced(where, lead, "contents", old.node, new.node)
        self._tasks += (
            Task(where, f"{lead}set the {label} to {now}", old=Text(was.replace("`", ""), "text"))
            for label, was, now in settings
            if was != now
        )
        if isinstance(old, Decision) and isinstance(new, Decision):
            for number, (before, after) in enumerate(zip(old.cases, new.cases, strict=True), start=1):
                conditions = (_node(each.condition) for each in (before, after))
                self._tasks += replaced(where, lead, f"condition of case {number}", *conditions)
                self._case(before.blocks, after)

    def _case(self, old: Sequence[Block], new: Case) -> None:
        condition = " ".join(getattr(new.condition, "text", "").split())
        self._branches.append(f"under `{condition}`" if condition else "under the default")
        self._blocks(old, new.blocks)
        self._branches.pop()


def _is_the_same_decision(old: Block, new: Block) -> bool:
    return isinstance(old, Decision) and isinstance(new, Decision) and len(old.cases) == len(new.cases)


def _at(node: Node | None, keys: Sequence[str]) -> Node | None:
    for key in keys:
        node = node.entries.get(key) if isinstance(node, Mapping) else None
    return node


def _node(owner: Process | Slot | Mapper | None) -> Node | None:
    return owner.node if owner else None
