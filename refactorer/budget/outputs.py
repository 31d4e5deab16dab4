"""What one output costs."""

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
from refactorer.model.catalog import Catalog
from refactorer.model.compound import CompoundAction, walk_steps
from refactorer.model.replies import PRICING_TIME, reply_of, returned_by
from refactorer.model.samples import Sample, Samples
from refactorer.tokens.assumed import assumed_cost
from refactorer.tokens.counting import PREVIEW_THRESHOLD, count_output, count_text
from refactorer.tokens.savings import ASSUMED_REPLY, Basis, Cost


@dataclass(frozen=True)
class Weight:
    cost: Cost
    basis: Basis
    overflow: str = ""  # what becomes of one over the threshold


@dataclass(frozen=True)
class Scales:
    catalog: Catalog
    samples: Samples

    def output(self, action: str, mapper: Mapper | None, caller: Path) -> Weight:
        reply = reply_of(action, caller, self.catalog, self.samples)
        reply = None if reply and reply.is_from_schema else reply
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
            return Weight(
                (whole.cost + Cost.exactly(sum(map(count_text, texts)))).capped(), whole.basis, whole.overflow
            )
        if reply:
            try:
                return _weigh(_mapped(reply, mapper))
            except CannotDetermine:
                pass
        if mapper is None and (callee := self.catalog.compound_action(action, caller)):
            return self.returned(callee)
        return Weight(assumed_cost(mapper).capped(), "assumed")

    def returned(self, action: CompoundAction) -> Weight:
        """By its heaviest `return`."""
        mappers = (step.mappers.get("output_mapper") for step in walk_steps(action.steps))
        weights = (self._return(action, mapper) for mapper in mappers if mapper)
        return max(weights, key=lambda each: each.cost.middle, default=Weight(ASSUMED_REPLY, "assumed"))

    def _return(self, action: CompoundAction, mapper: Mapper) -> Weight:
        fields = mapper.fields if isinstance(mapper, Fields) else {"": mapper}
        values = {
            key: returned_by(action, field, self.catalog, self.samples) for key, field in fields.items()
        }
        known = {key: each.value for key, each in values.items() if each and not each.is_from_schema}
        if len(known) == len(fields):
            keys = {step.output_key for step in walk_steps(action.steps)}
            reads_an_input = any(
                each.path[0] == "data" and not keys.issuperset(each.path[1:2]) for each in references(mapper)
            )
            weight = _weigh(known.get("", known))
            return replace(weight, basis="assumed") if reads_an_input else weight
        guessed = (
            assumed_cost(field, is_field=bool(key)) for key, field in fields.items() if key not in known
        )
        return Weight(sum(guessed, Cost.exactly(count_output(known) if known else 0)).capped(), "assumed")


def _mapped(reply: Sample, mapper: Mapper | None) -> Value:
    if mapper is None:
        return reply.value
    # A pasted mapper may find its reply at `data`.
    has_response = any(each.path[0] == "response" for each in references(mapper))
    return run_mapper(mapper, Scope({"response" if has_response else "data": reply.value}, PRICING_TIME))


def _weigh(value: Value) -> Weight:
    tokens = count_output(value)
    texts = value.values() if isinstance(value, dict) else [value]
    is_text = any(
        isinstance(each, str) and count_text(each, PREVIEW_THRESHOLD) >= PREVIEW_THRESHOLD
        for each in texts
        if tokens >= PREVIEW_THRESHOLD
    )
    overflow = "" if tokens < PREVIEW_THRESHOLD else "cut off" if is_text else "only a schema and a preview"
    return Weight(Cost.exactly(tokens), "sampled", overflow)
