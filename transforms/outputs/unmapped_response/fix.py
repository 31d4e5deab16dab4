"""Writes the mapper that a `keep` asks for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorer.engine.rules import Fix
from refactorer.english.words import counted
from refactorer.errors import did_you_mean
from refactorer.expr.mappers import (
    CITATION_KEYS,
    Fields,
    Mapper,
    Operator,
    expression,
    is_only_instructions,
    to_draft,
)
from refactorer.expr.projection import EACH, field_values, print_field_path, unused
from refactorer.expr.replacing import with_parts
from refactorer.expr.rewriting import CannotRewrite, Redirect, redirect_edits
from refactorer.expr.tree import DataPath, path_expr
from refactorer.fields.identity import importance
from refactorer.fields.keeps import keep_problem
from refactorer.fields.shaping import NOTHING
from refactorer.fields.sources import plain_path, shown_parts, sources
from refactorer.model.process import Activity, Process
from refactorer.outputs.narrowing import Narrowing
from refactorer.outputs.pricing import replacement_saving
from refactorer.outputs.sites import Site
from refactorer.source.edits import Edit, Insert, Remove, Set
from refactorer.verify.claims import Projection
from refactorer.verify.failures import can_fail_apart_from
from refactorer.workspace.risks import Reason, Risk

from .parts import RawPart
from .widening import left_out_despite_settings, widening_fix


def keep_fix(site: Site) -> Fix | None:
    """None if the mapper already gives no more than the `keep` or `hide`. Raises `CannotRewrite`."""
    parts = _passed_parts(site)
    wanted, unplaced = _by_part(site, parts)
    kept = [(*part.source, *path) for part, paths in wanted.items() for path in paths]
    if widening := widening_fix(site, kept, unplaced):
        return widening
    narrowing = _narrowed(site, parts, wanted)
    in_vain = list(dict.fromkeys(_kept_whole(site, wanted)))
    if not (narrowing.new or narrowing.dropped):
        if in_vain and (site.keep_directives or any(site.step_directives.values())):
            raise CannotRewrite(in_vain[0].removesuffix("."))
        return None
    after, edits = rewritten(site, narrowing)
    directives = (*site.keep_directives, *(each for found in site.step_directives.values() for each in found))
    # Without its directive, the settings would bring back what it leaves out.
    stays = in_vain or (site.keep_directives and any(left_out_despite_settings(replace(site, mapper=after))))
    return Fix(
        title=f"Map only the {counted(len(site.keep), 'field')} that `keep` names"
        if site.keep
        else "Map only what later expressions read, as `hide` says",
        edits=[*(each.removal for each in directives if not stays), *edits],
        saving=replacement_saving(site, after),
        risks=[*site.surroundings.risks_of_hiding(), *_unknown_citations(site, wanted, after), *site.doubts],
        notes=[
            *_unsampled(site, wanted),
            *in_vain,
            *filter(None, [site.assumption]),
        ],
        claims=[
            Projection(
                site.node,
                narrowing.trims,
                keeps=kept,
                needs=narrowing.needs,
                fragment_root=site.fragment_root,
            )
        ],
    )


def _narrowed(site: Site, parts: Sequence[RawPart], wanted: dict[RawPart, list[DataPath]]) -> Narrowing:
    narrowing = Narrowing(site)
    for part, paths in wanted.items():
        if () not in paths:
            for sample in site.sampled_at(part.source)[:1]:
                if problem := keep_problem(sample, paths):
                    raise CannotRewrite(problem)
            paths = sorted(paths, key=lambda path: importance(path, site.sampled_at((*part.source, *path))))
            narrowing.narrow(part.keys, part.mapper, part.source, paths)
    if site.hidden == [()]:
        narrowing.drop_keys((), drops_computed=True)
    elif site.keep_directives:
        narrowing.drop_keys(
            {*(part.keys[0] for part in wanted if part.keys), *(path[0] for path in site.keep)}
        )
    elif isinstance(site.mapper, Fields):
        narrowing.drop_keys([key for key in site.mapper.fields if (key,) not in site.hidden])
    for part in parts:
        is_hidden = any(part.keys[: len(keys)] == keys for keys in site.hidden)
        is_gone = bool(part.keys) and part.keys[0] in narrowing.dropped
        is_needed = any(not read.path for read in site.reads_under(part.keys)) and bool(part.keys)
        # What might fail on the way to it still does, as long as some field of it is mapped.
        would_stop_failing = can_fail_apart_from(part.mapper) and not any(
            read.path for read in site.reads_under(part.keys)
        )
        if is_hidden and not (is_gone or is_needed or would_stop_failing):
            narrowing.narrow(part.keys, part.mapper, part.source, [])
    if site.hidden and site.keep_directives and not narrowing.trims:
        raise CannotRewrite(
            "its mapper calculates the output, or all of it is read. Map only what is read, by hand"
        )
    return narrowing


def rewritten(site: Site, narrowing: Narrowing) -> tuple[Mapper, list[Edit]]:
    root = site.output_mapper
    after = with_parts(root, narrowing.new)
    if isinstance(after, Fields):
        after = Fields({key: field for key, field in after.fields.items() if key not in narrowing.dropped})
        if not after.fields:
            return NOTHING, [_written(site, root, NOTHING)]
    edits: list[Edit] = [Remove(part.node) for part in narrowing.dropped.values() if part.node]
    if root in narrowing.new and (renamed := _without_false_citations(site, after)):
        return renamed[0], [_written(site, root, renamed[0]), *renamed[1]]
    return after, [*edits, *(_written(site, old, mapper) for old, mapper in narrowing.new.items())]


def _without_false_citations(site: Site, mapper: Mapper) -> tuple[Mapper, list[Edit]] | None:
    """A reply's own `result` stays for its readers. With no `id` the platform would drop it, so it gets another key."""
    activity = site.owner
    if not (isinstance(mapper, Fields) and isinstance(activity, Activity) and isinstance(site.unit, Process)):
        return None
    with_an_id = {keys[0] for keys, _ in sources(mapper) if keys[1:] in (("id",), (EACH, "id"), (0, "id"))}
    keys = [
        key
        for key in CITATION_KEYS
        if key not in with_an_id and isinstance(mapper.fields.get(key), Fields | Operator)
    ]
    names = {
        key: unused("records" if isinstance(mapper.fields[key], Operator) else "record", mapper.fields)
        for key in keys
    }
    redirects: dict[Mapper, list[Redirect]] = defaultdict(list)
    for read in site.context.flow(site.unit).readers(activity):
        if read.path[:1] and (name := names.get(str(read.path[0]))) and len(read.writers) == 1:
            redirects[read.mapper].append(
                Redirect(read.reference, 3, expression(path_expr(("data", read.key, name))))
            )
    edits = [edit for reader, each in redirects.items() for edit in redirect_edits(reader, each)]
    return (
        (Fields({names.get(key, key): each for key, each in mapper.fields.items()}), edits) if names else None
    )


def _unknown_citations(site: Site, wanted: dict[RawPart, list[DataPath]], after: Mapper) -> Iterator[Reason]:
    for part, paths in wanted.items():
        if not part.keys and not part.reply.sample and isinstance(after, Fields):
            for key in sorted(
                {path[0] for path in paths if path}.intersection(CITATION_KEYS) - after.fields.keys()
            ):
                yield Reason(
                    Risk.unproven,
                    f"with no sample, it is not known whether `{key}` holds citations, which would be lost",
                )


def _passed_parts(site: Site) -> list[RawPart]:
    """Every plain path counts here: a `keep` shows it to be a structure, whatever its name."""
    paths = (
        (keys, part, plain_path(part)) for keys, part in shown_parts(site.output_mapper) if EACH not in keys
    )
    return [
        RawPart(keys, part, path, reply)
        for keys, part, path in paths
        if path and (reply := site.reply_at(path))
    ]


def _by_part(site: Site, parts: Sequence[RawPart]) -> tuple[dict[RawPart, list[DataPath]], list[DataPath]]:
    """Each kept path, within the part that it leads into. Also those that lead into none."""
    unplaced: list[DataPath] = []
    wanted: dict[RawPart, list[DataPath]] = {}
    given = {keys for keys, _ in shown_parts(site.output_mapper)}
    for path in site.keep:
        # It may start at the output, at the reply, or at the reply's key.
        leads = [(part, part.keys) for part in parts]
        leads += [(part, part.source[start:]) for part in parts for start in (len(part.reply.root), 1, 0)]
        fitting = [
            (part, lead) for part, lead in leads if path[: len(lead)] == lead and (lead or not part.keys)
        ]
        if not fitting and not site.keep_directives:
            # The reply is passed on whole, under a key of the mapper's own.
            fitting = [(part, ()) for part in parts if part.source == part.reply.root == ("response",)]
        if not fitting and path not in given and site.keep_directives:
            inside = [part for part in parts if site.sampled_at((*part.source, *path))]
            fitting = [
                (part, ())
                for part in inside or (parts if len(parts) == 1 and not parts[0].reply.sample else ())
            ]
            fitting = fitting if len(fitting) == 1 else []
        if not fitting and path not in given and not is_only_instructions(site.output_mapper):
            unplaced.append(path)
        if fitting:
            sampled = (each for each in fitting if site.sampled_at((*each[0].source, *path[len(each[1]) :])))
            # A setting starts at the reply, where a comment starts at the output.
            part, lead = next(
                sampled, fitting[0] if site.keep_directives else max(fitting, key=lambda each: len(each[1]))
            )
            wanted.setdefault(part, []).append(path[len(lead) :])
    return wanted, unplaced


def _written(site: Site, old: Mapper, new: Mapper) -> Edit:
    if node := old.node or site.body.entries.get("output_mapper"):
        return Set(node, to_draft(new))
    assert isinstance(site.owner, Activity)
    own = [child for child in site.body.children if not child.borrowed] or site.body.children
    earlier = [child for child in own if child.name in ("action_name", "required_slots", "input_mapper")]
    return Insert((earlier or own)[-1], to_draft(new), "output_mapper")


def _kept_whole(site: Site, wanted: dict[RawPart, list[DataPath]]) -> Iterator[str]:
    kept = [(*part.keys, *path) for part, paths in wanted.items() for path in paths]
    for read in site.later_reads:
        if read.kind == "value" and any(path[: len(read.path)] == read.path != path for path in kept):
            yield f"`{print_field_path(read.path)}` stays whole, since {read.place} reads all of it."


def _unsampled(site: Site, wanted: dict[RawPart, list[DataPath]]) -> Iterator[str]:
    for part, paths in wanted.items():
        for path in paths:
            if (whole := site.sampled_at(part.source)) and not site.sampled_at((*part.source, *path)):
                written = print_field_path(path)
                hint = did_you_mean(written, map(print_field_path, field_values(whole[0])))
                yield f"`keep` names `{written}`, which is not in the sample{hint}."
