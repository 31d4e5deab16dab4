"""Finds the parts of an output that are passed on raw."""

from dataclasses import dataclass

from refactorer.english.words import singular, words
from refactorer.expr.mappers import Mapper
from refactorer.expr.projection import EACH
from refactorer.expr.tree import DataPath
from refactorer.fields.sources import plain_path, shown_parts
from refactorer.outputs.sites import Reply, Site

_OF_A_NUMBER = frozenset(
    {"number", "count", "total", "num", "remaining", "days", "hours", "minutes", "seconds"}
)
_CONTAINERS = frozenset({"data", "result", "body", "payload", "record", "response"})


@dataclass(frozen=True, eq=False)
class RawPart:
    keys: DataPath  # where it stands in the output
    mapper: Mapper
    source: DataPath
    reply: Reply


def raw_parts(site: Site) -> list[RawPart]:
    found = []
    for keys, part in shown_parts(site.output_mapper):
        source = plain_path(part)
        reply = site.reply_at(source) if source and EACH not in keys else None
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
    # Without a sample, only the name shows a list or a record.
    last = (words(str(source[-1])) or ("",))[-1]
    is_a_number = not _OF_A_NUMBER.isdisjoint(words(str(source[-1])))
    return reply.sample is None and not is_a_number and (last in _CONTAINERS or singular(last) != last)
