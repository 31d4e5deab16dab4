"""What a fold needs to know of one activity."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from refactorer.engine.rules import Context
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
from refactorer.expr.projection import EACH, field_values, parse_field_paths, values_at
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath, Name, member_prefix
from refactorer.expr.values import CannotDetermine
from refactorer.fields.citations import cited_keys
from refactorer.fields.sources import field_mappers, keys_for, plain_path, sources
from refactorer.flow.graph import Read
from refactorer.flow.processes import ProcessFlow
from refactorer.model.actions import subject_of
from refactorer.model.callees import call_writes
from refactorer.model.directives import Directive
from refactorer.model.process import Activity
from refactorer.model.replies import PRICING_TIME
from refactorer.model.samples import Sample
from refactorer.outputs.answers import Choice, choice_for
from refactorer.outputs.relevance import names_of
from refactorer.outputs.returned import ReturnedPart, returned_parts
from refactorer.outputs.shapes import returns_of
from refactorer.outputs.surroundings import Surroundings, around_activity
from refactorer.tokens.counting import count_output
from refactorer.tokens.savings import Cost


@dataclass(frozen=True)
class Shown:
    """What the model sees of an output."""

    paths: Sequence[DataPath]
    found_in_the_sample: Sequence[DataPath] = ()
    loses: str = ""  # what goes only because `hides-fields` is allowed
    keeps_its_shape: bool = False  # too much stays for each field to get a key of the `return`
    choices: Sequence[Choice] = ()  # on which it rests


@dataclass(eq=False)
class Member:
    context: Context
    flow: ProcessFlow
    activity: Activity
    # By whether it is the last of its fold: what a safe fold shows of it, and any less that a bolder one would.
    shown: dict[bool, tuple[Shown, Shown | None]] = field(default_factory=dict)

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
    def surroundings(self) -> Surroundings:
        return around_activity(self.context, self.flow.process, self.activity)

    @cached_property
    def is_hidden(self) -> bool:
        kinds = {each.kind for each in self.directives} & {"keep", "hide"}
        return kinds == {"hide"} or (
            not kinds and self.context.settings.action(self.activity.action_name).hide
        )

    @cached_property
    def keep(self) -> list[DataPath]:
        """Within the output."""
        paths = [path for directive in self.directives for path in directive.paths]
        setting = () if self.is_hidden else self.context.settings.action(self.activity.action_name).keep
        try:
            paths = paths or [path for text in setting or () for path in parse_field_paths(text)]
        except ExpressionError as error:
            raise CannotRewrite(f"its `keep` setting cannot be read: {error.message}") from error
        return [self._in_output(path) for path in paths]

    def _in_output(self, path: DataPath) -> DataPath:
        """A `keep` may start at the reply."""
        if self.mapper is None or (self.output and values_at(self.output.merged, path)):
            return path
        mapped = keys_for(self.mapper, ("response", *path))
        return path if mapped is None else mapped

    @cached_property
    def choice(self) -> Choice | None:
        return choice_for(self.context, self.surroundings, self.activity.action_name)

    @cached_property
    def writes(self) -> bool:
        return call_writes(self.activity.action_name, self.context.file.path, self.context.catalog)

    @cached_property
    def reply(self) -> Sample | None:
        return self.context.sample(self.activity.action_name)

    @cached_property
    def output(self) -> Sample | None:
        """The sample as the model sees it: after the output mapper."""
        if self.reply is None or self.mapper is None:
            return self.reply
        replies = [self.reply.value, *[self.reply.merged] * bool(self.reply.others)]
        try:
            value, *others = (
                run_mapper(self.mapper, Scope({"response": each}, PRICING_TIME)) for each in replies
            )
        except CannotDetermine:
            return None
        return replace(self.reply, value=value, others=others, failures=())

    @property
    def is_sampled(self) -> bool:
        return self.output is not None and not self.output.is_from_schema

    @cached_property
    def cost(self) -> Cost:
        if self.output and self.is_sampled:
            return Cost.exactly(count_output(self.output.value))
        return self.context.scales.output(self.activity.action_name, self.mapper, self.context.file.path).cost

    @cached_property
    def shapes(self) -> list[Mapper]:
        """The mappers that decide the output's keys: its own, or those of the compound action it calls."""
        return [self.mapper] if self.mapper else returns_of(self.context, self.activity.action_name)

    @cached_property
    def parts(self) -> list[ReturnedPart]:
        """Of the compound action that it calls, if its output is just what that returns, key by key."""
        callee = self.context.catalog.compound_action(self.activity.action_name, self.context.file.path)
        has_keys = callee and not self.mapper and all(isinstance(each, Fields) for each in self.shapes)
        return list(returned_parts(self.context, callee)) if callee and has_keys else []

    @property
    def has_known_fields(self) -> bool:
        return self.output is not None or bool(self.shapes)

    @cached_property
    def paths(self) -> list[DataPath]:
        mapped = (keys for shape in self.shapes for keys, _ in sources(shape))
        return [*mapped, *(field_values(self.output.merged) if self.output else ())]

    @cached_property
    def names(self) -> list[str]:
        """By which a text may speak of it."""
        read = [member_prefix(each.path)[-1:] for each in self.readers if self.output is None]
        found = names_of(self.activity.output_key or "", self.activity.action_name, [*self.paths, *read])
        inner = (
            subject_of(each.step.action_name) for each in self.parts if each.step and each.step.action_name
        )
        return list(dict.fromkeys([*found, *inner]))

    @cached_property
    def mapped_for_the_model(self) -> list[DataPath]:
        """Fields that a mapper names one by one, and that no expression reads. Raw parts are not among them."""
        reads = [member_prefix(read.path) for read in self.readers]
        return list(
            dict.fromkeys(
                keys
                for shape in self.shapes
                for keys, part in field_mappers(shape)
                if keys
                and not any(keys[: len(path)] == path[: len(keys)] for path in reads)
                and not self.is_raw(keys, part)
            )
        )

    def is_raw(self, keys: DataPath, part: Mapper) -> bool:
        values = values_at(self.output.merged, keys) if self.output else []
        path = plain_path(part)
        return path == ("response",) or bool(path and any(isinstance(each, dict | list) for each in values))

    @cached_property
    def is_spread(self) -> bool:
        """Whether it holds citations or instructions, which keep their depth only if it is not nested."""
        return any(map(holds_reserved_key, self.shapes))

    @cached_property
    def top_keys(self) -> dict[str, bool]:
        """Keys that must keep their name and depth, each with whether it holds something reserved."""
        if not self.is_spread:
            return dict.fromkeys(self._reserved_in_reply(), True)
        keys: dict[str, bool] = {}
        for shape in self.shapes:
            if not isinstance(shape, Fields):
                raise CannotRewrite(
                    "an operator builds its citations or instructions, which would change depth"
                )
            for key, part in shape.fields.items():
                keys[key] = keys.get(key, False) or key in RESERVED_KEYS or holds_reserved_key(part)
        return keys

    def _reserved_in_reply(self) -> list[str]:
        if self.shapes and not (self.mapper and plain_path(self.mapper)):
            return []
        if self.output is None:
            return [key for key in CITATION_KEYS if {(key, "id"), (key, EACH, "id")}.intersection(self.keep)]
        value = self.output.merged
        return [
            *cited_keys(value),
            *(key for key in INSTRUCTION_KEYS if isinstance(value, dict) and key in value),
        ]


def holds_reserved_key(mapper: Mapper) -> bool:
    if isinstance(mapper, Operator) and mapper.name == "EVAL":
        return any(map(holds_reserved_key, mapper.arguments.values()))
    if isinstance(mapper, Operator) and mapper.name == "RENDER":
        return False
    if isinstance(mapper, Fields) and not RESERVED_KEYS.isdisjoint(mapper.fields):
        return True
    return any(map(holds_reserved_key, submappers(mapper)))
