"""Trims a raw reply that only expressions read, and of which no text speaks."""

from collections.abc import Iterator

from refactorer.engine.rules import Fix
from refactorer.english.words import listed
from refactorer.expr.mappers import INSTRUCTION_KEYS, Fields
from refactorer.expr.projection import print_field_path
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath
from refactorer.fields.citations import cited_keys
from refactorer.fields.sources import plain_path
from refactorer.model.callees import call_writes
from refactorer.model.compound import CompoundAction
from refactorer.model.process import Activity, Process
from refactorer.outputs.narrowing import Narrowing
from refactorer.outputs.pricing import replacement_saving
from refactorer.outputs.relevance import WORTH_A_RISK, may_hold_the_answer, receipt_of
from refactorer.outputs.returned import returned_parts
from refactorer.outputs.sites import Site
from refactorer.verify.claims import Projection
from refactorer.verify.failures import can_fail_apart_from
from refactorer.workspace.risks import Reason, Risk

from .fix import rewritten


def plumbing_fix(site: Site) -> Fix | None:
    narrowing = Narrowing(site)
    try:
        for keys, wanted in _plumbing(site):
            _trim(narrowing, keys, wanted)
    except CannotRewrite:
        return None
    if not narrowing.trims:
        return None
    after, edits = rewritten(site, narrowing)
    saving = replacement_saving(site, site.output_mapper, after, is_reshaped=True)
    if saving.saved < WORTH_A_RISK:
        return None
    names = listed([f"`{print_field_path(keys) or site.name}`" for keys in narrowing.trims])
    reason = Reason(Risk.hides_fields, f"no text speaks of {names}, but the model might have used what goes")
    return Fix(
        title=f"Give the model no more of {names} than expressions need",
        edits=edits,
        saving=saving,
        risks=[reason, *site.doubts],
        claims=[Projection(site.node, narrowing.trims, needs=narrowing.needs)],
    )


def _plumbing(site: Site) -> Iterator[tuple[DataPath, list[DataPath]]]:
    """The keys of each such part of the output, with what the model still needs of it."""
    context, unit, owner = site.context, site.unit, site.owner
    if any(slot.always_infers for slot in site.surroundings.later_slots) or any(
        node.name in INSTRUCTION_KEYS for node in site.node.walk()
    ):
        return
    if (
        isinstance(unit, CompoundAction)
        and context.catalog.callers(unit.name)
        and isinstance(site.mapper, Fields)
    ):
        for part in (
            each
            for each in returned_parts(context, unit)
            if each.ending is owner and each.is_whole and len(each.keys) == 1
        ):
            reads = [read.path for read in site.reads_under(part.keys)]
            if () not in reads and () not in (
                wanted := part.needed(site.surroundings, reads, may_be_last=True, only_ids=True)
            ):
                yield part.keys, wanted
    elif isinstance(unit, Process) and isinstance(owner, Activity) and not unit.is_fragment:
        reads, sample = [read.path for read in site.later_reads], context.sample(site.name)
        source = plain_path(site.output_mapper)
        is_raw = (
            source
            and source[0] == "response"
            and not context.catalog.compound_action(site.name, context.file.path)
        )
        if not (is_raw and reads and sample) or owner in context.flow(unit).may_come_last:
            return
        if cited_keys(next(iter(site.sampled_at(source or ())), None)) or may_hold_the_answer(
            site.surroundings, owner.output_key or "", site.name, sample, reads
        ):
            return
        if not call_writes(site.name, context.file.path, context.catalog):
            yield (), []
        elif source == ("response",) and (receipt := receipt_of(sample, only_the_id=True)):
            yield (), receipt


def _trim(narrowing: Narrowing, keys: DataPath, wanted: list[DataPath]) -> None:
    site = narrowing.site
    part = (
        site.output_mapper.fields[str(keys[0])]
        if keys and isinstance(site.output_mapper, Fields)
        else site.output_mapper
    )
    source = plain_path(part) or ()
    if keys and not (wanted or site.reads_under(keys) or can_fail_apart_from(part)):
        narrowing.dropped[str(keys[0])] = part
        narrowing.trims.append(keys)
    else:
        narrowing.narrow(keys, part, source, wanted)
        narrowing.needs += ((*source, *path) for path in wanted)
