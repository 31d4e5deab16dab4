"""What one output costs."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from refactorer.expr.evaluator import Scope
from refactorer.expr.mappers import (
    INSTRUCTION_KEYS,
    Fields,
    Mapper,
    is_only_instructions,
    literal_text,
    walk_mapper,
)
from refactorer.expr.operators import run_mapper
from refactorer.expr.references import references
from refactorer.expr.values import CannotDetermine, Value
from refactorer.fields.sources import plain_path
from refactorer.model.catalog import Catalog
from refactorer.model.compound import CompoundAction, walk_steps
from refactorer.model.replies import PRICING_TIME, reply_of, returned_by
from refactorer.model.samples import Sample, Samples
from refactorer.tokens.counting import PREVIEW_THRESHOLD, count_output, count_text
from refactorer.tokens.savings import ASSUMED_FIELD, ASSUMED_REPLY, Basis, Cost
from refactorer.window.assumed import assumed_cost, estimated, names_a_structure


@dataclass(frozen=True)
class Weight:
    cost: Cost
    basis: Basis
    overflow: str = ""  # what becomes of one over the threshold


_NOTHING = Weight(Cost(), "counted")
_DEEPEST_CALL = 5


@dataclass(frozen=True)
class Scales:
    """Every size of an output, in a finding or in the budget, comes from here."""

    catalog: Catalog
    samples: Samples
    depth: int = 0

    def output(self, action: str, mapper: Mapper | None, caller: Path) -> Weight:
        if mapper and is_only_instructions(mapper):
            # The model has to read the whole reply to follow them.
            texts = (
                literal_text(field) or ""
                for part in walk_mapper(mapper)
                if isinstance(part, Fields)
                for key, field in part.fields.items()
                if key in INSTRUCTION_KEYS
            )
            whole = self.output(action, None, caller)
            return replace(whole, cost=(whole.cost + Cost.exactly(sum(map(count_text, texts)))).capped())
        if reply := reply_of(action, caller, self.catalog, self.samples):
            with suppress(CannotDetermine):
                return weigh(_mapped(reply, mapper), reply.is_from_schema)
        callee = self.catalog.compound_action(action, caller) if self.depth < _DEEPEST_CALL else None
        whole = (
            replace(self, depth=self.depth + 1).returned(callee)
            if callee
            else Weight(ASSUMED_REPLY, "assumed")
        )
        if mapper is None or plain_path(mapper) == ("response",):
            return whole
        # Parts of a reply are together no larger than it is.
        cost, most = assumed_cost(mapper), max(whole.cost, ASSUMED_REPLY, key=lambda each: each.middle)
        return Weight(min(cost, most, key=lambda each: each.middle), "assumed")

    def returned(self, action: CompoundAction) -> Weight:
        """By its heaviest `return`. One that only notifies gives nothing."""
        steps = list(walk_steps(action.steps))
        if any(step.kind == "return" for step in steps):
            mappers = filter(None, (step.mappers.get("output_mapper") for step in steps))
            return max(
                (self.returned_by(action, each) for each in mappers),
                key=lambda each: each.cost.middle,
                default=_NOTHING,
            )
        if any(step.notifies for step in steps):
            return _NOTHING
        return Weight(ASSUMED_REPLY, "assumed")

    def returned_by(self, action: CompoundAction, mapper: Mapper) -> Weight:
        fields = mapper.fields if isinstance(mapper, Fields) else {"": mapper}
        keys = {step.output_key for step in walk_steps(action.steps)}
        values = {
            key: None
            if _echoes_a_structure(field, keys)
            else returned_by(action, field, self.catalog, self.samples)
            for key, field in fields.items()
        }
        known = {key: each.value for key, each in values.items() if each and not each.is_from_schema}
        if len(known) == len(fields):
            reads_an_input = any(
                each.path[0] == "data" and not keys.issuperset(each.path[1:2]) for each in references(mapper)
            )
            weight = weigh(known.get("", known))
            return replace(weight, basis="assumed") if reads_an_input else weight
        guessed = (
            estimated(example.value) if (example := values[key]) else self._guess(action, field, bool(key))
            for key, field in fields.items()
            if key not in known
        )
        return Weight(sum(guessed, Cost.exactly(count_output(known) if known else 0)).capped(), "assumed")

    def _guess(self, action: CompoundAction, mapper: Mapper, is_field: bool) -> Cost:
        path = plain_path(mapper) or ()
        step = next((each for each in walk_steps(action.steps) if ("data", each.output_key) == path), None)
        if step and step.action_name:
            return self.output(step.action_name, None, action.document.path).cost
        if step and step.kind == "script" and not names_a_structure(path[-1]):
            return ASSUMED_FIELD
        return assumed_cost(mapper, is_field)


def _echoes_a_structure(mapper: Mapper, output_keys: set[str | None]) -> bool:
    """No sample shows an input."""
    path = plain_path(mapper) or ()
    return len(path) == 2 and path[0] == "data" and path[1] not in output_keys and names_a_structure(path[1])


def _mapped(reply: Sample, mapper: Mapper | None) -> Value:
    if mapper is None:
        return reply.value
    # A pasted mapper may find its reply at `data`.
    has_response = any(each.path[0] == "response" for each in references(mapper))
    return run_mapper(mapper, Scope({"response" if has_response else "data": reply.value}, PRICING_TIME))


def weigh(value: Value, is_from_schema: bool = False) -> Weight:
    if is_from_schema:
        return Weight(estimated(value), "assumed")
    tokens = count_output(value)
    texts = value.values() if isinstance(value, dict) else [value]
    is_text = any(
        isinstance(each, str) and count_text(each, PREVIEW_THRESHOLD) >= PREVIEW_THRESHOLD
        for each in texts
        if tokens >= PREVIEW_THRESHOLD
    )
    overflow = "" if tokens < PREVIEW_THRESHOLD else "cut off" if is_text else "only a schema and a preview"
    return Weight(Cost.exactly(tokens), "sampled", overflow)
