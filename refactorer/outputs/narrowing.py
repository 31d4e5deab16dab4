"""Cuts the raw parts of an output down to some fields, and keeps account of that for the projection claim."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from refactorer.expr.mappers import RESERVED_KEYS, Fields, Mapper, to_draft
from refactorer.expr.tree import DataPath
from refactorer.expr.values import Value
from refactorer.fields.sources import plain_path, shown_parts
from refactorer.fields.trimming import in_its_shape, trimmed
from refactorer.outputs.sites import Site
from refactorer.verify.failures import can_fail_apart_from


@dataclass
class Narrowing:
    site: Site
    new: dict[Mapper, Mapper] = field(default_factory=dict)  # in place of each part
    dropped: dict[str, Mapper] = field(default_factory=dict)  # keys of the output
    trims: list[DataPath] = field(default_factory=list)
    needs: list[DataPath] = field(default_factory=list)  # what stays besides the wanted fields

    def narrow(
        self, keys: DataPath, part: Mapper, source: DataPath, wanted: Sequence[DataPath], base: DataPath = ()
    ) -> None:
        """Raises `CannotRewrite`."""
        reads = [*self.site.reads_under(keys), *self.site.citation_reads(keys, source, wanted)]
        sample: Value = next(iter(self.site.sampled_at(source)), None if keys else {})
        new, needs = trimmed(source, wanted, reads, base, sample)
        if to_draft(new) != to_draft(part):
            self.new[part] = new
            self.trims.append(keys)
            self.needs += ((*source, *path) for path in needs)

    def trim_noise(self, keys: DataPath, part: Mapper, source: DataPath, wanted: Sequence[DataPath]) -> None:
        """What stays keeps its name and place. `source` is where the part comes from in the reply. Raises `CannotRewrite`."""
        reads = [*self.site.reads_under(keys), *self.site.citation_reads(keys, source, wanted)]
        sample: Value = next(iter(self.site.sampled_at(source)), None)
        new, needs = in_its_shape(plain_path(part) or source, wanted, reads, sample)
        if needs != [()]:
            self.new[part] = new
            self.trims.append(keys)
            self.needs += ((*source, *path) for path in needs)

    def drop_keys(self, wanted: Collection[object], drops_computed: bool = False) -> None:
        """The other keys go, unless something reads them or they might fail, and so stop the plugin."""
        root = self.site.mapper
        for key, part in root.fields.items() if isinstance(root, Fields) else ():
            parts = list(shown_parts(part))
            is_data = drops_computed or all(plain_path(each) or isinstance(each, Fields) for _, each in parts)
            is_reserved = not RESERVED_KEYS.isdisjoint({key, *(step for keys, _ in parts for step in keys)})
            if is_data and not (
                key in wanted or is_reserved or self.site.reads_under((key,)) or can_fail_apart_from(part)
            ):
                self.dropped[key] = part
                self.trims.append((key,))
