"""An action's reply: its sample or, for a compound action, what it returns from the samples of its steps."""

from pathlib import Path

from refactorer.expr.evaluator import Scope
from refactorer.expr.mappers import Mapper
from refactorer.expr.operators import run_mapper
from refactorer.expr.references import references
from refactorer.expr.values import CannotDetermine, Value
from refactorer.model.catalog import Catalog
from refactorer.model.compound import CompoundAction, walk_steps
from refactorer.model.samples import Sample, Samples

# `$TIME()` only has to give a number of the usual length for an output to be priced.
PRICING_TIME = 1_800_000_000
_DEEPEST_CALL = 3


def reply_of(action: str, caller: Path, catalog: Catalog, samples: Samples, depth: int = 0) -> Sample | None:
    callee = catalog.compound_action(action, caller) if depth < _DEEPEST_CALL else None
    mapper = only_return(callee) if callee else None
    returned = returned_by(callee, mapper, catalog, samples, depth) if callee and mapper else None
    return returned or samples.find(action, caller)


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
    replies = {key: reply_of(steps[key].action_name or "", path, catalog, samples, depth + 1) for key in keys}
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
