"""The parts of a compound action's `return`, each with the step that it comes from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from refactorer.engine.rules import Context
from refactorer.english.words import singular, words
from refactorer.expr.errors import ExpressionError
from refactorer.expr.mappers import RESERVED_KEYS, Mapper
from refactorer.expr.projection import EACH, parse_field_paths, values_at
from refactorer.expr.tree import DataPath
from refactorer.fields.mentions import last_key
from refactorer.fields.sources import field_mappers, plain_path, sources
from refactorer.model.callees import call_writes
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.model.samples import Sample
from refactorer.outputs.answers import Choice, choice_for
from refactorer.outputs.relevance import is_mentioned, is_worth_trimming, may_hold_the_answer, receipt_of
from refactorer.outputs.surroundings import Surroundings

_WHOLE: list[DataPath] = [()]


@dataclass(eq=False)
class ReturnedPart:
    context: Context
    action: CompoundAction
    ending: Step
    keys: DataPath
    mapper: Mapper

    @cached_property
    def copied(self) -> list[DataPath]:
        """What it copies, each path from `data`."""
        return [path[1:] for _, path in sources(self.mapper) if path and path[0] == "data" and path[1:]]

    @cached_property
    def writers(self) -> frozenset[object]:
        reaching = self.context.steps_flow(self.action).scopes[self.ending].reaching
        return frozenset(writer for path in self.copied for writer in reaching.get(str(path[0]), ()))

    @property
    def step(self) -> Step | None:
        step = next(iter(self.writers), None)
        return step if isinstance(step, Step) and len(self.writers) == 1 else None

    @property
    def is_whole(self) -> bool:
        """All of a step's output, or of an input."""
        return (
            len(plain_path(self.mapper) or ()) == 2
            and bool(self.copied)
            and RESERVED_KEYS.isdisjoint(self.keys)
        )

    @property
    def is_an_echo(self) -> bool:
        """A list that the caller passed in."""
        name = words(str(self.copied[0][0]))[-1:] if self.is_whole else ()
        lists = (plain_path(step.mappers.get("in")) for step in walk_steps(self.action.steps))
        return (
            bool(name)
            and not self.writers
            and (singular(name[0]) != name[0] or plain_path(self.mapper) in lists)
        )

    @cached_property
    def sample(self) -> Sample | None:
        return self.context.sample(self.step.action_name) if self.step and self.step.action_name else None

    @cached_property
    def settled(self) -> list[DataPath] | None:
        """What the settings say to keep of its step's output. None if they say nothing."""
        return _kept_of(self.context, self.step) if self.step else None

    def as_settled(self) -> list[DataPath]:
        """What stays of it if only a `keep` or a `hide` may cut it."""
        return self.settled if self.settled is not None and self.is_whole else _WHOLE

    def needed(
        self, around: Surroundings, reads: Sequence[DataPath], may_be_last: bool, only_ids: bool
    ) -> list[DataPath]:
        """What the model needs of it. Expressions of the caller read it at `reads`."""
        step = self.step
        if self.is_an_echo:
            return []
        if not (self.is_whole and step):
            return _WHOLE * self._is_meant_for_the_model(around, bool(reads), only_ids)
        answer = self._answer(around) if only_ids else None
        if self.settled is not None or not (step.action_name and self.sample):
            return answer if answer is not None and self.settled is None else self.as_settled()
        if answer is not None and (choice := self.choice(around)) and choice.is_told:
            return answer
        inner = [
            read.path
            for read in self.context.steps_flow(self.action).readers(step)
            if read.owner is not self.ending
        ]
        key, every_read = last_key(self.keys), [*reads, *inner]
        if (
            not every_read
            or (may_be_last and self._is_last)
            or may_hold_the_answer(around, key, step.action_name, self.sample, every_read)
        ):
            return _WHOLE if answer is None else answer
        return (receipt_of(self.sample, only_ids) or _WHOLE) if self._writes else []

    def choice(self, around: Surroundings) -> Choice | None:
        name = self.step.action_name if self.step and self.is_whole and self.settled is None else None
        return choice_for(self.context, around, name) if name else None

    def _answer(self, around: Surroundings) -> list[DataPath] | None:
        """The answer's fields in it, if it is worth trimming to those. A loop gives a record for each turn."""
        if choice := self.choice(around):
            paths = choice.kept.under(())
            return paths if self.sample and is_worth_trimming(self.sample.value, paths) else None
        steps = self.step.branches[0].steps if self.step and self.step.is_loop else []
        choices = {
            str(each.output_key): choice_for(self.context, around, each.action_name or "") for each in steps
        }
        if not choices or not all(each and each.is_told for each in choices.values()):
            return None
        return [(EACH, key, *path) for key, each in choices.items() if each for path in each.kept.under(())]

    def _is_meant_for_the_model(self, around: Surroundings, is_read: bool, only_ids: bool) -> bool:
        """A field that is named stays, unless it was there for a reader, or is more of a write than its id."""
        inner = [path[1:] for path in self.copied]
        if any(path[: len(kept)] == kept[: len(path)] for path in inner for kept in self.settled or ()):
            return True
        if self.settled is not None:
            return not is_read
        tested = around.tested.get(self.step.action_name or "", ()) if self.step else ()
        if any(each[: len(path)] == path for each in tested for path in inner):
            return True
        if is_mentioned(around, (last_key(path) for path in (self.keys, *inner))):
            return True
        if self._writes and set(inner) <= set(receipt_of(self.sample, only_the_id=False)):
            return set(inner) <= set(receipt_of(self.sample, only_ids))
        return not is_read

    @property
    def _writes(self) -> bool:
        name = self.step.action_name if self.step else None
        return bool(name) and call_writes(name or "", self.action.document.path, self.context.catalog)

    @property
    def _is_last(self) -> bool:
        """Whether no call is sure to come between its step and the `return`."""
        steps = list(walk_steps(self.action.steps))
        later = steps[steps.index(self.step) + 1 : steps.index(self.ending)] if self.step else []
        around = {node.parent for node in self.ending.node.lineage()}
        return not any((each.action_name or each.is_loop) and each.node.parent in around for each in later)


def returned_parts(context: Context, action: CompoundAction) -> Iterator[ReturnedPart]:
    for step in walk_steps(action.steps):
        if mapper := step.mappers.get("output_mapper"):
            yield from (ReturnedPart(context, action, step, *each) for each in field_mappers(mapper))


def _kept_of(context: Context, step: Step) -> list[DataPath] | None:
    if step.is_loop:
        inner = {
            each.output_key: _kept_of(context, each)
            for each in walk_steps(step.branches[0].steps)
            if each.output_key
        }
        if not inner or None in inner.values():
            return None
        return [(EACH, key, *path) for key, paths in inner.items() for path in paths or ()]
    settings = context.settings.action(step.action_name or "")
    try:
        kept = [path for text in settings.keep or () for path in parse_field_paths(text)]
    except ExpressionError:
        return None
    sample = context.sample(step.action_name) if kept and step.action_name else None
    if sample and not any(values_at(sample.merged, path) for path in kept):
        return None
    return kept or ([] if settings.hide else None)
