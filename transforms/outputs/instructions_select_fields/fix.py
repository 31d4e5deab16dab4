"""Writes the chosen fields where the instruction stood."""

from collections.abc import Iterator, Sequence

from refactorer.engine.rules import Fix
from refactorer.english.instructions import Instruction
from refactorer.english.words import counted, listed, words
from refactorer.expr.mappers import (
    INSTRUCTION_KEYS,
    Fields,
    Mapper,
    expression,
    is_only_instructions,
    literal_text,
    to_draft,
)
from refactorer.expr.projection import EACH, before_each, outermost, print_field_path
from refactorer.expr.references import references
from refactorer.expr.replacing import with_parts
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath, Text
from refactorer.fields.identity import IDENTITY_WORDS
from refactorer.fields.sources import keys_for, plain_path, shown_parts, sources
from refactorer.fields.trimming import picked
from refactorer.model.process import Activity
from refactorer.outputs.narrowing import Narrowing
from refactorer.outputs.pricing import replacement_saving
from refactorer.outputs.sites import Site
from refactorer.source.edits import Edit, Insert, Remove, Set
from refactorer.tokens.counting import PREVIEW_THRESHOLD, count_output, count_text
from refactorer.tokens.savings import Cost, Saving
from refactorer.verify.claims import Projection
from refactorer.window.scales import weigh

from .choice import Choice


def selection_fix(
    site: Site, keys: DataPath, holder: Fields, instruction: Instruction, choices: Sequence[Choice]
) -> Fix | None:
    """`keys` lead to the instruction, which `holder` holds. Raises `CannotRewrite`."""
    site.refuse_if_read(keys)
    key, old = str(keys[-1]), holder.fields[str(keys[-1])]
    assert old.node is not None
    selected = [(*choice.reply.root, *path) for choice in choices for path in choice.paths]
    needed = [(*choice.reply.root, *path) for choice in choices for path in choice.needed]
    tested = (
        (*each.reply.root, *path)
        for each in choices
        for path in site.surroundings.tested.get(each.reply.action, ())
    )
    is_open = is_only_instructions(site.output_mapper)
    visible = (path for path in tested if is_open or keys_for(site.output_mapper, path) is not None)
    needed += (
        path
        for path in visible
        if not site.keep and not any(path[: len(each)] == each for each in (*selected, *needed))
    )
    narrowing = Narrowing(site)
    unmapped = _narrow_raw_parts(narrowing, [*selected, *needed], choices)
    added = _new_fields(narrowing, keys[:-1], holder, unmapped, choices)
    fields = {**{name: with_parts(each, narrowing.new) for name, each in holder.fields.items()}, **added}
    after = with_parts(site.output_mapper, {**narrowing.new, holder: Fields(fields)})
    edits: list[Edit] = [Set(part.node, to_draft(new)) for part, new in narrowing.new.items() if part.node]
    edits += [Remove(part.node) for part in narrowing.dropped.values() if part.node]
    # The words that select may only go if the mapper now does what they said.
    is_carried = bool(site.keep) or not _shows_more(after, selected, keys[:-1])
    if is_carried and instruction.selecting:
        del fields[key]
        added |= {key: expression(Text(" ".join(instruction.rest.split())))} if instruction.rest else {}
        edits.append(Remove(old.node))
        after = with_parts(site.output_mapper, {**narrowing.new, holder: Fields({**fields, **added})})
    edits += (directive.removal for directive in site.keep_directives)
    edits += (Insert(old.node, to_draft(new), name) for name, new in added.items())
    if not edits:
        return None
    if not (fields or added):
        raise CannotRewrite("the mapper gives these fields already. Remove the instruction by hand")
    if isinstance(after, Fields):
        after = Fields({name: each for name, each in after.fields.items() if name not in narrowing.dropped})
    claim = Projection(
        site.node,
        narrowing.trims,
        selects=() if site.keep else selected,
        keeps=selected if site.keep else (),
        needs=[*needed, *narrowing.needs],
        instruction=keys if is_carried else (),
        selecting=instruction.selecting,
        fragment_root=site.fragment_root,
    )
    doubts = dict.fromkeys(each for choice in choices for each in choice.doubts)
    risks = [*doubts, *site.surroundings.risks_of_hiding()] if narrowing.trims else []
    return Fix(
        title=f"Map {counted(len(selected), 'field')} directly"
        if narrowing.trims or site.keep
        else "Drop the selection, which the mapper makes already",
        edits=edits,
        saving=_saving(site, choices, literal_text(old) or "", after),
        risks=[*risks, *site.doubts],
        notes=list(_notes(site, choices, is_carried)),
        claims=[claim],
    )


def _shows_more(mapper: Mapper, selected: Sequence[DataPath], keys: DataPath) -> bool:
    """Whether the model gets something under these keys that is neither selected nor an id."""
    return any(
        not (source and any(source[: len(path)] == path for path in selected))
        and (words(str((source or at)[-1])) or ("",))[-1] not in IDENTITY_WORDS
        for at, source in sources(mapper)
        if at[: len(keys)] == keys and at[-1] not in INSTRUCTION_KEYS
    )


def _narrow_raw_parts(
    narrowing: Narrowing, wanted: list[DataPath], choices: Sequence[Choice]
) -> list[DataPath]:
    """A sibling that passes the record on raw is cut down to the selection. Gives what is still unmapped."""
    site, mapper = narrowing.site, narrowing.site.output_mapper
    unmapped = [path for path in wanted if keys_for(mapper, path) is None]
    for keys, part in shown_parts(mapper):
        if isinstance(part, Fields) or EACH in keys:
            continue
        source = plain_path(part)
        if source is None:
            _refuse_if_computed_from(part, keys, unmapped)
            continue
        inside = [path[len(source) :] for path in wanted if path[: len(source)] == source]
        if inside and () not in inside:
            base = next(
                (c.reply.root + c.record for c in choices if source[: len(c.reply.root)] == c.reply.root), ()
            )
            narrowing.narrow(keys, part, source, inside, base[len(source) :])
    if site.keep_directives:
        holding = (
            keys[0]
            for keys, source in sources(mapper)
            if source and any(path[: len(source)] == source for path in wanted)
        )
        narrowing.drop_keys(set(holding))
    return unmapped


def _refuse_if_computed_from(part: Mapper, keys: DataPath, wanted: Sequence[DataPath]) -> None:
    """Mapping the raw list beside a filtered one would show the model records that the builder left out."""
    for reference in references(part):
        source = reference.path
        if not reference.count_span and any(
            len(path) > len(source) and before_each(path)[: len(source)] == source for path in wanted
        ):
            raise CannotRewrite(
                f"`{keys[-1]}` beside it is calculated from the same data. Pick the fields there, by hand"
            )


def _new_fields(
    narrowing: Narrowing,
    keys: DataPath,
    holder: Fields,
    wanted: Sequence[DataPath],
    choices: Sequence[Choice],
) -> dict[str, Mapper]:
    site = narrowing.site
    passes_through = isinstance(site.owner, Activity) and is_only_instructions(site.output_mapper)
    narrowing.trims += [()] * is_only_instructions(site.output_mapper)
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
        if passes_through and keys and site.citation_reads((), root, paths):
            raise CannotRewrite(
                "its records are citations, which cannot be nested. Move the instruction to the top of the mapper"
            )
        shaped = [*reads, *site.citation_reads((), root, paths)] if passes_through and not keys else []
        sample = choice.reply.sample and choice.reply.sample.merged
        fields, needs = picked(root, paths, shaped, {*taken, *added}, choice.record, sample)
        added |= fields
        narrowing.needs += ((*root, *path) for path in needs)
    return added


def _saving(site: Site, choices: Sequence[Choice], text: str, after: Mapper) -> Saving:
    samples = [choice.reply.sample for choice in choices if choice.reply.sample]
    value = site.sampled(after)
    if value is None or any(sample.is_from_schema for sample in samples):
        replies = sum(
            (weigh(each.value, each.is_from_schema).cost for each in samples), Cost.exactly(count_text(text))
        )
        return Saving(replies.capped(), replacement_saving(site, after).after, "assumed")
    old = site.sampled(site.output_mapper)
    read = sum(count_output(sample.value) for sample in samples) + count_text(text)
    before = max(read, count_output(old[0]) if old else 0)
    return Saving(
        Cost.exactly(min(before, PREVIEW_THRESHOLD)), Cost.exactly(count_output(value[0])), "sampled"
    )


def _notes(site: Site, choices: Sequence[Choice], is_carried: bool) -> Iterator[str]:
    if explanations := [each for choice in choices for each in choice.explanations]:
        yield f"{listed(explanations)}."
    if needed := outermost(path for choice in choices for path in choice.needed):
        names = listed([f"`{print_field_path(path)}`" for path in needed])
        yield f"Also kept, for the plugin's other texts or for a reply of another kind: {names}."
    if not is_carried:
        yield "The instruction stays, since the model still gets fields that it does not name."
    if site.assumption:
        yield site.assumption
