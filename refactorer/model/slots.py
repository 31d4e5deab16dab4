"""Slots."""

import re
from dataclasses import dataclass, field

from refactorer.english.words import words
from refactorer.expr.mappers import Mapper, opaque
from refactorer.model.reader import Reader, UnknownKey
from refactorer.source.nodes import Mapping, Node, Scalar

SLOT_KEYS = (
    "name",
    "description",
    "data_type",
    "type",
    "validation_policy",
    "inference_policy",
    "fallback",
    "resolver",
)
INFERENCE_POLICIES = {
    "always_ask": ("always_explicitly_ask", "always_prompt_the_user", "always_prompt"),
    "infer_if_available": ("infer_slot_value_if_available",),
    "always_infer": ("always_infer_slot_value",),
}
OPTION_LABELS = ("display_value", "display_name")  # the vendor's docs have both
_METHOD_KEYS = ("action_name", "input_mapper", "output_mapper")
_LIST_TYPE = re.compile(r"list\s*\[\s*(.*?)\s*\]", re.IGNORECASE)


@dataclass(eq=False)
class Policy:
    node: Mapping
    rule: Mapper | None
    error_message: Scalar | None


@dataclass(eq=False)
class Method:
    """Of a dynamic resolver: the action that finds the values to choose from."""

    node: Mapping
    action_name: str
    input_mapper: Mapper | None
    output_mapper: Mapper | None


@dataclass(eq=False)
class Slot:
    name: str
    node: Node
    description: Scalar | None = None
    data_type: str | None = None
    policy: Policy | None = None
    inference_policy: str | None = None
    fallback: Mapper | None = None
    has_resolver: bool = False
    has_options: bool = False  # a static resolver
    strategy_mapping: Mapper | None = None
    methods: list[Method] = field(default_factory=list)
    unknown_keys: list[UnknownKey] = field(default_factory=list)

    @property
    def element_type(self) -> str | None:
        """For a list slot, the type of each element."""
        match = _LIST_TYPE.fullmatch(self.data_type or "")
        return match[1] if match else None

    @property
    def holds_files(self) -> bool:
        return (self.element_type or self.data_type or "").lower() == "file"

    @property
    def always_infers(self) -> bool:
        return self.inference_policy == "always_infer"

    @property
    def mappers(self) -> list[Mapper]:
        """All that may be evaluated when the slot is collected."""
        rule, message = (self.policy.rule, self.policy.error_message) if self.policy else (None, None)
        # Whether the platform fills `{{tags}}` in these texts is unknown.
        texts = [opaque(text) for text in (self.description, message) if text and "{{" in text.value]
        known = [mapper for mapper in (self.fallback, self.strategy_mapping, rule) if mapper]
        known += (
            each for method in self.methods for each in (method.input_mapper, method.output_mapper) if each
        )
        return [*known, *texts, *(key.content for key in self.unknown_keys)]


def read_slots(reader: Reader, node: Node | None) -> dict[str, Slot]:
    children = (
        node.children if isinstance(node, Mapping) else reader.items(node, "`- name: ...` for each slot")
    )
    slots: dict[str, Slot] = {}
    for child in children:
        slot = read_slot(reader, child)
        if slots.setdefault(slot.name, slot) is not slot:
            raise reader.document.error(child.start, f"a second slot is named `{slot.name}`; rename one")
    return slots


def read_slot(reader: Reader, node: Node) -> Slot:
    if node.key and node.is_null:
        return Slot(node.name, node)
    body = reader.mapping(node, "`name:`, `description:` and `data_type:` in it")
    description = body.get("description")
    slot = Slot(
        name=node.name or reader.required_text(body, "name", "slot"),
        node=body,
        description=reader.scalar(description) if description else None,
        data_type=reader.text(body, "data_type", "type"),
        inference_policy=_policy_named(reader.text(body, "inference_policy")),
        fallback=reader.mapper(body.entries.get("fallback")),
        unknown_keys=reader.unknown(body, SLOT_KEYS),
    )
    if policy_node := body.get("validation_policy"):
        policy = reader.mapping(policy_node, "`rule:` and `error_message:` under it")
        message = policy.get("error_message")
        rule = reader.expression(policy.get("rule"))
        slot.policy = Policy(policy, rule, reader.scalar(message) if message else None)
        slot.unknown_keys += reader.unknown(policy, ("rule", "error_message"))
    resolver = body.get("resolver")
    slot.has_options = any(
        isinstance(part, Mapping) and "options" in part.entries for part in (body, resolver)
    )
    slot.has_resolver = resolver is not None or slot.has_options
    if isinstance(resolver, Mapping):
        slot.strategy_mapping = reader.mapper(resolver.get("strategy_mapping"))
        slot.unknown_keys += reader.unknown(
            resolver, ("strategy_mapping", "options", "methods", *_METHOD_KEYS)
        )
        listed = reader.items(resolver.get("methods"), "`- action_name: ...` for each method")
        for method in (reader.mapping(each, "`action_name:` in it") for each in listed):
            slot.unknown_keys += reader.unknown(method, ("name", "description", *_METHOD_KEYS))
            slot.methods.append(_read_method(reader, method, slot))
        if resolver.get(*_METHOD_KEYS):
            slot.methods.append(_read_method(reader, resolver, slot))
    return slot


def _policy_named(label: str | None) -> str | None:
    """Ours for any of the editor's labels. Another stays as it is written."""
    name = "_".join(words(label or ""))
    return next((each for each, others in INFERENCE_POLICIES.items() if name in (each, *others)), label)


def _read_method(reader: Reader, body: Mapping, slot: Slot) -> Method:
    def mapper(key: str) -> Mapper | None:
        # Beside a strategy mapping, its `data` may be what that gives, and not the process's.
        node = body.get(key)
        return opaque(node) if node and slot.strategy_mapping else reader.mapper(node)

    return Method(
        body, reader.text(body, "action_name") or "", mapper("input_mapper"), mapper("output_mapper")
    )
