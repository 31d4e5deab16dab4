"""Brings back a field that a `keep` names, and that a mapper or a compound action's `return` has left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from refactorer.engine.rules import Fix
from refactorer.english.words import listed
from refactorer.expr.mappers import Fields, Mapper, is_only_instructions, to_draft
from refactorer.expr.projection import EACH, print_field_path
from refactorer.expr.references import references
from refactorer.expr.replacing import with_parts
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath
from refactorer.expr.uses import uses_in, within
from refactorer.fields.additions import Addition, addition_for, holders, is_worked_on
from refactorer.fields.sources import keys_for, left_out, sources
from refactorer.model.catalog import calls_in
from refactorer.model.compound import CompoundAction, Step, walk_steps
from refactorer.model.files import PluginFile
from refactorer.outputs.keeps import kept_by_settings, returns_in
from refactorer.outputs.pricing import replacement_saving
from refactorer.outputs.sites import Site
from refactorer.source.edits import Edit, Insert
from refactorer.tokens.savings import Saving
from refactorer.verify.claims import Projection
from refactorer.workspace.discovery import yaml_files
from refactorer.workspace.settings import settings_for

_DEEPEST_CALL = 5


@dataclass(frozen=True)
class _Widening:
    site: Site
    source: DataPath
    addition: Addition


def widening_fix(site: Site, placed: Sequence[DataPath], unplaced: Sequence[DataPath]) -> Fix | None:
    """For one missing field. `placed` are sources that the mapper passes on, and `unplaced` are as a `keep` has them.

    Raises `CannotRewrite`, rather than pass over a `keep`, or map a field that is always null.
    """
    for each in placed:
        if found := _in_callee(site, each, 0):
            return _fix(site, found)
    for path in unplaced:
        source = _source_of(site, path, 0)
        if source is None:
            raise CannotRewrite(
                f"`keep` names `{print_field_path(path)}`, which is neither in what the mapper passes on nor in a sample. Correct the `keep`, or save a reply that has it"
            )
        if found := _in_callee(site, source, 0):
            return _fix(site, found)
        if found := _in_mapper(site, source):
            return _without_its_directive(site, _fix(site, found), found[0], unplaced)
    return None


def _without_its_directive(site: Site, fix: Fix, last: _Widening, unplaced: Sequence[DataPath]) -> Fix:
    """If the mapper then has just what the `keep` names, the directive has been carried out."""
    after = _widened(site.output_mapper, last.addition)
    wanted = {_source_of(site, path, 0) for path in (*unplaced, *site.keep)}
    is_done = wanted == {source for _, source in sources(after)} and not any(
        left_out_despite_settings(replace(site, mapper=after))
    )
    return replace(fix, edits=[*(each.removal for each in site.keep_directives if is_done), *fix.edits])


def left_out_despite_settings(site: Site) -> Iterator[DataPath]:
    """What the settings keep of the actions behind this output, and its mapper does not pass on."""
    others = [
        each
        for each in returns_in(site.context, site.name)
        if isinstance(site.owner, Step) and each.owner is not site.owner
    ]
    for reply in (
        (*site.replies, *site.looped_replies) if not is_only_instructions(site.output_mapper) else ()
    ):
        if not _has_a_directive(site, str(reply.root[-1])):
            sources = [(*reply.root, *path) for path in kept_by_settings(site.context, reply.action)]
            # A `return` that has less than another was written for its case.
            yield from (
                source
                for source in sources
                if site.sampled_at(source)
                and not any(_has(each.output_mapper, source) for each in (site, *others))
                and (not others or _copies_from(site.output_mapper, reply.root))
            )


def settings_fix(site: Site) -> Fix | None:
    found = (each for source in left_out_despite_settings(site) for each in _in_mapper(site, source))
    return next((_fix(site, [each]) for each in found), None)


def _has_a_directive(site: Site, output_key: str) -> bool:
    steps = walk_steps(site.unit.steps) if isinstance(site.unit, CompoundAction) else ()
    within = site.context.file.directives.within
    return any(
        each.kind in ("keep", "hide")
        for step in steps
        if step.output_key == output_key
        for each in within(step.node)
    )


def _copies_from(mapper: Mapper, root: DataPath) -> bool:
    return any(path and path[: len(root)] == root for _, path in sources(mapper))


def _has(mapper: Mapper, source: DataPath) -> bool:
    """As it is, or worked out under its own name."""
    is_read = is_worked_on(mapper, source) or any(
        each.path[: len(source)] == source for each in references(mapper)
    )
    is_in_parts = any(path and path[: len(source)] == source for _, path in sources(mapper))
    names = (str(keys[-1]) for keys, path in sources(mapper) if keys and path is None)
    uses = (use for each, found in uses_in(mapper).items() for use in within(each.path, found))
    return (
        keys_for(mapper, source) is not None
        or (
            is_worked_on(mapper, source)
            and any(use.kind == "value" and use.path == source[: source.index(EACH) + 1] for use in uses)
        )
        or is_in_parts
        or (is_read and any(name.endswith(str(source[-1])) for name in names))
    )


def _source_of(site: Site, path: DataPath, depth: int) -> DataPath | None:
    """It may start at the output, at a reply, or at a reply's key."""
    mapper = site.output_mapper
    copied = [
        (*source, *path[len(keys) :])
        for keys, source in sources(mapper)
        if source and path[: len(keys)] == keys
    ]
    beside = [
        (*each.record, *path[len(each.keys) :])
        for each in holders(mapper)
        if each.record and path[: len(each.keys)] == each.keys
    ]
    rooted = [(*reply.root, *path) for reply in site.replies]
    for candidates in (copied, beside[-1:], [path, ("data", *path)], rooted):
        found = [each for each in candidates if _exists(site, each, depth)]
        if found := [each for each in found if _has(mapper, each)][:1] or found:
            return found[0] if len(found) == 1 else None
    # With no sample, the fields beside it show that its record exists.
    records = {source[:-1] for _, source in sources(mapper) if source}
    found = [
        (*each.root, *path)
        for each in site.replies
        if not (each.sample or returns_in(site.context, each.action))
    ]
    return found[0] if len(found) == 1 and found[0][:-1] in records else None


def _exists(site: Site, source: DataPath, depth: int) -> bool:
    reply = site.reply_at(source)
    if reply is None or depth > _DEEPEST_CALL:
        return False
    path = source[len(reply.root) :]
    return bool(site.sampled_at(source)) or any(
        _source_of(each, path, depth + 1) for each in returns_in(site.context, reply.action)
    )


def _in_callee(site: Site, source: DataPath, depth: int) -> list[_Widening]:
    """The innermost `return` that lacks it comes first. The next pass goes on from there."""
    reply = site.reply_at(source)
    returns = returns_in(site.context, reply.action) if reply and depth <= _DEEPEST_CALL else []
    path = source[len(reply.root) :] if reply else ()
    known = [(each, inner) for each in returns if (inner := _source_of(each, path, depth + 1))]
    found = next(filter(None, (_in_callee(each, inner, depth + 1) for each, inner in known)), [])
    if not (found or (returns and all(left_out(each.output_mapper, path) for each in returns))):
        return []
    known = [
        (each, inner)
        for each, inner in known
        if len(returns) == 1 or _copies_from(each.output_mapper, inner[:2])
    ]
    if not (known and _is_its_own(site, returns[0])):
        raise CannotRewrite(
            f"`keep` names `{print_field_path(path)}`, which the `return` of `{returns[0].name}` drops. Add it there"
        )
    return found or [_widening(each, inner, path) for each, inner in known]


def _is_its_own(site: Site, callee: Site) -> bool:
    """Whether this is its only call, so that no other plugin's model is shown the field."""
    catalog, path = site.context.catalog, callee.context.file.path
    calls = [call for each in catalog.callers(callee.name) for _, call in calls_in(each, callee.name)]
    return (
        len(calls) == 1
        and path in yaml_files(catalog.snapshot, catalog.snapshot.root, [])
        and settings_for(catalog.snapshot, path).folder == site.context.settings.folder
    )


def _in_mapper(site: Site, source: DataPath) -> list[_Widening]:
    return [] if _has(site.output_mapper, source) else [_widening(site, source)]


def _widening(site: Site, source: DataPath, keys: DataPath | None = None) -> _Widening:
    addition, name = addition_for(site.output_mapper, source, keys), print_field_path(source)
    if addition is None:
        raise CannotRewrite(
            f"a `keep` names `{name}`, for which the mapper of `{site.name}` has no plain place. Add it there by hand"
        )
    for read in site.later_reads:
        meets = all(step == key or key == EACH for step, key in zip(read.path, addition.keys, strict=False))
        is_changed = read.kind == "value" or len(read.path) >= len(addition.keys)
        if meets and is_changed and not (read.is_passed_on and len(read.path) < len(addition.keys)):
            raise CannotRewrite(
                f"a `keep` names `{name}`, but adding it would change what {read.place} reads. Add it by hand"
            )
    return _Widening(site, source, addition)


def _fix(site: Site, found: Sequence[_Widening]) -> Fix:
    edits: dict[PluginFile, list[Edit]] = {}
    savings: list[Saving] = []
    for each in found:
        addition = each.addition
        last = list(addition.holder.fields.values())[-1].node
        assert last is not None
        edits.setdefault(each.site.context.file, []).append(
            Insert(last, to_draft(addition.value), addition.key)
        )
        savings.append(replacement_saving(each.site, _widened(each.site.output_mapper, addition)))
    names = listed(list(dict.fromkeys(f"`{print_field_path(each.source)}`" for each in found)))
    verb = f"Have `{found[0].site.name}` return" if isinstance(found[0].site.owner, Step) else "Map"
    return Fix(
        title=f"{verb} {names}, which a `keep` names",
        edits=edits.pop(site.context.file, []),
        saving=max(savings, key=lambda each: each.after.middle),
        edits_elsewhere=edits,
        claims=[
            Projection(each.site.node, keeps=[each.source], fragment_root=each.site.fragment_root)
            for each in found
        ],
    )


def _widened(mapper: Mapper, addition: Addition) -> Mapper:
    return with_parts(
        mapper, {addition.holder: Fields({**addition.holder.fields, addition.key: addition.value})}
    )
