"""Builds the mapper that picks some fields of a reply."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from refactorer.expr.guards import guarded, map_over
from refactorer.expr.mappers import Fields, Mapper, expression
from refactorer.expr.projection import EACH, WRAPPERS, distinct_names, group_by_list, name_for, outermost
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath, ObjectOf, path_expr

NOTHING = expression(ObjectOf(()))


@dataclass(frozen=True)
class LaterRead:
    path: DataPath
    place: str
    is_count: bool = False  # only its length is used


def picked(
    source: DataPath,
    wanted: Sequence[DataPath],
    reads: Sequence[LaterRead] = (),
    taken: Collection[str] = (),
    base: DataPath = (),
) -> dict[str, Mapper]:
    """Fields for the `wanted` paths of what is at `source`, each named by its path after `base`.

    Where a later expression reads too, the reply's own shape is kept, so that no reader has to change.
    """
    shaped = paths_in_shape(wanted, reads)
    kept = _shaped(source, shaped, _counted(reads)) if shaped else Fields({})
    assert isinstance(kept, Fields)
    flat = [path for path in wanted if not path or path[0] not in kept.fields]
    return {**_flat(source, flat, {*taken, *kept.fields}, base), **kept.fields}


def trimmed(
    source: DataPath, wanted: Sequence[DataPath], reads: Sequence[LaterRead], base: DataPath = ()
) -> Mapper:
    """In place of all that is at `source`. A list stays a list."""
    if not is_a_list(wanted, reads):
        return Fields(fields) if (fields := picked(source, wanted, reads, base=base)) else NOTHING
    if reads:
        return _shaped(source, paths_in_shape(wanted, reads, is_list=True), _counted(reads))
    return _each(expression(path_expr(source)), [path[1:] for path in wanted])


def is_a_list(wanted: Sequence[DataPath], reads: Sequence[LaterRead]) -> bool:
    paths = [*wanted, *(_for_any_element(read.path) for read in reads if read.path)]
    is_indexed = any(isinstance(path[0], int) for path in wanted)
    return (
        bool(paths)
        and all(_for_any_element(path)[0] == EACH for path in paths)
        and bool(reads or not is_indexed)
    )


def paths_in_shape(
    wanted: Sequence[DataPath], reads: Sequence[LaterRead], is_list: bool = False
) -> list[DataPath]:
    """What later expressions read, and the wanted paths that lie under the same keys."""
    wanted = [_for_any_element(path) for path in wanted]
    paths = []
    for read in reads:
        path = _for_any_element(read.path)
        inside = [each for each in wanted if each[: len(path) + 1] == (*path, EACH)]
        if read.is_count and inside:
            paths += inside
        elif not path or (path[0] == EACH) != is_list:
            raise CannotRewrite(f"{read.place} reads the whole output. Have it name the fields that it needs")
        else:
            paths.append(path)
    heads = {path[0] for path in paths}
    return [*(path for path in wanted if path[:1] and path[0] in heads), *paths]


def _for_any_element(path: DataPath) -> DataPath:
    return tuple(EACH if isinstance(step, int) else step for step in path)


def _counted(reads: Sequence[LaterRead]) -> list[DataPath]:
    return [_for_any_element(read.path) for read in reads if read.is_count]


def _shaped(source: DataPath, paths: Sequence[DataPath], counted: Sequence[DataPath]) -> Mapper:
    paths = outermost(path[:-1] if path[-1:] == (EACH,) else path for path in paths)
    heads = list(dict.fromkeys(str(path[0]) for path in paths if path))
    if () in paths:
        return expression(path_expr(source))
    if heads != [EACH] and (odd := [head for head in heads if "." in head or "[" in head]):
        what = (
            "it is read both as a list and as a record"
            if EACH in odd
            else f"a mapper cannot give the key `{odd[0]}`"
        )
        raise CannotRewrite(f"{what}. Map the fields by hand")

    def under(head: str, inner: DataPath) -> Mapper:
        return _shaped(
            inner, *([path[1:] for path in each if path[:1] == (head,)] for each in (paths, counted))
        )

    if heads == [EACH]:
        return map_over(expression(path_expr(source)), under(EACH, ("item",)), keeps_null=() in counted)
    return Fields({head: under(head, (*source, head)) for head in heads})


def _flat(
    source: DataPath, paths: Sequence[DataPath], taken: Collection[str], base: DataPath
) -> dict[str, Mapper]:
    groups = group_by_list(paths)
    names = distinct_names([_wanted_name(head, base) for head in groups], taken)
    values = (guarded(expression(path_expr(source)), head) for head in groups)
    return {
        name: _each(value, rest) if rest else value
        for name, value, rest in zip(names, values, groups.values(), strict=True)
    }


def _each(items: Mapper, paths: Sequence[DataPath]) -> Mapper:
    return items if () in paths else map_over(items, Fields(_flat(("item",), paths, (), ())))


def _wanted_name(path: DataPath, base: DataPath) -> tuple[str, str]:
    inside = path[len(base) :] if path[: len(base)] == base and len(path) > len(base) else path
    name = name_for(tuple(step for step in inside if step not in WRAPPERS))
    if not name and inside[-1:] in ((), ("data",)):
        return "items", "all"
    return name or name_for(inside), name_for(base[-1:]) or "reply"
