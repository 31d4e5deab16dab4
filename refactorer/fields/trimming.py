"""Builds the mapper that picks some fields of a reply."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from refactorer.expr.guards import guarded, map_over, unless_null
from refactorer.expr.mappers import Fields, Mapper, expression
from refactorer.expr.projection import EACH, WRAPPERS, distinct_names, group_by_list, name_for, short_names
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath, path_expr
from refactorer.expr.uses import Kind, Use, is_an_element
from refactorer.expr.values import Value
from refactorer.fields.shaping import NOTHING, Shaper


@dataclass(frozen=True)
class LaterRead:
    path: DataPath
    place: str
    kind: Kind = "value"
    is_passed_on: bool = False  # by a caller's output mapper or `return`


def picked(
    source: DataPath,
    wanted: Sequence[DataPath],
    reads: Sequence[LaterRead] = (),
    taken: Collection[str] = (),
    base: DataPath = (),
    sample: Value = None,
) -> tuple[dict[str, Mapper], list[DataPath]]:
    """Fields for the `wanted` paths of what is at `source`, each named by its path after `base`.

    Where a later expression reads too, the reply's own shape is kept. Also gives the paths that stay in that shape.
    """
    reads = [read for read in reads if read.path or read.kind not in ("null", "exists")]
    for read in (read for read in reads if not read.path or is_an_element(read.path[0])):
        raise _reads_it_whole(read)
    heads = {read.path[0] for read in reads}
    in_shape = [Use(path) for path in wanted if path[:1] and path[0] in heads]
    shaper, uses = Shaper(), (*in_shape, *(Use(read.path, read.kind) for read in reads))
    kept = shaper.shaped(expression(path_expr(source)), uses, sample) if reads else Fields({})
    if not isinstance(kept, Fields):
        odd = next(head for head in map(str, heads) if "." in head or "[" in head)
        raise CannotRewrite(f"a mapper cannot give the key `{odd}`. Map the fields by hand")
    flat = [path for path in wanted if not path or path[0] not in kept.fields]
    return {**_flat(source, flat, {*taken, *kept.fields}, base), **kept.fields}, shaper.kept


def trimmed(
    source: DataPath,
    wanted: Sequence[DataPath],
    reads: Sequence[LaterRead],
    base: DataPath = (),
    sample: Value = None,
) -> tuple[Mapper, list[DataPath]]:
    """In place of all that is at `source`, with the paths that stay for readers. A list stays a list."""
    whole = expression(path_expr(source))
    for read in (read for read in reads if not read.path and read.kind == "value"):
        raise _reads_it_whole(read)
    if reads and (_is_a_list(wanted, reads) or not (wanted or any(read.path for read in reads))):
        shaper, uses = Shaper(), (*map(Use, wanted), *(Use(read.path, read.kind) for read in reads))
        return shaper.shaped(whole, uses, sample), shaper.kept
    if wanted and all(path[0] == EACH for path in wanted) and not reads:
        return _each(whole, [path[1:] for path in wanted]), []
    fields, kept = picked(source, wanted, reads, base=base, sample=sample)
    record = Fields(fields) if fields else NOTHING
    return unless_null(whole, record) if any(
        not read.path and read.kind == "null" for read in reads
    ) else record, kept


def in_its_shape(
    source: DataPath, wanted: Sequence[DataPath], reads: Sequence[LaterRead], sample: Value
) -> tuple[Mapper, list[DataPath]]:
    """As `trimmed`, but every field stays where the reply has it."""
    shaper = Shaper([read.path for read in reads])
    uses = (*map(Use, wanted), *(Use(read.path, read.kind) for read in reads))
    return shaper.shaped(expression(path_expr(source)), uses, sample), shaper.kept


def _is_a_list(wanted: Sequence[DataPath], reads: Sequence[LaterRead]) -> bool:
    paths = [*wanted, *(read.path for read in reads if read.path)]
    return bool(paths) and all(is_an_element(path[0]) for path in paths)


def _reads_it_whole(read: LaterRead) -> CannotRewrite:
    return CannotRewrite(f"{read.place} reads the whole output. Have it name the fields that it needs")


def _flat(
    source: DataPath, paths: Sequence[DataPath], taken: Collection[str], base: DataPath
) -> dict[str, Mapper]:
    groups = group_by_list(paths)
    wanted = [_naming_path(head, base) for head in groups]
    names = distinct_names(
        [
            (name, prefix)
            for name, (_, prefix) in zip(short_names([path for path, _ in wanted]), wanted, strict=True)
        ],
        taken,
    )
    values = (guarded(expression(path_expr(source)), head) for head in groups)
    return {
        name: _each(value, rest) if rest else value
        for name, value, rest in zip(names, values, groups.values(), strict=True)
    }


def _each(items: Mapper, paths: Sequence[DataPath]) -> Mapper:
    return items if () in paths else map_over(items, Fields(_flat(("item",), paths, (), ())))


def _naming_path(path: DataPath, base: DataPath) -> tuple[DataPath, str]:
    """The keys that name a field, and a prefix for a clash."""
    inside = path[len(base) :] if path[: len(base)] == base and len(path) > len(base) else path
    keys = tuple(step for step in inside if step not in WRAPPERS)
    if not name_for(keys) and inside[-1:] in ((), ("data",)):
        return ("items",), "all"
    return keys if name_for(keys) else inside, name_for(base[-1:]) or "reply"
