"""An action's reply: its sample or, for a compound action, what it returns from the samples of its steps."""

import json
from dataclasses import replace
from pathlib import Path

from refactorer.expr.evaluator import Scope
from refactorer.expr.mappers import Mapper
from refactorer.expr.operators import run_mapper
from refactorer.expr.references import references
from refactorer.expr.values import CannotDetermine, Value
from refactorer.model.catalog import Catalog
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.model.samples import Sample, Samples

# `$TIME()` only has to give a number of the usual length for an output to be priced.
PRICING_TIME = 1_800_000_000
_DEEPEST_CALL = 3


def reply_of(action: str, caller: Path, catalog: Catalog, samples: Samples, depth: int = 0) -> Sample | None:
    callee = catalog.compound_action(action, caller) if depth < _DEEPEST_CALL else None
    mappers = return_mappers(callee) if callee else []
    returned = [returned_by(callee, each, catalog, samples, depth) for each in mappers if callee]
    found = sorted(
        filter(None, returned), key=lambda each: -len(json.dumps(each.value)) if len(mappers) > 1 else 0
    )
    if not found or len(found) < len(mappers):
        return samples.find(action, caller)
    others = [*found[0].others, *(value for each in found[1:] for value in (each.value, *each.others))]
    return replace(found[0], others=others, is_from_schema=any(each.is_from_schema for each in found))


def return_mappers(action: CompoundAction) -> list[Mapper]:
    return [
        step.mappers["output_mapper"] for step in walk_steps(action.steps) if "output_mapper" in step.mappers
    ]


def only_return(action: CompoundAction) -> Mapper | None:
    mappers = [
        step.mappers.get("output_mapper") for step in walk_steps(action.steps) if step.kind == "return"
    ]
    return mappers[0] if len(mappers) == 1 else None


def returned_by(
    action: CompoundAction, mapper: Mapper, catalog: Catalog, samples: Samples, depth: int = 0
) -> Sample | None:
    """What a mapper in its `return` gives. None unless each step that it reads has a sample."""
    path = action.document.path
    steps = {step.output_key: step for step in walk_steps(action.steps)}
    keys = {
        str(each.path[1])
        for each in references(mapper)
        if each.path[0] == "data" and each.path[1:2] and each.path[1] in steps
    }
    replies = {key: _output_of(action, steps[key], catalog, samples, depth) for key in keys}
    found = {key: reply for key, reply in replies.items() if reply}
    if len(found) < len(keys):
        return None

    def returned(values: dict[str, Value]) -> Value:
        return run_mapper(mapper, Scope({"data": values}, PRICING_TIME))

    try:
        value = returned({key: each.value for key, each in found.items()})
        has_others = any(each.others for each in found.values())
        others = [returned({key: each.merged for key, each in found.items()})] if has_others else []
    except CannotDetermine:
        return None
    return Sample(path, value, any(each.is_from_schema for each in found.values()), others)


def _output_of(
    action: CompoundAction, step: Step, catalog: Catalog, samples: Samples, depth: int
) -> Sample | None:
    """A loop gives one record for each turn, with the outputs of its steps."""
    path = action.document.path
    if not step.is_loop:
        return reply_of(step.action_name or "", path, catalog, samples, depth + 1)
    items = step.mappers.get("in")
    turns = (
        returned_by(action, items, catalog, samples, depth + 1) if items and depth < _DEEPEST_CALL else None
    )
    if turns is None or not isinstance(turns.value, list):
        return None
    inner = {
        each.output_key: _output_of(action, each, catalog, samples, depth)
        for each in step.branches[0].steps
        if each.output_key
    }
    found = {key: each for key, each in inner.items() if each}
    if len(found) < len(inner):
        return None
    record = {key: each.value for key, each in found.items()}
    return Sample(
        path, [record] * len(turns.value), any(each.is_from_schema for each in (turns, *found.values()))
    )
