"""The places where a mapper decides what the model sees: activities, returns and pasted fragments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from refactorer.engine.rules import Context
from refactorer.expr.errors import ExpressionError
from refactorer.expr.evaluator import Scope
from refactorer.expr.mappers import CITATION_KEYS, Mapper, expression
from refactorer.expr.operators import run_mapper
from refactorer.expr.printer import print_path
from refactorer.expr.projection import EACH, parse_field_paths, values_at
from refactorer.expr.references import references
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath, Name
from refactorer.expr.values import CannotDetermine, Value
from refactorer.fields.citations import cited_keys, identity_of
from refactorer.fields.mentions import last_key
from refactorer.fields.sources import plain_path, shown_parts
from refactorer.fields.trimming import LaterRead
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.model.directives import Directive
from refactorer.model.files import MapperFragment
from refactorer.model.process import Activity, Process
from refactorer.model.replies import PRICING_TIME
from refactorer.model.samples import Sample
from refactorer.outputs.readers import reads_of_activity, reads_of_callers
from refactorer.outputs.surroundings import Surroundings, around_activity, around_compound_action
from refactorer.source.nodes import Mapping, Node
from refactorer.workspace.risks import Reason, Risk
from refactorer.workspace.settings import ActionSettings


@dataclass(frozen=True)
class Reply:
    """An action's raw reply, where a site's mapper can read it."""

    root: DataPath
    action: str
    sample: Sample | None


@dataclass(eq=False)
class Site:
    context: Context
    unit: Process | CompoundAction | MapperFragment
    owner: Activity | Step | MapperFragment
    node: Node
    body: Mapping
    mapper: Mapper | None
    name: str  # the action whose output this is

    @cached_property
    def output_mapper(self) -> Mapper:
        return self.mapper or expression(Name("response"))

    @cached_property
    def replies(self) -> list[Reply]:
        """The latest first."""
        context = self.context
        if isinstance(self.owner, Activity):
            return [Reply(("response",), self.name, context.sample(self.name))]
        if isinstance(self.owner, MapperFragment):
            return [Reply(self._fragment_root[0], self.name, context.sample(self.name))]
        assert isinstance(self.unit, CompoundAction)
        scope = context.steps_flow(self.unit).scopes[self.owner]
        return [
            Reply(("data", step.output_key), step.action_name, context.sample(step.action_name))
            for step in reversed(list(walk_steps(self.unit.steps)))
            if step.action_name
            and step.output_key
            and scope.reaching.get(step.output_key) == frozenset({step})
        ]

    @cached_property
    def looped_replies(self) -> list[Reply]:
        """Those of the steps of a loop, which its own output holds once for each turn."""
        if not isinstance(self.unit, CompoundAction) or not isinstance(self.owner, Step):
            return []
        reaching = self.context.steps_flow(self.unit).scopes[self.owner].reaching
        loops = (
            each
            for each in walk_steps(self.unit.steps)
            if each.is_loop and reaching.get(each.output_key or "") == frozenset({each})
        )
        return [
            Reply(
                ("data", str(loop.output_key), EACH, step.output_key),
                step.action_name,
                self.context.sample(step.action_name),
            )
            for loop in loops
            for step in loop.branches[0].steps
            if step.action_name and step.output_key
        ]

    @property
    def assumption(self) -> str:
        """For a fragment, where its reply was taken to be."""
        if not isinstance(self.owner, MapperFragment):
            return ""
        root, reason = self._fragment_root
        return f"The sample is assumed to be at `{print_path(root)}`, {reason}."

    @property
    def fragment_root(self) -> DataPath:
        return self._fragment_root[0] if isinstance(self.owner, MapperFragment) else ()

    @cached_property
    def surroundings(self) -> Surroundings:
        if isinstance(self.unit, Process) and isinstance(self.owner, Activity):
            return around_activity(self.context, self.unit, self.owner)
        return (
            around_compound_action(self.context, self.unit)
            if isinstance(self.unit, CompoundAction)
            else Surroundings()
        )

    @property
    def doubts(self) -> list[Reason]:
        """Readers that may exist, and were not seen. Those among a compound action's callers are the verifier's to find."""
        return self.context.companions(self.unit).doubts if isinstance(self.unit, Process) else []

    def doubts_about_text_at(self, keys: DataPath) -> Iterator[Reason]:
        """For a fix that turns this text into structure."""
        name = last_key(keys) or (self.owner.output_key if isinstance(self.owner, Activity) else None) or ""
        if any(
            text.names(name) for text in Surroundings(instructions=self.surroundings.instructions).texts()
        ):
            yield Reason(
                Risk.unread_text, f"an instruction mentions `{name}`, and may ask for that text as it is"
            )

    def reads_under(self, keys: DataPath) -> list[LaterRead]:
        """Each with its path from these keys."""
        reads = (read for read in self.later_reads if read.path[: len(keys)] == keys[: len(read.path)])
        inside = (read for read in reads if len(read.path) >= len(keys) or read.kind == "value")
        return [replace(read, path=read.path[len(keys) :]) for read in inside]

    def citation_reads(self, keys: DataPath, source: DataPath, wanted: Sequence[DataPath]) -> list[LaterRead]:
        """What must stay of the raw part at `keys`, so that the wanted records stay citations."""
        found = []
        for key in CITATION_KEYS:
            lead = () if keys else (key,)
            inside = [path[len(lead) :] for path in wanted if path[: len(lead)] == lead]
            if keys not in ((), (key,)) or not inside or () in inside:
                continue
            values = self.sampled_at((*source, *lead))
            is_named = any(path in (("id",), (EACH, "id")) for path in inside)
            if cited_keys({key: values[0]}) if values else (keys or is_named):
                identity = identity_of(
                    values[0] if values else None,
                    is_list=not isinstance(inside[0][0], str) or inside[0][0] == EACH,
                )
                found += [LaterRead((*lead, *path), "its citation") for path in identity]
        return found

    @cached_property
    def _fragment_root(self) -> tuple[DataPath, str]:
        sample = self.context.sample(self.name)
        paths = [each.path for each in references(self.output_mapper) if each.path[0] in ("data", "response")]
        for length in (1, 2, 3):
            for path in paths if self.mapper and sample else ():
                assert sample is not None
                if len(path) > length and values_at(sample.merged, path[length:]):
                    return path[:length], "as the expressions beside it are"
        if paths and self.mapper:
            # In `data.rows`, beside a sample that is a list, `rows` can only be the reply's own key.
            is_under_key = paths[0][0] == "data" and sample is not None and isinstance(sample.value, list)
            return paths[0][: 2 if is_under_key else 1], "as the expressions beside it are"
        if root := self.context.options.fragment_root:
            return root, "as `--root` says"
        return ("data",), "since nothing says otherwise; `--root response` is for an activity's mapper"

    def reply_at(self, path: DataPath) -> Reply | None:
        return next(
            (each for each in (*self.replies, *self.looped_replies) if path[: len(each.root)] == each.root),
            None,
        )

    def sampled_at(self, path: DataPath) -> list[Value]:
        reply = self.reply_at(path)
        return values_at(reply.sample.merged, path[len(reply.root) :]) if reply and reply.sample else []

    def has_real_samples(self, mapper: Mapper) -> bool:
        """Whether each reply that the mapper reads was saved, and it reads one."""
        replies = [reply for each in references(mapper) if (reply := self.reply_at(each.path))]
        return bool(replies) and all(each.sample and not each.sample.is_from_schema for each in replies)

    def sampled(self, mapper: Mapper) -> tuple[Value] | None:
        """What the mapper gives on the samples."""
        names: dict[str, Value] = {}
        for reply in self.replies:
            holder = names
            for step in reply.root[:-1]:
                holder = holder.setdefault(str(step), {})
            holder[str(reply.root[-1])] = reply.sample.value if reply.sample else None
        try:
            return (run_mapper(mapper, Scope(names, PRICING_TIME)),)
        except CannotDetermine:
            return None

    @cached_property
    def later_reads(self) -> Sequence[LaterRead]:
        """What expressions read of this output. Raises `CannotRewrite` if that cannot be told."""
        if isinstance(self.owner, Activity):
            assert isinstance(self.unit, Process)
            return reads_of_activity(self.context, self.unit, self.owner)
        return reads_of_callers(self.context, self.name) if isinstance(self.owner, Step) else []

    def refuse_if_read(self, keys: DataPath) -> None:
        """Raises `CannotRewrite` if a later expression gets what is under these keys."""
        for read in self.later_reads:
            if all(
                step == key or key == EACH or isinstance(step, int)
                for step, key in zip(read.path, keys, strict=False)
            ):
                raise CannotRewrite(f"{read.place} reads it as it is now. Change that first")

    @cached_property
    def keep_directives(self) -> list[Directive]:
        """Its own `keep` and `hide`."""
        return [
            each for each in self.context.file.directives.within(self.node) if each.kind in ("keep", "hide")
        ]

    @cached_property
    def step_directives(self) -> dict[str, list[Directive]]:
        """By output key, those of the steps whose whole reply this passes on, if it is their only `return`."""
        steps = list(walk_steps(self.unit.steps)) if isinstance(self.unit, CompoundAction) else []
        if self.keep_directives or sum(step.kind == "return" for step in steps) != 1:
            return {}
        passed = {str(reply.root[-1]) for _, reply in self._whole_replies()}
        within = self.context.file.directives.within
        return {
            str(step.output_key): [
                each for each in within(step.node) if each.kind in ("keep", "hide") and not each.problem
            ]
            for step in steps
            if step.action_name and step.output_key in passed
        }

    @cached_property
    def hidden(self) -> list[DataPath]:
        """The keys of the output that a `hide` is about. The empty path is all of it."""
        if _hides(self.keep_directives, self.context.settings.action(self.name)):
            return [()]
        return [
            keys
            for keys, reply in self._whole_replies()
            if _hides(
                self.step_directives.get(str(reply.root[-1]), ()), self.context.settings.action(reply.action)
            )
        ]

    @cached_property
    def keep(self) -> list[DataPath]:
        if any(each.problem for each in self.keep_directives):
            raise CannotRewrite("its directive cannot be followed. Correct that first")
        paths = [path for directive in self.keep_directives for path in directive.paths]
        setting = self.context.settings.action(self.name).keep
        if self.hidden == [()]:
            return []
        try:
            paths = paths or [path for text in setting or () for path in parse_field_paths(text)]
            return paths or list(self._kept_of_steps())
        except ExpressionError as error:
            raise CannotRewrite(f"its `keep` setting cannot be read: {error.message}") from error

    def _kept_of_steps(self) -> Iterator[DataPath]:
        for keys, reply in self._whole_replies():
            paths = [
                path for each in self.step_directives.get(str(reply.root[-1]), ()) for path in each.paths
            ]
            setting = self.context.settings.action(reply.action).keep or ()
            if keys not in self.hidden:
                yield from (
                    (*keys, *path)
                    for path in paths or [each for text in setting for each in parse_field_paths(text)]
                )

    def _whole_replies(self) -> Iterator[tuple[DataPath, Reply]]:
        """Those that a `return` passes on, each with its keys."""
        for keys, part in shown_parts(self.output_mapper) if isinstance(self.owner, Step) else ():
            yield from (
                (keys, each) for each in self.replies if each.root == plain_path(part) and EACH not in keys
            )


def _hides(directives: Sequence[Directive], settings: ActionSettings) -> bool:
    return all(each.kind == "hide" for each in directives) if directives else settings.hide


def sites(context: Context) -> Iterator[Site]:
    for unit in context.file.units:
        if isinstance(unit, Process):
            for each in unit.activities():
                if each.waits:
                    yield Site(
                        context, unit, each, each.node, each.body, each.output_mapper, each.action_name
                    )
        elif isinstance(unit, CompoundAction):
            for step in walk_steps(unit.steps):
                if step.kind == "return" and step.body and (mapper := step.mappers.get("output_mapper")):
                    yield Site(context, unit, step, step.node, step.body, mapper, unit.name)
        elif unit.mapper:
            yield Site(context, unit, unit, unit.node, unit.node, unit.mapper, context.file.path.stem)
