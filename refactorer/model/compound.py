"""Compound actions and their steps."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from refactorer.expr.mappers import Fields, Mapper, opaque
from refactorer.model.reader import Reader, UnknownKey
from refactorer.model.step_table import STEP_FIELDS
from refactorer.source.document import Document
from refactorer.source.nodes import Mapping, Node, Scalar

_LOOP_KEYS = tuple(STEP_FIELDS["for"])
STEP_KEYS = {kind: tuple(fields) for kind, fields in STEP_FIELDS.items()}
_MAPPER_KEYS = (
    "input_args",
    "input_mapper",
    "delay_config",
    "in",
    "output_mapper",
    "recipient_id",
    "message",
)
# These mix DSL with plain text in ways that the vendor does not spell out.
_OPAQUE_KEYS = ("progress_updates", "actions", "resources")


@dataclass(eq=False)
class Branch:
    """A case or default, a loop's body, one parallel branch, or a `try` or `catch`."""

    steps: list["Step"]
    condition: Mapper | None = None


@dataclass(eq=False)
class Step:
    kind: str  # a key of STEP_KEYS, or empty for a kind that we do not know
    node: Node
    body: Mapping | None = None
    action_name: str | None = None
    output_key: str | None = None
    mappers: dict[str, Mapper] = field(default_factory=dict)  # by field; `input_mapper` is under `input_args`
    loop_names: tuple[str, ...] = ()
    names_its_item: bool = False  # by the first of `loop_names`
    is_loop: bool = False  # a `for`, alone or inside a `parallel`
    branches: list[Branch] = field(default_factory=list)  # a switch always ends with a default
    unknown_keys: list[UnknownKey] = field(default_factory=list)

    @property
    def notifies(self) -> bool:
        name = self.action_name or ""
        return self.kind == "notify" or (name.startswith("mw.") and "notif" in name)


@dataclass(eq=False)
class CompoundAction:
    document: Document
    node: Node
    name: str
    steps: list[Step]


def walk_steps(steps: list[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        for branch in step.branches:
            yield from walk_steps(branch.steps)


def placeholder_in(node: Node) -> str:
    """The editor's placeholder for a progress message, if that is all that the node holds."""
    text = node.value.strip("'\" \n") if isinstance(node, Scalar) else ""
    return text if text in ("ON_PENDING_MESSAGE", "ON_COMPLETE_MESSAGE") else ""


def read_compound_action(reader: Reader, root: Node) -> CompoundAction:
    steps = root.get("steps") if isinstance(root, Mapping) and "steps" in root.entries else root
    return CompoundAction(reader.document, root, reader.document.path.stem, _read_steps(reader, steps))


def _read_steps(reader: Reader, node: Node | None) -> list[Step]:
    items = [node] if isinstance(node, Mapping) else reader.items(node, "`- action:` for each step")
    return [_read_step(reader, item) for item in items]


def _read_step(reader: Reader, node: Node) -> Step:
    item = reader.mapping(node, "`- action:` with its fields under it")
    kind = next((key for key in item.entries if key in STEP_KEYS), "")
    step = Step(kind, item, unknown_keys=reader.unknown(item, (kind,) if kind else STEP_KEYS))
    if body_node := item.get(kind):
        step.body = reader.mapping(body_node, "its fields indented under it")
        _read_fields(reader, step, step.body, STEP_KEYS[kind])
        if kind == "parallel" and (loop := step.body.get("for")):
            _read_fields(reader, step, reader.mapping(loop, "`in:` and `steps:` under it"), _LOOP_KEYS)
    return step


def _read_fields(reader: Reader, step: Step, body: Mapping, known: tuple[str, ...]) -> None:
    step.unknown_keys += reader.unknown(body, known)
    step.action_name = reader.text(body, "action_name")
    step.output_key = reader.text(body, "output_key")
    for key in known:
        node = body.get(key)
        if key == "progress_updates" and isinstance(node, Mapping):
            if shown := {each.name: opaque(each) for each in node.children if not placeholder_in(each)}:
                step.mappers[key] = Fields(shown, node=node)
        elif node and key in _OPAQUE_KEYS:
            step.mappers[key] = opaque(node)
        elif key == "message" and step.kind == "raise" and isinstance(node, Scalar):
            step.mappers.update({key: message} if (message := reader.template(node)) else {})
        elif key in _MAPPER_KEYS and (mapper := reader.mapper(node)):
            step.mappers["input_args" if key == "input_mapper" else key] = mapper
    if known == _LOOP_KEYS:
        names = (reader.text(body, key) for key in ("each", "index", "index_key"))
        step.is_loop, step.loop_names = True, tuple(name for name in names if name)
        step.names_its_item = bool(reader.text(body, "each"))
        step.branches = [Branch(_read_steps(reader, body.get("steps")))]
    elif step.kind == "switch":
        cases = reader.items(body.get("cases"), "`- condition: ...` for each case")
        step.branches = [_read_branch(reader, step, case, "condition") for case in cases]
        step.branches.append(_read_branch(reader, step, body.get("default")))
    elif step.kind == "parallel":
        branches = reader.items(body.get("branches"), "`- steps:` for each branch")
        step.branches = [_read_branch(reader, step, branch) for branch in branches]
    elif step.kind == "try_catch":
        attempt = _read_branch(reader, step, body.get("try"))
        step.branches = [attempt, _read_branch(reader, step, body.get("catch"), "on_status_code")]


def _read_branch(reader: Reader, step: Step, node: Node | None, *other_keys: str) -> Branch:
    if not isinstance(node, Mapping) or (
        "steps" not in node.entries and node.entries.keys() <= STEP_KEYS.keys()
    ):
        # Its steps are written directly, without `steps:`.
        return Branch(_read_steps(reader, node if not isinstance(node, Mapping) or node.entries else None))
    step.unknown_keys += reader.unknown(node, ("steps", *other_keys))
    return Branch(_read_steps(reader, node.get("steps")), reader.mapper(node.get("condition")))
