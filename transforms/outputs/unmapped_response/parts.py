"""Finds the parts of an output that are passed on raw."""

from dataclasses import dataclass

from refactorer.expr.mappers import Mapper
from refactorer.expr.projection import EACH
from refactorer.expr.tree import DataPath
from refactorer.fields.sources import plain_path, shown_parts, sources
from refactorer.outputs.sites import Reply, Site
from refactorer.window.assumed import names_a_structure


@dataclass(frozen=True, eq=False)
class RawPart:
    keys: DataPath  # where it stands in the output
    mapper: Mapper
    source: DataPath
    reply: Reply


def raw_parts(site: Site, in_lists: bool = False) -> list[RawPart]:
    """`in_lists` takes in the whole records that a `MAP()` passes on."""
    found = []
    copied = dict(sources(site.output_mapper)) if in_lists else {}
    for keys, part in shown_parts(site.output_mapper):
        source = plain_path(part) and (copied.get(keys) if EACH in keys else plain_path(part))
        reply = site.reply_at(source) if source else None
        if source and reply and _is_structure(site, source, reply, is_whole_output=not keys):
            found.append(RawPart(keys, part, source, reply))
    return found


def _is_structure(site: Site, source: DataPath, reply: Reply, is_whole_output: bool) -> bool:
    context = site.context
    if context.catalog.compound_action(reply.action, context.file.path):
        return False  # its own `return` decides, and is checked there
    if values := site.sampled_at(source):
        return isinstance(values[0], dict | list)
    if source == reply.root or is_whole_output:
        return True
    return reply.sample is None and names_a_structure(source[-1])
