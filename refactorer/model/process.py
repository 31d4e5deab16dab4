"""Conversation processes, and the blocks of their activity lists."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from refactorer.expr.mappers import Expression, Mapper, is_only_instructions
from refactorer.expr.tree import Name
from refactorer.model.reader import Reader, UnknownKey
from refactorer.model.slots import Slot, read_slots
from refactorer.source.nodes import Mapping, Node, Scalar

ACTION_KINDS = ("action_activity", "action")
BLOCK_KINDS = (*ACTION_KINDS, "decision_policy", "content_activity", "exit")
ACTIVITY_ONLY_KEYS = ("required_slots", "output_mapper", "confirmation_policy", "wait_execution")
ACTIVITY_KEYS = ("action_name", "input_mapper", "output_key", *ACTIVITY_ONLY_KEYS)
OPEN_QUESTION = "TODO"
_PROCESS_KEYS = ("name", "description", "slots", "activities")


@dataclass(eq=False, kw_only=True)
class Block:
    """An item of an activity list. This class itself stands for a kind that we do not know."""

    node: Node
    required_slots: tuple[str, ...] = ()
    unknown_keys: list[UnknownKey] = field(default_factory=list)


@dataclass(eq=False, kw_only=True)
class Activity(Block):
    body: Mapping
    action_name: str
    input_mapper: Mapper | None
    output_mapper: Mapper | None
    output_key: str | None
    confirmed: bool
    open_question: Node | None  # a `confirmation_policy` that is not answered yet
    waits: bool

    @property
    def passes_reply_on(self) -> bool:
        mapper = self.output_mapper
        is_whole = isinstance(mapper, Expression) and mapper.tree == Name("response")
        return mapper is None or is_whole or is_only_instructions(mapper)


@dataclass(eq=False)
class Case:
    condition: Mapper | None  # None for the default
    blocks: list[Block]
    node: Mapping | None  # None for a default that is not written


@dataclass(eq=False, kw_only=True)
class Decision(Block):
    body: Mapping
    cases: list[Case]  # the default is last, and is there even if it is not written


@dataclass(eq=False, kw_only=True)
class Content(Block):
    text: Mapper | None


@dataclass(eq=False, kw_only=True)
class Exit(Block):
    pass


@dataclass(eq=False)
class Process:
    node: Node
    name: str | None = None
    description: str | None = None
    slots: dict[str, Slot] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)
    unknown_keys: list[UnknownKey] = field(default_factory=list)
    is_fragment: bool = False

    def activities(self) -> Iterator[Activity]:
        return (block for block in walk_blocks(self.blocks) if isinstance(block, Activity))


def walk_blocks(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        if isinstance(block, Decision):
            for case in block.cases:
                yield from walk_blocks(case.blocks)


def read_process(reader: Reader, root: Mapping) -> Process:
    return Process(
        node=root,
        name=reader.text(root, "name"),
        description=reader.text(root, "description"),
        slots=read_slots(reader, root.get("slots")),
        blocks=read_blocks(reader, root.get("activities")),
        unknown_keys=reader.unknown(root, _PROCESS_KEYS),
    )


def read_blocks(reader: Reader, node: Node | None) -> list[Block]:
    return [read_block(reader, item) for item in reader.items(node, "`- action_activity:` for each activity")]


def read_block(reader: Reader, node: Node) -> Block:
    if isinstance(node, Scalar) and node.value == "exit":
        return Exit(node=node)
    item = reader.mapping(node, "`- action_activity:` with its fields under it")
    kind = next((key for key in item.entries if key in BLOCK_KINDS), None)
    if kind is None and node.parent is None:
        return _read_activity(reader, item, item)
    block = Block(node=item)
    if kind == "exit":
        block = Exit(node=item)
    elif kind is not None:
        body = reader.mapping(item.entries[kind], "its fields indented under it")
        read = {"decision_policy": _read_decision, "content_activity": _read_content}.get(
            kind, _read_activity
        )
        block = read(reader, item, body)
    block.unknown_keys += reader.unknown(item, (kind,) if kind else BLOCK_KINDS)
    return block


def _required_slots(reader: Reader, body: Mapping) -> tuple[str, ...]:
    names = reader.items(body.get("required_slots"), "`[first_slot, second_slot]`")
    return tuple(reader.scalar(name).value for name in names)


def _read_activity(reader: Reader, item: Mapping, body: Mapping) -> Block:
    policy = body.entries.get("confirmation_policy")
    is_open = isinstance(policy, Scalar) and (policy.is_null or policy.value.upper() == OPEN_QUESTION)
    return Activity(
        node=item,
        body=body,
        action_name=reader.required_text(body, "action_name", "activity"),
        required_slots=_required_slots(reader, body),
        input_mapper=reader.mapper(body.get("input_mapper")),
        output_mapper=reader.mapper(body.get("output_mapper")),
        output_key=reader.text(body, "output_key"),
        confirmed=not is_open and reader.boolean(body, "confirmation_policy", default=False),
        open_question=policy if is_open else None,
        waits=reader.boolean(body, "wait_execution", default=True),
        unknown_keys=reader.unknown(body, ACTIVITY_KEYS),
    )


def _read_content(reader: Reader, item: Mapping, body: Mapping) -> Block:
    return Content(
        node=item,
        text=reader.template(body.get("text")),
        required_slots=_required_slots(reader, body),
        unknown_keys=reader.unknown(body, ("text", "required_slots")),
    )


def _read_decision(reader: Reader, item: Mapping, body: Mapping) -> Block:
    unknown = reader.unknown(body, ("required_slots", "cases", "default"))
    cases = []
    for node in reader.items(body.get("cases"), "`- condition: ...` for each case"):
        case = reader.mapping(node, "`condition:` and `activities:` in it")
        reader.required_text(case, "condition", "case")
        unknown += reader.unknown(case, ("condition", "activities"))
        cases.append(
            Case(reader.expression(case.get("condition")), read_blocks(reader, case.get("activities")), case)
        )
    otherwise: list[Block] = []
    default = None
    if default_node := body.get("default"):
        default = reader.mapping(default_node, "`activities:` under it")
        unknown += reader.unknown(default, ("activities",))
        otherwise = read_blocks(reader, default.get("activities"))
    return Decision(
        node=item,
        body=body,
        cases=[*cases, Case(None, otherwise, default)],
        required_slots=_required_slots(reader, body),
        unknown_keys=unknown,
    )
