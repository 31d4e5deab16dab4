"""Trims raw parts to the answer's fields, where the builder has not said what to keep."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from refactorer.engine.rules import Fix
from refactorer.english.words import listed
from refactorer.expr.mappers import INSTRUCTION_KEYS, Fields, Mapper
from refactorer.expr.projection import EACH, print_field_path
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath
from refactorer.fields.citations import cited_keys
from refactorer.fields.sources import plain_path
from refactorer.model.callees import call_writes
from refactorer.model.compound import CompoundAction
from refactorer.model.process import Activity, Process
from refactorer.outputs.answers import Choice, choice_for
from refactorer.outputs.explaining import explained
from refactorer.outputs.narrowing import Narrowing
from refactorer.outputs.pricing import replacement_saving
from refactorer.outputs.relevance import WORTH_A_RISK, is_worth_trimming, may_hold_the_answer, receipt_of
from refactorer.outputs.returned import returned_parts
from refactorer.outputs.sites import Site
from refactorer.verify.claims import Projection
from refactorer.verify.failures import can_fail_apart_from
from refactorer.workspace.risks import Reason, Risk

from .fix import rewritten
from .parts import raw_parts


@dataclass(frozen=True)
class _Trim:
    keys: DataPath  # of the part, in the output
    mapper: Mapper
    source: DataPath
    wanted: list[DataPath]
    action: str = ""
    choice: Choice | None = None  # none for plumbing


def trimming_fix(site: Site) -> Fix | None:
    narrowing, made = Narrowing(site), []
    try:
        trims = {each.keys: each for each in (*_answers(site), *_plumbing(site))}
    except CannotRewrite:
        return None
    for trim in trims.values():
        with suppress(CannotRewrite):
            _carry_out(narrowing, trim)
            made += [trim] * (trim.keys in narrowing.trims)
    if not made:
        return None
    after, edits = rewritten(site, narrowing)
    saving = replacement_saving(site, after)
    if saving.saved < WORTH_A_RISK:
        return None
    names = listed(
        [
            f"`{print_field_path(each.keys).removeprefix('[]').removeprefix('.') or site.name}`"
            for each in made
        ]
    )
    choices = {each.action: each.choice for each in made if each.choice}
    is_noise = any(not each.is_told for each in choices.values())
    return Fix(
        title=f"Leave the noise out of {names}"
        if is_noise
        else f"Trim {names} to what {'the answer needs' if choices else 'expressions need'}",
        edits=edits,
        saving=saving,
        risks=[
            Reason(
                Risk.hides_fields, "the model might have used a field that goes, or one that the sample lacks"
            ),
            *dict.fromkeys(doubt for each in choices.values() for doubt in each.doubts()),
            *site.doubts,
        ],
        notes=[
            note for action, choice in choices.items() for note in explained(site.context, action, choice)
        ],
        claims=[
            Projection(site.node, narrowing.trims, needs=narrowing.needs, fragment_root=site.fragment_root)
        ],
    )


def _answers(site: Site) -> Iterator[_Trim]:
    for part in raw_parts(site, in_lists=True):
        choice = choice_for(site.context, site.surroundings, part.reply.action)
        if choice is None or site.context.settings.action(part.reply.action).keep:
            continue
        wanted = choice.kept.under(part.source[len(part.reply.root) :])
        is_read = EACH in part.keys and site.reads_under(part.keys[: part.keys.index(EACH)])
        # A part that is named and is all noise was put there on purpose.
        is_on_purpose = not wanted and (not choice.is_told or EACH in part.keys or len(part.keys) > 1)
        sample = site.sampled_at(part.source)
        if not (is_read or is_on_purpose) and is_worth_trimming(
            sample, [(EACH, *each) if each else () for each in wanted]
        ):
            yield _Trim(part.keys, part.mapper, part.source, wanted, part.reply.action, choice)


def _plumbing(site: Site) -> Iterator[_Trim]:
    """The parts of which no text speaks, and which expressions read."""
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
        for part in returned_parts(context, unit):
            if part.ending is owner and part.is_whole and len(part.keys) == 1:
                reads = [read.path for read in site.reads_under(part.keys)]
                wanted = part.needed(site.surroundings, reads, may_be_last=True, only_ids=True)
                choice = part.choice(site.surroundings)
                is_the_answer = choice is not None and wanted == choice.kept.under(())
                if () not in (*reads, *wanted) and not is_the_answer:
                    yield _Trim(part.keys, part.mapper, plain_path(part.mapper) or (), wanted)
    elif isinstance(unit, Process) and isinstance(owner, Activity) and not unit.is_fragment:
        reads, sample = [read.path for read in site.later_reads], context.sample(site.name)
        source = plain_path(site.output_mapper) or ()
        is_raw = source[:1] == ("response",) and not context.catalog.compound_action(
            site.name, context.file.path
        )
        if not (is_raw and reads and sample) or owner in context.flow(unit).may_come_last:
            return
        if cited_keys(next(iter(site.sampled_at(source)), None)) or may_hold_the_answer(
            site.surroundings, owner.output_key or "", site.name, sample, reads
        ):
            return
        if not call_writes(site.name, context.file.path, context.catalog):
            yield _Trim((), site.output_mapper, source, [])
        elif source == ("response",) and (receipt := receipt_of(sample, only_the_id=True)):
            yield _Trim((), site.output_mapper, source, receipt)


def _carry_out(narrowing: Narrowing, trim: _Trim) -> None:
    keys, is_read = trim.keys, EACH not in trim.keys and narrowing.site.reads_under(trim.keys)
    if len(keys) == 1 and not (trim.wanted or is_read or can_fail_apart_from(trim.mapper)):
        narrowing.dropped[str(keys[0])] = trim.mapper
        narrowing.trims.append(keys)
    elif EACH in keys or (trim.choice and not trim.choice.is_told):
        narrowing.trim_noise(keys, trim.mapper, trim.source, trim.wanted)
    else:
        narrowing.narrow(keys, trim.mapper, trim.source, trim.wanted)
        narrowing.needs += ((*trim.source, *path) for path in trim.wanted)
