"""What changing an output's mapper saves."""

from dataclasses import replace

from refactorer.expr.mappers import Mapper
from refactorer.model.compound import CompoundAction
from refactorer.model.process import Activity
from refactorer.outputs.sites import Site
from refactorer.tokens.savings import Saving
from refactorer.window.assumed import assumed_cost
from refactorer.window.scales import Weight, weigh


def replacement_saving(site: Site, new: Mapper) -> Saving:
    before, after = _weight(site, site.output_mapper), _weight(site, new)
    return Saving(
        before.cost, after.cost, "sampled" if before.basis == after.basis == "sampled" else "assumed"
    )


def _weight(site: Site, mapper: Mapper) -> Weight:
    scales = site.context.scales
    if isinstance(site.owner, Activity):
        return scales.output(site.name, mapper, site.context.file.path)
    if isinstance(site.unit, CompoundAction):
        weight = scales.returned_by(site.unit, mapper)
        is_measured = site.has_real_samples(mapper) and weight.cost.low == weight.cost.high
        return replace(weight, basis="sampled") if is_measured else weight
    sample, value = site.replies[0].sample, site.sampled(mapper)
    return (
        weigh(value[0], sample.is_from_schema)
        if sample and value
        else Weight(assumed_cost(mapper).capped(), "assumed")
    )
