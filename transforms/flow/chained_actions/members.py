"""What a fold needs to know of one activity in a chain."""

from dataclasses import dataclass, replace
from functools import cached_property

from refactorer.engine.rules import Context
from refactorer.english.words import words
from refactorer.expr.errors import ExpressionError
from refactorer.expr.evaluator import Scope
from refactorer.expr.mappers import (
    CITATION_KEYS,
    INSTRUCTION_KEYS,
    RESERVED_KEYS,
    Expression,
    Fields,
    Mapper,
    Operator,
    submappers,
)
from refactorer.expr.operators import run_mapper
from refactorer.expr.projection import parse_field_paths
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath, Name
from refactorer.expr.values import CannotDetermine, Value
from refactorer.flow.graph import Read
from refactorer.flow.processes import ProcessFlow
from refactorer.model.compound import walk_steps
from refactorer.model.directives import Directive
from refactorer.model.process import Activity
from refactorer.model.replies import PRICING_TIME
from refactorer.model.samples import Sample

_READING_VERBS = frozenset({"get", "find", "fetch", "list", "lookup", "look", "search", "check"})
_WRITING_VERBS = frozenset(
    {"add", "approve", "assign", "book", "cancel", "close", "create", "delete", "grant", "insert", "post"}
    | {"remove", "reserve", "reset", "revoke", "send", "set", "submit", "update", "upsert"}
)


@dataclass(eq=False)
class Member:
    context: Context
    flow: ProcessFlow
    activity: Activity

    @property
    def label(self) -> str:
        return self.activity.output_key or self.activity.action_name

    @cached_property
    def mapper(self) -> Mapper | None:
        """None where the reply passes through as it is."""
        mapper = self.activity.output_mapper
        return None if isinstance(mapper, Expression) and mapper.tree == Name("response") else mapper

    @cached_property
    def readers(self) -> list[Read]:
        return self.flow.readers(self.activity)

    @cached_property
    def directives(self) -> list[Directive]:
        return self.context.file.directives.within(self.activity.node)

    @cached_property
    def keep(self) -> list[DataPath]:
        paths = [path for directive in self.directives for path in directive.paths]
        setting = self.context.settings.action(self.activity.action_name).keep
        try:
            return paths or [path for text in setting or () for path in parse_field_paths(text)]
        except ExpressionError as error:
            raise CannotRewrite(f"its `keep` setting cannot be read: {error.message}") from error

    @cached_property
    def writes(self) -> bool:
        setting = self.context.settings.action(self.activity.action_name).writes
        if setting is not None:
            return setting
        name = words(self.activity.action_name.removeprefix("mw."))
        # The verb may follow a system's name (`jira_get_issue`), but not end the name (`start_check`).
        verbs = name[:2] if len(name) > 2 else name[:1]
        is_check_in = name[:2] in (("check", "in"), ("check", "out"))
        does_more = not _WRITING_VERBS.isdisjoint(name) or "and" in name or "or" in name
        return is_check_in or does_more or _READING_VERBS.isdisjoint(verbs)

    @cached_property
    def reply(self) -> Sample | None:
        return self.context.sample(self.activity.action_name)

    @cached_property
    def output(self) -> Sample | None:
        """The sample as the model sees it: after the output mapper."""
        if self.reply is None or self.mapper is None:
            return self.reply
        try:
            value = run_mapper(self.mapper, Scope({"response": self.reply.value}, PRICING_TIME))
        except CannotDetermine:
            return None
        return replace(self.reply, value=value)

    @property
    def is_sampled(self) -> bool:
        return self.output is not None and not self.output.is_from_schema

    @cached_property
    def shapes(self) -> list[Mapper]:
        """The mappers that decide the output's keys: its own, or those of the compound action it calls."""
        if self.mapper:
            return [self.mapper]
        callee = self.context.catalog.compound_action(self.activity.action_name, self.context.file.path)
        steps = walk_steps(callee.steps) if callee else ()
        return [step.mappers["output_mapper"] for step in steps if "output_mapper" in step.mappers]

    @cached_property
    def is_spread(self) -> bool:
        """Whether it holds citations or instructions, which keep their depth only if it is not nested."""
        return any(map(holds_reserved_key, self.shapes))

    @cached_property
    def top_keys(self) -> dict[str, bool]:
        """Keys that must keep their name and depth, each with whether it holds something reserved."""
        if not self.is_spread:
            value = self.output.value if self.output and not self.shapes else None
            return dict.fromkeys(_reserved_in_reply(value), True)
        keys: dict[str, bool] = {}
        for shape in self.shapes:
            if not isinstance(shape, Fields):
                raise CannotRewrite(
                    "an operator builds its citations or instructions, which would change depth"
                )
            for key, field in shape.fields.items():
                keys[key] = keys.get(key, False) or key in RESERVED_KEYS or holds_reserved_key(field)
        return keys


def holds_reserved_key(mapper: Mapper) -> bool:
    if isinstance(mapper, Operator) and mapper.name == "EVAL":
        return any(map(holds_reserved_key, mapper.arguments.values()))
    if isinstance(mapper, Operator) and mapper.name == "RENDER":
        return False
    if isinstance(mapper, Fields) and not RESERVED_KEYS.isdisjoint(mapper.fields):
        return True
    return any(map(holds_reserved_key, submappers(mapper)))


def _reserved_in_reply(reply: Value) -> list[str]:
    if not isinstance(reply, dict):
        return []
    return [
        key for key in reply if key in INSTRUCTION_KEYS or (key in CITATION_KEYS and _is_citation(reply[key]))
    ]


def _is_citation(value: Value) -> bool:
    records = value if isinstance(value, list) else [value]
    return bool(records) and all(
        isinstance(each, dict) and isinstance(each.get("id"), str) for each in records
    )
