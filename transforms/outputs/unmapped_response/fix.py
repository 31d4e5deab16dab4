"""Writes the mapper that a `keep` asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorer.engine.rules import Fix
from refactorer.english.words import counted
from refactorer.errors import did_you_mean
from refactorer.expr.mappers import CITATION_KEYS, RESERVED_KEYS, Fields, Mapper, to_draft
from refactorer.expr.projection import EACH, field_values, print_field_path
from refactorer.expr.replacing import with_parts
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath
from refactorer.fields.identity import importance
from refactorer.fields.suggestions import keep_problem
from refactorer.fields.trimming import LaterRead, picked, whole_list
from refactorer.model.process import Activity
from refactorer.outputs.pricing import replacement_saving
from refactorer.outputs.sites import Site, plain_path, shown_parts
from refactorer.source.edits import Edit, Insert, Remove, Set
from refactorer.verify.differences import Aspect, intent

from .parts import RawPart


def keep_fix(site: Site) -> Fix | None:
    """None if the mapper already gives no more than the `keep`. Raises `CannotRewrite`."""
    parts = _passed_parts(site)
    wanted = _by_part(site, parts)
    if wanted is None:
        return None
    for part, paths in wanted.items():
        for sample in site.sampled_at(part.source)[:1] if () not in paths else ():
            if problem := keep_problem(sample, paths):
                raise CannotRewrite(problem)
    new = {part.mapper: _trimmed(site, part, paths) for part, paths in wanted.items() if () not in paths}
    root = site.mapper
    unwanted = _unwanted(site, root, wanted) if isinstance(root, Fields) else {}
    if not (new or unwanted):
        return None
    edits: list[Edit] = [directive.removal for directive in site.keep_directives]
    edits += [Remove(part.node) for part in unwanted.values() if part.node]
    edits += [_written(site, old, mapper) for old, mapper in new.items()]
    before = site.output_mapper
    after = new[parts[0].mapper] if site.mapper is None else with_parts(before, new)
    if isinstance(after, Fields):
        after = Fields({key: field for key, field in after.fields.items() if key not in unwanted})
    has_index = any(isinstance(step, int) for path in site.keep for step in path)
    return Fix(
        title=f"Map only the {counted(len(site.keep), 'field')} that `keep` names",
        edits=edits,
        saving=replacement_saving(site, before, after),
        notes=[
            *_unsampled(site, wanted),
            *dict.fromkeys(_kept_whole(site, wanted)),
            *filter(None, [site.assumption]),
        ],
        intends=intent(Aspect.hidden, of=site.name) | (intent(Aspect.risk) if has_index else intent()),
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


def _by_part(site: Site, parts: Sequence[RawPart]) -> dict[RawPart, list[DataPath]] | None:
    """Each kept path, within the part that it leads into. None where a setting has been carried out already."""
    wanted: dict[RawPart, list[DataPath]] = {}
    given = {keys for keys, _ in shown_parts(site.output_mapper)}
    for path in site.keep:
        # It may start at the output, at the reply, or at the reply's key.
        leads = [(part, part.keys) for part in parts]
        leads += [(part, part.source[start:]) for part in parts for start in (len(part.reply.root), 1, 0)]
        fitting = [
            (part, lead) for part, lead in leads if path[: len(lead)] == lead and (lead or not part.keys)
        ]
        if not fitting and path not in given and site.keep_directives:
            inside = [part for part in parts if site.sampled_at((*part.source, *path))]
            fitting = [
                (part, ())
                for part in inside or (parts if len(parts) == 1 and not parts[0].reply.sample else ())
            ]
            if len(fitting) != 1:
                raise CannotRewrite(
                    f"`keep` names `{print_field_path(path)}`, which is not in what the mapper passes on"
                )
        if fitting:
            part, lead = fitting[0]
            wanted.setdefault(part, []).append(path[len(lead) :])
    is_done = (
        not site.keep_directives
        and isinstance(site.mapper, Fields)
        and all(paths == [()] for paths in wanted.values())
    )
    return None if is_done else wanted


def _trimmed(site: Site, part: RawPart, paths: list[DataPath]) -> Mapper:
    depth = len(part.keys)
    reads = [
        replace(read, path=read.path[depth:])
        for read in site.later_reads
        if read.path[:depth] == part.keys[: len(read.path)]
    ]
    is_list = paths[0][0] == EACH
    if part.keys[-1:] and part.keys[-1] in CITATION_KEYS:
        reads.append(LaterRead((EACH, "id") if is_list else ("id",), "its citation"))
    paths = sorted(paths, key=lambda path: importance(path, site.sampled_at((*part.source, *path))))
    if is_list and all(path[0] == EACH for path in paths):
        return whole_list(part.source, paths, reads)
    return Fields(picked(part.source, paths, reads))


def _unwanted(site: Site, root: Fields, wanted: dict[RawPart, list[DataPath]]) -> dict[str, Mapper]:
    """A `keep` is all that the model needs, so the other keys go, unless something reads them."""
    needed = {part.keys[0] for part in wanted} | {path[0] for path in site.keep} | RESERVED_KEYS
    unwanted = {}
    for key, field in root.fields.items():
        is_read = any(read.path[:1] in ((), (key,)) for read in site.later_reads)
        is_data = all(plain_path(part) or isinstance(part, Fields) for _, part in shown_parts(field))
        if key not in needed and is_data and not is_read and site.keep_directives:
            unwanted[key] = field
    return unwanted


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
        if not read.is_count and any(path[: len(read.path)] == read.path != path for path in kept):
            yield f"`{print_field_path(read.path)}` stays whole, since {read.place} reads all of it."


def _unsampled(site: Site, wanted: dict[RawPart, list[DataPath]]) -> Iterator[str]:
    for part, paths in wanted.items():
        for path in paths:
            if (whole := site.sampled_at(part.source)) and not site.sampled_at((*part.source, *path)):
                written = print_field_path(path)
                hint = did_you_mean(written, map(print_field_path, field_values(whole[0])))
                yield f"`keep` names `{written}`, which is not in the sample{hint}."
