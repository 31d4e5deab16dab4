"""Writes the chosen fields where the instruction stood."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorer.engine.rules import Fix
from refactorer.english.instructions.instruction import Instruction
from refactorer.english.words import counted, listed
from refactorer.expr.mappers import (
    CITATION_KEYS,
    Fields,
    Mapper,
    expression,
    is_only_instructions,
    literal_text,
    to_draft,
)
from refactorer.expr.projection import EACH, before_each
from refactorer.expr.references import references
from refactorer.expr.replacing import with_parts
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath, Text
from refactorer.fields.trimming import LaterRead, picked, whole_list
from refactorer.model.process import Activity
from refactorer.outputs.sites import Site, plain_path, shown_parts
from refactorer.source.edits import Edit, Insert, Remove, Set
from refactorer.tokens.assumed import assumed_cost
from refactorer.tokens.counting import PREVIEW_THRESHOLD, count_output, count_text
from refactorer.tokens.savings import ASSUMED_REPLY, Cost, Saving
from refactorer.verify.differences import Aspect, intent

from .choice import Choice


def selection_fix(
    site: Site, keys: DataPath, holder: Fields, instruction: Instruction, choices: Sequence[Choice]
) -> Fix:
    """`keys` lead to the instruction, which `holder` holds. Raises `CannotRewrite`."""
    site.refuse_if_read(keys)
    key, old = str(keys[-1]), holder.fields[str(keys[-1])]
    assert old.node is not None
    wanted = [(*choice.reply.root, *path) for choice in choices for path in choice.paths]
    narrowed, wanted = _narrow_raw_parts(site, wanted, choices)
    added = _new_fields(site, keys[:-1], holder, wanted, choices)
    rest = {key: expression(Text(" ".join(instruction.rest.split())))} if instruction.rest else {}
    edits: list[Edit] = [Set(part.node, to_draft(new)) for part, new in narrowed.items() if part.node]
    edits += [directive.removal for directive in site.keep_directives]
    edits += [
        Remove(old.node),
        *(Insert(old.node, to_draft(new), name) for name, new in {**added, **rest}.items()),
    ]
    others = {name: with_parts(each, narrowed) for name, each in holder.fields.items() if name != key}
    if not (others or added or rest):
        raise CannotRewrite("the mapper gives these fields already. Remove the instruction by hand")
    after = with_parts(site.output_mapper, {**narrowed, holder: Fields({**others, **added, **rest})})
    count = sum(len(choice.paths) for choice in choices)
    return Fix(
        title=f"Map {counted(count, 'field')} directly"
        if count
        else "Drop the selection, which the mapper makes already",
        edits=edits,
        saving=_saving(site, choices, literal_text(old) or "", after),
        notes=list(_notes(site, instruction, choices)),
        intends=intent(Aspect.hidden, Aspect.shown, of=site.name),
    )


def _narrow_raw_parts(
    site: Site, wanted: list[DataPath], choices: Sequence[Choice]
) -> tuple[dict[Mapper, Mapper], list[DataPath]]:
    """A sibling that passes the record on raw is cut down to the selection. Also gives what is still unmapped."""
    narrowed: dict[Mapper, Mapper] = {}
    unmapped = list(wanted)
    for keys, part in shown_parts(site.output_mapper):
        if isinstance(part, Fields) or EACH in keys:
            continue
        source = plain_path(part)
        if source is None:
            _refuse_if_computed_from(part, keys, wanted)
            continue
        inside = [path[len(source) :] for path in wanted if path[: len(source)] == source]
        unmapped = [path for path in unmapped if path[: len(source)] != source]
        if not inside or () in inside:
            continue
        reads = [
            replace(read, path=read.path[len(keys) :])
            for read in site.later_reads
            if read.path[: len(keys)] == keys[: len(read.path)]
        ]
        if keys[-1] in CITATION_KEYS:
            each = (EACH,) if inside[0][0] == EACH else ()
            cited = ((*each, name) for name in ("id", "friendly_id"))
            reads += [LaterRead(path, "its citation") for path in cited if site.sampled_at((*source, *path))]
        base = next(
            (c.reply.root + c.record for c in choices if source[: len(c.reply.root)] == c.reply.root), ()
        )
        is_list = inside[0][0] == EACH
        narrowed[part] = (
            whole_list(source, inside, reads)
            if is_list
            else Fields(picked(source, inside, reads, base=base[len(source) :]))
        )
    return narrowed, unmapped


def _refuse_if_computed_from(part: Mapper, keys: DataPath, wanted: Sequence[DataPath]) -> None:
    """Mapping the raw list beside a filtered one would show the model records that the builder left out."""
    for reference in references(part):
        source = reference.path
        if not reference.count_span and any(
            len(path) > len(source) and before_each(path)[: len(source)] == source for path in wanted
        ):
            raise CannotRewrite(
                f"`{keys[-1]}` beside it is worked out from the same data. Pick the fields there, by hand"
            )


def _new_fields(
    site: Site, keys: DataPath, holder: Fields, wanted: Sequence[DataPath], choices: Sequence[Choice]
) -> dict[str, Mapper]:
    passes_through = isinstance(site.owner, Activity) and is_only_instructions(site.output_mapper)
    reads = [read for read in site.later_reads if read.path[: len(keys)] == keys]
    if passes_through and keys and (outside := [read for read in site.later_reads if read not in reads]):
        raise CannotRewrite(
            f"{outside[0].place} reads a field that this mapper does not give. Map that field first"
        )
    # A name that something reads gives null now, and must not come to give a field by accident.
    taken = {*holder.fields, *(str(read.path[len(keys)]) for read in reads if len(read.path) > len(keys))}
    added: dict[str, Mapper] = {}
    for choice in choices:
        root = choice.reply.root
        paths = [path[len(root) :] for path in wanted if path[: len(root)] == root]
        added |= picked(
            root, paths, reads if passes_through and not keys else (), {*taken, *added}, choice.record
        )
    return added


def _saving(site: Site, choices: Sequence[Choice], text: str, after: Mapper) -> Saving:
    samples = [choice.reply.sample for choice in choices if choice.reply.sample]
    value = site.sampled(after)
    if value is None or any(sample.is_from_schema for sample in samples):
        return Saving(ASSUMED_REPLY + Cost.exactly(count_text(text)), assumed_cost(after).capped(), "assumed")
    old = site.sampled(site.output_mapper)
    read = sum(count_output(sample.value) for sample in samples) + count_text(text)
    before = max(read, count_output(old[0]) if old else 0)
    return Saving(
        Cost.exactly(min(before, PREVIEW_THRESHOLD)), Cost.exactly(count_output(value[0])), "sampled"
    )


def _notes(site: Site, instruction: Instruction, choices: Sequence[Choice]) -> Iterator[str]:
    if explanations := [each for choice in choices for each in choice.explanations]:
        yield f"{listed(explanations)}."
    if any(selection.excludes for selection in instruction.selections) and not site.keep:
        yield "“Everything” is taken as the sample's fields: add any that only other replies have."
    if site.assumption:
        yield site.assumption
