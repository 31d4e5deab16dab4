"""Builds the mapper that picks some fields of a reply."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from refactorer.expr.mappers import Fields, Mapper, expression, operator
from refactorer.expr.projection import EACH, distinct_names, group_by_list, name_for, outermost
from refactorer.expr.rewriting import CannotRewrite
from refactorer.expr.tree import DataPath, Name, descend, path_expr

# Keys that only wrap other keys, and add nothing to a field's name.
WRAPPERS = frozenset({"data", "fields", "attributes", "properties", "value", "display_value", "node"})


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
    shaped = _read_paths(reads, wanted)
    heads = {path[0] for path in shaped}
    kept = _shaped(source, [*(path for path in wanted if path[:1] and path[0] in heads), *shaped])
    assert isinstance(kept, Fields)
    flat = [path for path in wanted if not path or path[0] not in heads]
    return {**_flat(source, flat, {*taken, *kept.fields}, base), **kept.fields}


def whole_list(source: DataPath, wanted: Sequence[DataPath], reads: Sequence[LaterRead]) -> Mapper:
    """For a source that is itself a list, and stays one."""
    if reads:
        return _shaped(source, [*wanted, *_read_paths(reads, wanted, is_list=True)])
    return _each(source, [path[1:] for path in wanted])


def _read_paths(
    reads: Sequence[LaterRead], wanted: Sequence[DataPath], is_list: bool = False
) -> list[DataPath]:
    paths = []
    for read in reads:
        path = tuple(EACH if isinstance(step, int) else step for step in read.path)
        if any(isinstance(step, str) and step != EACH and ("." in step or "[" in step) for step in read.path):
            raise CannotRewrite(f"{read.place} reads a key that a mapper cannot give. Map the fields by hand")
        inside = [each for each in wanted if each[: len(path) + 1] == (*path, EACH)]
        if read.is_count and inside:
            paths += inside
        elif not path or (path[0] == EACH) != is_list:
            raise CannotRewrite(f"{read.place} reads the whole output. Have it name the fields that it needs")
        else:
            paths.append(path)
    return paths


def _shaped(source: DataPath, paths: Sequence[DataPath]) -> Mapper:
    paths = outermost(path[:-1] if path[-1:] == (EACH,) else path for path in paths)
    heads = list(dict.fromkeys(path[0] for path in paths if path))
    is_plain = all(
        isinstance(head, str) and "." not in head and (head == EACH or "[" not in head) for head in heads
    )
    if () in paths or not is_plain or (EACH in heads and len(heads) > 1):
        return expression(path_expr(source))
    if heads == [EACH]:
        converter = _shaped(("item",), [path[1:] for path in paths])
        return operator("MAP", items=expression(path_expr(source)), converter=converter)
    return Fields(
        {str(head): _shaped((*source, head), [p[1:] for p in paths if p[0] == head]) for head in heads}
    )


def _flat(
    source: DataPath, paths: Sequence[DataPath], taken: Collection[str], base: DataPath
) -> dict[str, Mapper]:
    groups = group_by_list(paths)
    names = distinct_names([_wanted_name(head, base) for head in groups], taken)
    return {
        name: _each((*source, *head), rest) if rest else expression(descend(path_expr(source), head))
        for name, (head, rest) in zip(names, groups.items(), strict=True)
    }


def _each(items: DataPath, paths: Sequence[DataPath]) -> Mapper:
    converter = Fields(_flat(("item",), paths, (), ())) if paths != [()] else expression(Name("item"))
    return operator("MAP", items=expression(path_expr(items)), converter=converter)


def _wanted_name(path: DataPath, base: DataPath) -> tuple[str, str]:
    inside = path[len(base) :] if path[: len(base)] == base and len(path) > len(base) else path
    name = name_for(tuple(step for step in inside if step not in WRAPPERS))
    if not name and inside[-1:] in ((), ("data",)):
        return "items", "all"
    return name or name_for(inside), name_for(base[-1:]) or "reply"
