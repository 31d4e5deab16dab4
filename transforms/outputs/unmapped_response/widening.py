"""Brings back a field that a `keep` names and that a compound action's `return` has left out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from refactorer.engine.rules import Fix
from refactorer.expr.mappers import Fields, expression, to_draft
from refactorer.expr.printer import print_path
from refactorer.expr.projection import EACH, print_field_path
from refactorer.expr.replacing import with_parts
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath, path_expr
from refactorer.fields.sources import left_out, plain_path, sources
from refactorer.model.catalog import calls_in
from refactorer.model.process import Activity
from refactorer.outputs.pricing import replacement_saving
from refactorer.outputs.shapes import returns_of
from refactorer.outputs.sites import Site, sites
from refactorer.source.edits import Insert
from refactorer.verify.claims import Projection
from refactorer.workspace.discovery import yaml_files
from refactorer.workspace.settings import settings_for

from .parts import RawPart


def widen_callee(site: Site, wanted: Mapping[RawPart, Sequence[DataPath]]) -> Fix | None:
    """None if no such field is named. Raises `CannotRewrite`, rather than map a field that is always null."""
    for part, paths in wanted.items():
        returns = returns_of(site.context, part.reply.action)
        for path in ((*part.source[len(part.reply.root) :], *each) for each in paths):
            if returns and all(left_out(each, path) for each in returns):
                if len(returns) == 1 and (fix := _widened(site, path)):
                    return fix
                raise CannotRewrite(
                    f"`keep` names `{print_field_path(path)}`, which the `return` of `{part.reply.action}` drops. Add it there"
                )
    return None


def _widened(site: Site, path: DataPath) -> Fix | None:
    callee = _own_return(site)
    found = left_out(callee.mapper, path) if callee else None
    if callee is None or found is None:
        return None
    holder, depth = found
    key, written, source = str(path[depth]), *_record_of(callee, holder, path[:depth])
    is_read = any(
        read.path[: len(path)] == path[: len(read.path)] or EACH in path for read in site.later_reads
    )
    if not written or is_read or EACH in path[depth:] or not callee.sampled_at((*source, *path[depth:])):
        return None
    value = expression(path_expr((*written, key)))
    last = list(holder.fields.values())[-1].node
    assert last is not None
    after = with_parts(callee.output_mapper, {holder: Fields({**holder.fields, key: value})})
    return Fix(
        title=f"Have `{callee.name}` return `{print_path((*written, key))}`, which `keep` names",
        edits=[],
        saving=replacement_saving(callee, callee.output_mapper, after),
        edits_elsewhere={callee.context.file: [Insert(last, to_draft(value), key)]},
        claims=[Projection(callee.node, keeps=[(*source, key)])],
    )


def _own_return(site: Site) -> Site | None:
    """That of the callee, if this is its only call, so that no other plugin's model is shown the field."""
    context, catalog = site.context, site.context.catalog
    callee = catalog.compound_action(site.name, context.file.path)
    file = catalog.file(callee.document.path) if callee else None
    calls = [call for each in catalog.callers(site.name) for _, call in calls_in(each, site.name)]
    if (
        file is None
        or len(calls) != 1
        or not isinstance(site.owner, Activity)
        or not site.owner.passes_reply_on
    ):
        return None
    is_ours = file.path in yaml_files(catalog.snapshot, catalog.snapshot.root, []) and (
        settings_for(catalog.snapshot, file.path).folder == context.settings.folder
    )
    return next(sites(replace(context, file=file)), None) if is_ours else None


def _record_of(callee: Site, holder: Fields, keys: DataPath) -> tuple[DataPath, DataPath]:
    """The one record from which the mapping copies its fields: as it is written there, and from the reply."""
    written = {path[:-1] for each in holder.fields.values() if (path := plain_path(each))}
    found = {path[:-1] for at, path in sources(callee.mapper) if path and at[:-1] == keys}
    return (written.pop(), found.pop()) if len(written) == len(found) == 1 else ((), ())
